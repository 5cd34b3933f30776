// A group of several chips. Node (0, 0) of each speaks for it.
#include "group.h"

enum { MAX_PEERS = 9 };  // A parent, and log2 D1_MAX_CHIPS children.

static d1_global_t first_sram(uint32_t chip) {
  return d1_on_chip(chip, d1_on_node((d1_place_t){0, 0}, D1_SRAM_BASE));
}

static unsigned own_index(const uint32_t* chips, unsigned count) {
  if (count > D1_MAX_CHIPS) FAIL("d1_join_chips: there are more than D1_MAX_CHIPS chips");
  unsigned index = 0;
  unsigned matches = 0;
  for (unsigned i = 0; i < count; ++i) {
    if (chips[i] != d1_chip()) continue;
    index = i;
    ++matches;
  }
  if (matches != 1) FAIL("d1_join_chips: the list must have this chip's number, once");
  return index;
}

// The inbox opens last, so a peer that can read it can also post.
static bool meet(const uint32_t* peers, unsigned count, uint64_t cycles) {
  if (count == 0) return true;
  if (!d1_ttp_start()) return false;
  const d1_global_t first = d1_semaphore_address(FIRST_GROUP_SEMAPHORE);
  const d1_global_t end = d1_semaphore_address(FIRST_GROUP_SEMAPHORE + GROUP_SEMAPHORES);
  const d1_global_t inbox = d1_global(d1_group_inbox);
  const int semaphores = d1_ttp_open_window(peers, count, first, end - first, D1_TTP_WRITE);
  if (semaphores < 0) return false;
  const int data = d1_ttp_open_window(peers, count, inbox, CHUNK_BYTES, D1_TTP_READ | D1_TTP_WRITE);
  bool met = data >= 0;
  for (unsigned i = 0; met && i < count; ++i) {
    met = d1_ttp_meet(on_member(first_sram(peers[i]), inbox), cycles) == 0;
  }
  if (!met) {
    d1_ttp_close_window(semaphores);
    if (data >= 0) d1_ttp_close_window(data);
  }
  return met;
}

// Adds this chip's neighbours in the tree of chips. Their ranks are left as indices of chips.
static bool link_chips(d1_group_t* group, const uint32_t* chips, unsigned count, unsigned index,
                       uint64_t cycles) {
  uint32_t peers[MAX_PEERS];
  unsigned peer_count = 0;
  if (index != 0) {
    peers[peer_count++] = chips[tree_parent(index)];
    group->parent = first_sram(peers[0]);
  }
  for (unsigned step = 1; index + step < subtree_end(index, count); step *= 2) {
    const unsigned child = index + step;
    peers[peer_count++] = chips[child];
    group->children[group->child_count++] =
        (struct member){first_sram(chips[child]), child, subtree_end(child, count)};
  }
  return meet(peers, peer_count, cycles);
}

// A reduction needs no ranks, so it can count the nodes that come before each chip.
static void number_members(d1_group_t* group, unsigned count, unsigned index) {
  float before[D1_MAX_CHIPS + 1];
  for (unsigned i = 0; i <= count; ++i) before[i] = i > index ? 1.0F : 0.0F;
  d1_all_reduce(group, before, count + 1, d1_add);

  const bool speaks = group->rank == 0;
  const unsigned base = (unsigned)before[index];
  group->size = (unsigned)before[count];
  group->rank += base;
  group->end_rank = speaks ? (unsigned)before[subtree_end(index, count)] : group->end_rank + base;
  for (unsigned i = 0; i < group->child_count; ++i) {
    struct member* child = &group->children[i];
    const bool near = i < group->near_count;
    child->first_rank = near ? child->first_rank + base : (unsigned)before[child->first_rank];
    child->end_rank = near ? child->end_rank + base : (unsigned)before[child->end_rank];
  }
}

const d1_group_t* d1_join_chips(const uint32_t* chips, unsigned count, uint64_t cycles) {
  static d1_group_t group;
  static bool joined;
  if (joined) FAIL("d1_join_chips: this chip has joined already");
  const unsigned index = own_index(chips, count);
  group = *d1_mesh_group();
  if (group.rank == 0) joined = link_chips(&group, chips, count, index, cycles);
  d1_broadcast(d1_mesh_group(), &joined, sizeof joined, 0);
  if (!joined) return NULL;
  number_members(&group, count, index);
  return &group;
}

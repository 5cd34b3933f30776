// Each collective passes data up the group's tree to rank 0 and then down it, a chunk at a time.
// Nobody writes an inbox until its owner has asked for it.
#include "group.h"

_Alignas(64) char d1_group_inbox[CHUNK_BYTES];

static void deliver(d1_global_t sram, const void* data, size_t bytes) {
  d1_dma(&(d1_dma_t){.source = d1_global(data),
                     .destination = on_member(sram, d1_global(d1_group_inbox)),
                     .bytes = (uint32_t)bytes,
                     .rows = 1,
                     .signal = on_member(sram, d1_semaphore_address(DELIVERY_SEMAPHORE)),
                     .amount = 1});
}

static void send_up(const d1_group_t* group, const void* data, size_t bytes) {
  d1_sem_wait(TURN_SEMAPHORE, 1);
  deliver(group->parent, data, bytes);
}

static void fill_inbox_from(const struct member* child) {
  post(child->sram, TURN_SEMAPHORE);
  d1_sem_wait(DELIVERY_SEMAPHORE, 1);
}

static void empty_inbox(void* data, size_t bytes) {
  d1_copy(d1_global(data), d1_global(d1_group_inbox), bytes);
}

// Gives all members rank 0's data. The largest subtree goes first, as it has the longest way to go.
static void spread(const d1_group_t* group, char* data, size_t bytes) {
  for (size_t at = 0; at < bytes; at += CHUNK_BYTES) {
    const size_t chunk = smaller(bytes - at, CHUNK_BYTES);
    if (group->parent != 0) {
      await_parent(group);
      empty_inbox(data + at, chunk);
    }
    await_children(group);
    for (unsigned i = group->child_count; i-- > 0;) {
      deliver(group->children[i].sram, data + at, chunk);
    }
  }
}

static void take_from(const struct member* child, char* data, size_t bytes) {
  for (size_t at = 0; at < bytes; at += CHUNK_BYTES) {
    fill_inbox_from(child);
    empty_inbox(data + at, smaller(bytes - at, CHUNK_BYTES));
  }
}

static void give_to_parent(const d1_group_t* group, const char* data, size_t bytes) {
  if (group->parent == 0) return;
  for (size_t at = 0; at < bytes; at += CHUNK_BYTES) {
    send_up(group, data + at, smaller(bytes - at, CHUNK_BYTES));
  }
}

void d1_broadcast(const d1_group_t* group, void* data, size_t bytes, unsigned root) {
  if (root >= group->size) FAIL("d1_broadcast: the group has no member of the root's rank");
  for (unsigned i = 0; i < group->child_count; ++i) {
    const struct member* child = &group->children[i];
    if (child->first_rank <= root && root < child->end_rank) take_from(child, data, bytes);
  }
  if (group->rank <= root && root < group->end_rank) give_to_parent(group, data, bytes);
  spread(group, data, bytes);
}

void d1_all_gather(const d1_group_t* group, void* all, const void* own, size_t bytes) {
  char* const parts = all;
  char* const place = parts + group->rank * bytes;
  if (own != place) d1_copy(d1_global(place), d1_global(own), bytes);
  for (unsigned i = 0; i < group->child_count; ++i) {
    const struct member* child = &group->children[i];
    take_from(child, parts + child->first_rank * bytes,
              (child->end_rank - child->first_rank) * bytes);
  }
  give_to_parent(group, place, (group->end_rank - group->rank) * bytes);
  spread(group, parts, group->size * bytes);
}

void d1_all_reduce(const d1_group_t* group, float* data, size_t n, d1_combine_t combine) {
  const size_t most = CHUNK_BYTES / sizeof(float);
  for (size_t at = 0; at < n; at += most) {
    const size_t count = smaller(n - at, most);
    for (unsigned i = 0; i < group->child_count; ++i) {
      fill_inbox_from(&group->children[i]);
      combine(data + at, data + at, (const float*)d1_group_inbox, count);
    }
    give_to_parent(group, (const char*)(data + at), count * sizeof(float));
  }
  spread(group, (char*)data, n * sizeof(float));
}

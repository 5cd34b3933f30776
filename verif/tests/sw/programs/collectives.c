// Every collective, with members out of step, on this chip and then over `chips` of them.
#include <assert.h>
#include <d1.h>
#include <stdlib.h>
#include <string.h>

uint64_t count;  // Of elements.
uint64_t chips = 1;
uint64_t members;  // That the last group must have.

static const uint32_t guard = 0xDEADBEEF;

// Their sum depends on the order of the additions.
static float value(unsigned rank, size_t i) {
  const uint32_t hash = (rank * 7919 + (uint32_t)i + 1) * 0x9E3779B1U;
  return (float)(int32_t)(hash ^ (hash >> 15)) / (float)(1 << hash % 13);
}

static float pairwise_sum(unsigned first, unsigned size, size_t i) {
  if (size == 1) return value(first, i);
  const unsigned half = 1U << (31 - __builtin_clz(size - 1));
  return pairwise_sum(first, half, i) + pairwise_sum(first + half, size - half, i);
}

// It lies at a different address on each node, and ends in a guard.
static float* array(unsigned rank, size_t n) {
  float* data = (float*)aligned_alloc(4, (rank % 3 + n + 1) * sizeof(float)) + rank % 3;
  memcpy(data + n, &guard, sizeof guard);
  return data;
}

static void fill(float* data, unsigned rank, size_t n) {
  for (size_t i = 0; i < n; ++i) data[i] = value(rank, i);
}

static void check(const float* data, unsigned rank, size_t n) {
  for (size_t i = 0; i < n; ++i) assert(data[i] == value(rank, i));
}

// `split` is the rank at which the second chip starts, if there is one.
static void all_reduce(const d1_group_t* group, float* data, unsigned split) {
  const unsigned size = d1_group_size(group);
  fill(data, d1_group_rank(group), count);
  d1_all_reduce(group, data, count, d1_add);
  for (size_t i = 0; i < count; ++i) {
    const float first = pairwise_sum(0, split, i);
    assert(data[i] == (split == size ? first : first + pairwise_sum(split, size - split, i)));
  }
}

static void broadcast(const d1_group_t* group, float* data, unsigned root) {
  fill(data, d1_group_rank(group), count);
  d1_broadcast(group, data, count * sizeof(float), root);
  check(data, root, count);
}

static void all_gather(const d1_group_t* group, float* own) {
  const unsigned rank = d1_group_rank(group);
  const unsigned size = d1_group_size(group);
  const size_t n = (count + 3) / 4;
  float* all = array(rank, size * n);
  if (rank % 2 != 0) own = all + rank * n;
  fill(own, rank, n);
  d1_all_gather(group, all, own, n * sizeof(float));
  for (unsigned other = 0; other < size; ++other) check(all + other * n, other, n);
  assert(memcmp((const char*)(all + size * n), (const char*)&guard, sizeof guard) == 0);
}

// One node is late, and none may pass before it has written to them all.
static void barrier(const d1_group_t* group, unsigned late) {
  static volatile uint32_t mark;
  static uint32_t round;
  ++round;
  if (d1_node_rank() == late) {
    d1_sleep(300);
    for (unsigned rank = 0; rank < d1_node_count(); ++rank) {
      d1_copy(d1_on_rank(rank, d1_global(&mark)), d1_global(&round), sizeof round);
    }
  }
  d1_group_barrier(group);
  assert(mark >= round);
}

static void run_all(const d1_group_t* group, unsigned split) {
  const unsigned size = d1_group_size(group);
  float* data = array(d1_group_rank(group), count);
  barrier(group, d1_node_count() - 1);
  all_reduce(group, data, split);
  broadcast(group, data, size - 1);
  broadcast(group, data, size / 3);
  all_gather(group, data);
  barrier(group, 0);
  assert(memcmp((const char*)(data + count), (const char*)&guard, sizeof guard) == 0);
}

int main(void) {
  if (chips == 1) {
    assert(d1_group_size(d1_mesh_group()) == members);
    run_all(d1_mesh_group(), members);
  } else {
    const d1_group_t* group = d1_join_chips((uint32_t[]){2, 1}, 2, D1_FOREVER);
    assert(group != NULL && d1_group_size(group) == members);
    const unsigned split = d1_chip() == 2 ? d1_node_count() : members - d1_node_count();
    assert(d1_group_rank(group) == d1_node_rank() + (d1_chip() == 2 ? 0 : split));
    // The other chip arrives at its first barrier meanwhile.
    if (d1_chip() == 2) {
      for (int i = 0; i < 4; ++i) d1_group_barrier(d1_mesh_group());
    }
    run_all(group, split);
  }
  for (unsigned semaphore = 28; semaphore < 32; ++semaphore) assert(d1_sem_read(semaphore) == 0);
  return 0;
}

// The group of this chip's nodes, and its barrier.
#include "group.h"

const d1_group_t* d1_mesh_group(void) {
  static d1_group_t group;
  if (group.size != 0) return &group;
  const unsigned size = d1_node_count();
  const unsigned rank = d1_node_rank();
  group.rank = rank;
  group.end_rank = subtree_end(rank, size);
  if (rank != 0) group.parent = d1_on_rank(tree_parent(rank), D1_SRAM_BASE);
  unsigned children = 0;
  for (unsigned step = 1; rank + step < group.end_rank; step *= 2) {
    const unsigned child = rank + step;
    group.children[children++] =
        (struct member){d1_on_rank(child, D1_SRAM_BASE), child, subtree_end(child, size)};
  }
  group.child_count = group.near_count = children;
  __atomic_store_n(&group.size, size, __ATOMIC_RELEASE);
  return &group;
}

unsigned d1_group_size(const d1_group_t* group) { return group->size; }
unsigned d1_group_rank(const d1_group_t* group) { return group->rank; }

void d1_group_barrier(const d1_group_t* group) {
  await_children(group);
  if (group->parent != 0) await_parent(group);
  for (unsigned i = group->child_count; i-- > 0;) {
    post(group->children[i].sram, DELIVERY_SEMAPHORE);
  }
}

// A group as one of its members sees it. The members form a binomial tree within each chip, and the
// chips' first nodes form another. So the ranks below any member are one run, from its own.
#pragma once

#include "runtime/runtime.h"

enum { MAX_CHILDREN = 10 + 8 };  // log2 of the most nodes on a chip, and of the most chips.
enum { CHUNK_BYTES = 8192 };

// Each has one sender at a time, or is a count of children. Those on other chips are counted apart,
// since they may arrive while this chip is still busy with a collective of its own.
enum {
  TURN_SEMAPHORE = FIRST_GROUP_SEMAPHORE,  // The parent's inbox is this node's to fill.
  DELIVERY_SEMAPHORE,                      // The inbox has been filled.
  NEAR_SEMAPHORE,                          // A child on this chip is ready to receive.
  FAR_SEMAPHORE,                           // One on another chip is.
  GROUP_SEMAPHORES = 4
};

// Another member, and the ranks below it, itself included.
struct member {
  d1_global_t sram;
  unsigned first_rank, end_rank;
};

struct d1_group {
  unsigned size;
  unsigned rank, end_rank;
  d1_global_t parent;                // Its SRAM, or 0 at the root.
  unsigned child_count, near_count;  // Those on this chip come first.
  struct member children[MAX_CHILDREN];
};

// All data between members lands here, so that other chips need no window on anything else.
extern char d1_group_inbox[CHUNK_BYTES];

// In a binomial tree of `count`, the children of i are i + 1, i + 2, i + 4 and so on up to here.
static inline unsigned subtree_end(unsigned i, unsigned count) {
  return i == 0 ? count : (unsigned)smaller(i + (i & -i), count);
}
static inline unsigned tree_parent(unsigned i) { return i & (i - 1); }

// What an address of this node is on the member whose SRAM is given.
static inline d1_global_t on_member(d1_global_t sram, d1_global_t address) {
  return sram + (address - D1_SRAM_BASE);
}

static inline void post(d1_global_t sram, unsigned semaphore) {
  d1_signal(on_member(sram, d1_semaphore_address(semaphore)), 1);
}

// Says that the inbox is free, and waits for the parent's delivery.
static inline void await_parent(const d1_group_t* group) {
  post(group->parent, group->parent >> 40 != 0 ? FAR_SEMAPHORE : NEAR_SEMAPHORE);
  d1_sem_wait(DELIVERY_SEMAPHORE, 1);
}

// Waits until each child is in await_parent.
static inline void await_children(const d1_group_t* group) {
  d1_sem_wait(NEAR_SEMAPHORE, group->near_count);
  d1_sem_wait(FAR_SEMAPHORE, group->child_count - group->near_count);
}

// The allocator of external memory: first fit, with its books on the heap in SRAM.
#include <stdlib.h>

#include "runtime/runtime.h"

enum { BLOCK_ALIGNMENT = 64 };

extern char d1_external_end[];

struct block {
  struct block* next;  // In the order of their addresses.
  d1_global_t start, end;
};

static struct block* blocks;
static d1_mutex_t books;

d1_global_t d1_external_alloc(size_t bytes) {
  if (bytes > d1_external_bytes()) return 0;
  const size_t size = bytes == 0 ? 1 : bytes;  // So that each block has an address of its own.
  d1_mutex_lock(&books);
  d1_global_t start = d1_global(d1_external_end);
  struct block** link = &blocks;
  for (; *link != NULL && start + size > (*link)->start; link = &(*link)->next) {
    start = __builtin_align_up((*link)->end, BLOCK_ALIGNMENT);
  }
  const bool fits = start + size <= D1_EXTERNAL_BASE + d1_external_bytes();
  struct block* block = fits ? malloc(sizeof *block) : NULL;
  if (block != NULL) {
    *block = (struct block){*link, start, start + size};
    *link = block;
  }
  d1_mutex_unlock(&books);
  return block != NULL ? start : 0;
}

void d1_external_free(d1_global_t block) {
  if (block == 0) return;
  d1_mutex_lock(&books);
  struct block** link = &blocks;
  while (*link != NULL && (*link)->start != block) link = &(*link)->next;
  struct block* freed = *link;
  if (freed == NULL) FAIL("d1_external_free: no such block was allocated");
  *link = freed->next;
  d1_mutex_unlock(&books);
  free(freed);
}

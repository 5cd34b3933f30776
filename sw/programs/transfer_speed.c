// Times DMA and the collectives on node (0, 0) of a mesh, for `make bench`. Each line that it
// prints is a name, the bytes moved, and the cycles of a call whose code is in the instruction
// cache.
#include <d1.h>
#include <stdio.h>

enum { BYTES = 32 << 10, SMALL_BYTES = 64 };

static _Alignas(64) float own[BYTES / sizeof(float)], other[BYTES / sizeof(float)];

static void time_copy(const char* name, d1_global_t destination, d1_global_t source) {
  for (size_t bytes = SMALL_BYTES; bytes <= BYTES; bytes *= BYTES / SMALL_BYTES) {
    uint64_t cycles = 0;
#pragma nounroll
    for (int round = 0; round < 2; ++round) {
      const uint64_t start = d1_cycles();
      d1_copy(destination, source, round == 0 ? SMALL_BYTES : bytes);
      cycles = d1_cycles() - start;
    }
    printf("dma_%s %zu %lu\n", name, bytes, cycles);
  }
}

// With the barrier after it, so that the last node counts too.
static void time_all_reduce(size_t bytes) {
  uint64_t cycles = 0;
#pragma nounroll
  for (int round = 0; round < 2; ++round) {
    d1_group_barrier(d1_mesh_group());
    const uint64_t start = d1_cycles();
    d1_all_reduce(d1_mesh_group(), own, bytes / sizeof(float), d1_add);
    d1_group_barrier(d1_mesh_group());
    cycles = d1_cycles() - start;
  }
  if (d1_node_rank() == 0) printf("all_reduce %zu %lu\n", bytes, cycles);
}

int main(void) {
  if (d1_node_rank() == 0) {
    const d1_global_t neighbour = d1_on_rank(1, d1_global(other));
    time_copy("local", d1_global(other), d1_global(own));
    time_copy("push", neighbour, d1_global(own));
    time_copy("pull", d1_global(own), neighbour);
    time_copy("external_read", d1_global(own), D1_EXTERNAL_BASE);
    time_copy("external_write", D1_EXTERNAL_BASE, d1_global(own));
  }
  time_all_reduce(0);
  time_all_reduce(SMALL_BYTES);
  time_all_reduce(BYTES);
  return 0;
}

// The DMA calls, external memory and global addresses. Every node runs all of it.
#include <assert.h>
#include <d1.h>
#include <string.h>

enum { ARRIVED, DONE };

D1_EXTERNAL uint8_t huge[1 << 30];
D1_EXTERNAL_DATA uint16_t table[4][2] = {{1, 2}, {3, 4}, {5, 6}, {7, 8}};
uint64_t live_nodes = 1;  // From the host.

static bool holds(d1_global_t address, const void* expected, size_t bytes) {
  char seen[32];
  d1_copy(d1_global(seen), address, bytes);
  return memcmp(seen, expected, bytes) == 0;
}

static void ranks_follow_the_live_nodes(void) {
  unsigned rank = 0;
  for (unsigned y = 0; y <= d1_mesh_height(); ++y) {
    for (unsigned x = 0; x <= d1_mesh_width(); ++x) {
      if (!d1_node_is_live((d1_place_t){x, y})) continue;
      assert(d1_place_of_rank(rank).x == x && d1_place_of_rank(rank).y == y);
      assert((d1_node_rank() == rank) == (d1_place().x == x && d1_place().y == y));
      ++rank;
    }
  }
  assert(rank == live_nodes && d1_node_count() == live_nodes);
}

static void blocks_are_disjoint_and_reused(void) {
  const d1_global_t first = d1_external_alloc(100);
  const d1_global_t empty = d1_external_alloc(0);
  assert(first == d1_global(huge) + sizeof huge && empty == first + 128);
  const size_t rest = D1_EXTERNAL_BASE + d1_external_bytes() - (empty + 64);
  assert(d1_external_alloc(rest + 1) == 0 && d1_external_alloc(SIZE_MAX) == 0);
  const d1_global_t last = d1_external_alloc(rest);
  assert(last == empty + 64 && holds(last + rest - 1, "", 1));
  d1_external_free(first);
  assert(d1_external_alloc(129) == 0 && d1_external_alloc(128) == first);
  d1_external_free(last);
  d1_external_free(0);
}

static void copies_have_their_shapes(d1_global_t own) {
  d1_copy_2d(own + 1, 3, d1_global("abcdefgh"), 4, 2, 2);
  assert(holds(own, "\0ab\0ef\0", 7));

  const uint32_t indices[] = {3, 0};
  d1_gather(own, d1_global(table), 4, 4, indices, 2);
  assert(holds(own, (uint16_t[]){7, 8, 1, 2}, 8));
  d1_scatter(own, 4, d1_global("wxyz"), 2, indices, 2);
  assert(holds(own, "yz\10\0\1\0wx", 8));

  char padded[] = "................";
  d1_dma(&(d1_dma_t){.source = own,
                     .destination = d1_global(padded),
                     .destination_stride = 5,
                     .bytes = 1,
                     .rows = 1,
                     .left = 1,
                     .right = 2,
                     .top = 2,
                     .mode = D1_DMA_PAD});
  assert(memcmp(padded, "\0\0\0\0.\0\0\0\0.\0y\0\0..", 16) == 0);

  const d1_dma_t second = {.source = own, .destination = own + 2, .bytes = 2, .rows = 1};
  d1_dma_list(&(d1_dma_t){.source = d1_global("hi"),
                          .destination = own,
                          .bytes = 2,
                          .rows = 1,
                          .next = d1_local(&second)});
  assert(holds(own, "hihi", 4));
}

static void a_ring_passes_ranks_on(void) {
  static unsigned from_previous;
  const unsigned rank = d1_node_rank();
  const unsigned next = (rank + 1) % live_nodes;
  const d1_global_t arrived = d1_on_rank(next, d1_semaphore_address(ARRIVED));
  d1_copy_async(d1_on_rank(next, d1_global(&from_previous)), d1_global(&rank), sizeof rank, DONE);
  d1_signal(arrived, 3);
  d1_sem_reach(ARRIVED, 3);
  assert((from_previous + 1) % live_nodes == rank);
  assert(d1_sem_read(ARRIVED) == 3 && d1_sem_read(DONE) == 1);
}

int main(void) {
  ranks_follow_the_live_nodes();
  blocks_are_disjoint_and_reused();
  copies_have_their_shapes(d1_global(huge) + sizeof huge - 64 * (1 + d1_node_rank()));
  a_ring_passes_ranks_on();
  return 0;
}

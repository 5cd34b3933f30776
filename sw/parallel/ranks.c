// The live nodes and their ranks.
#include "runtime/runtime.h"

d1_boot_t d1_boot;

// Bit x is set if (x, y) is live.
static uint32_t live_row(unsigned y) {
  return (uint32_t)((1UL << d1_mesh_width()) - 1) & ~d1_boot.dead[y];
}

static unsigned nodes_above(unsigned row) {
  unsigned count = 0;
  for (unsigned y = 0; y < row; ++y) count += __builtin_popcount(live_row(y));
  return count;
}

unsigned d1_node_count(void) { return nodes_above(d1_mesh_height()); }

unsigned d1_node_rank(void) {
  const d1_place_t place = d1_place();
  return nodes_above(place.y) + __builtin_popcount(live_row(place.y) & ((1U << place.x) - 1));
}

d1_place_t d1_place_of_rank(unsigned rank) {
  for (unsigned y = 0, height = d1_mesh_height(); y < height; ++y) {
    uint32_t row = live_row(y);
    const unsigned count = __builtin_popcount(row);
    if (rank < count) {
      while (rank-- > 0) row &= row - 1;
      return (d1_place_t){(uint8_t)__builtin_ctz(row), (uint8_t)y};
    }
    rank -= count;
  }
  FAIL("d1_place_of_rank: no node has that rank");
}

bool d1_node_is_live(d1_place_t place) {
  return place.x < d1_mesh_width() && place.y < d1_mesh_height() &&
         (live_row(place.y) >> place.x & 1) != 0;
}

// Uses every link of a 2 × 2 chip: each node fetches its row from external memory and sends it to
// all, and then all add their rows up and store the sum. It prints nothing, so the host takes no
// part in its timing.
#include "verif/tests/mesh/tour.h"

#include <d1.h>

D1_EXTERNAL float tour_input[TOUR_NODES][TOUR_VALUES];
D1_EXTERNAL float tour_sums[TOUR_NODES][TOUR_VALUES];
D1_EXTERNAL uint8_t tour_done[TOUR_NODES];

tour_log_t tour_log;

static float row[TOUR_VALUES];
static uint32_t start;

static void end_stage(void) {
  static unsigned stage;
  tour_log.cycles[stage++] = (uint32_t)d1_cycles() - start;
}

int main(void) {
  start = (uint32_t)d1_cycles();
  const d1_group_t* nodes = d1_mesh_group();
  const unsigned rank = d1_node_rank();

  for (unsigned node = 0; node < TOUR_NODES; ++node) {
    const d1_place_t place = {node % 2, node / 2};
    const d1_dma_t probe = {.source = d1_on_node(place, D1_SRAM_BASE),
                            .destination = d1_global(row),
                            .bytes = 1,
                            .rows = 1};
    tour_log.probes[node] = d1_dma_try(&probe);
  }
  end_stage();

  d1_copy(d1_global(row), d1_global(tour_input[rank]), sizeof row);
  end_stage();

  for (unsigned peer = 0; peer < d1_node_count(); ++peer) {
    d1_copy(d1_on_rank(peer, d1_global(tour_log.rows[rank])), d1_global(row), sizeof row);
  }
  d1_group_barrier(nodes);
  end_stage();

  d1_all_reduce(nodes, row, TOUR_VALUES, d1_add);
  end_stage();

  d1_copy(d1_global(tour_sums[rank]), d1_global(row), sizeof row);
  d1_group_barrier(nodes);
  end_stage();

  static const uint8_t done = 1;
  d1_copy(d1_global(&tour_done[rank]), d1_global(&done), 1);
  return 0;
}

// On a 2 x 2 mesh: tables that can deadlock are refused, and safe ones take the place of XY routes.
#include <assert.h>
#include <d1.h>

enum {
  L = D1_SIDE_LOCAL,
  N = D1_SIDE_NORTH,
  E = D1_SIDE_EAST,
  S = D1_SIDE_SOUTH,
  W = D1_SIDE_WEST
};

static const uint8_t clockwise[4][5] = {
    {L, E, E, E, W}, {S, L, S, S, S}, {N, N, L, N, N}, {W, W, W, L, W}};
// Everything keeps off the link between (0, 0) and (1, 0).
static const uint8_t horseshoe[4][5] = {
    {L, S, S, S, W}, {S, L, S, S, S}, {N, E, L, E, N}, {W, N, W, L, W}};

// The least of several, so that neither cache misses nor other packets count.
static uint64_t latency(void) {
  static char byte;
  uint64_t least = UINT64_MAX;
#pragma nounroll
  for (int i = 0; i < 8; ++i) {
    const uint64_t start = d1_cycles();
    d1_copy_async(d1_global(&byte), d1_on_node((d1_place_t){1, 0}, D1_SRAM_BASE), 1, 0);
    d1_sem_wait(0, 1);
    const uint64_t cycles = d1_cycles() - start;
    if (cycles < least) least = cycles;
  }
  return least;
}

int main(void) {
  const bool leads = d1_node_rank() == 0;
  assert(d1_set_routes(leads ? clockwise[0] : NULL).fault == D1_ROUTES_DEADLOCK);
  const uint64_t direct = leads ? latency() : 0;
  assert(d1_set_routes(leads ? horseshoe[0] : NULL).fault == D1_ROUTES_OK);
  const uint64_t around = leads ? latency() : 0;
  d1_group_barrier(d1_mesh_group());
  assert(!leads || around >= direct + 4);  // Two more hops each way.
  return 0;
}

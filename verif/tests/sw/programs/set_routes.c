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

static uint64_t cycles_to_read_the_east(void) {
  static char byte;
  const uint64_t start = d1_time();
  d1_copy(d1_global(&byte), d1_on_node((d1_place_t){1, 0}, d1_global(clockwise)), 1);
  return d1_time() - start;
}

// The second read runs from the instruction cache.
static uint64_t latency(void) {
  uint64_t (*volatile measure)(void) = cycles_to_read_the_east;
  measure();
  measure();
  const uint64_t cycles = measure();
  d1_group_barrier(d1_mesh_group());
  return cycles;
}

int main(void) {
  const bool leads = d1_node_rank() == 0;
  assert(d1_set_routes(leads ? clockwise[0] : NULL).fault == D1_ROUTES_DEADLOCK);
  const uint64_t direct = latency();
  assert(d1_set_routes(leads ? horseshoe[0] : NULL).fault == D1_ROUTES_OK);
  const uint64_t around = latency();
  assert(!leads || around >= direct + 4);  // Two more hops each way.
  return 0;
}

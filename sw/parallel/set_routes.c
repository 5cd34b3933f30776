// Changes the routing tables of a running mesh.
#include "runtime/runtime.h"

// The fields of the CSR meshroute.
enum { ROUTE_Y_SHIFT = 5, ROUTE_EDGE = 1 << 10, ROUTE_SIDE_SHIFT = 16 };

const d1_topology* d1_mesh_topology(void) {
  static bool dead[D1_MESH_MAX_SIDE * D1_MESH_MAX_SIDE];
  static d1_topology mesh;
  mesh = (d1_topology){d1_mesh_width(), d1_mesh_height(), dead};
  for (unsigned y = 0; y < mesh.height; ++y) {
    for (unsigned x = 0; x < mesh.width; ++x) {
      dead[y * mesh.width + x] = !d1_node_is_live((d1_place_t){(uint8_t)x, (uint8_t)y});
    }
  }
  return &mesh;
}

static uint8_t own_table[D1_MESH_MAX_SIDE * D1_MESH_MAX_SIDE + 1];

static void hand_out(const d1_topology* mesh, const uint8_t* tables) {
  for (unsigned rank = 0, count = d1_node_count(); rank < count; ++rank) {
    const d1_place_t place = d1_place_of_rank(rank);
    const uint8_t* table = tables + d1_routes_entry(mesh, place.y * mesh->width + place.x, 0);
    d1_copy(d1_on_node(place, d1_global(own_table)), d1_global(table), d1_routes_edge(mesh) + 1);
  }
}

static void write_own_table(const d1_topology* mesh) {
  const uint8_t* side = own_table;
  for (unsigned y = 0; y < mesh->height; ++y) {
    for (unsigned x = 0; x < mesh->width; ++x) {
      D1_CSR_SWAP(D1_CSR_MESHROUTE, *side++ << ROUTE_SIDE_SHIFT | y << ROUTE_Y_SHIFT | x);
    }
  }
  D1_CSR_SWAP(D1_CSR_MESHROUTE, *side << ROUTE_SIDE_SHIFT | ROUTE_EDGE);
}

// No packet may be on its way while the tables differ, so no packet can say when that is over. The
// nodes keep time instead. `margin` is several times what it takes for a barrier to release its
// last node on an idle mesh, and for a node to write its table.
d1_routes_verdict d1_set_routes(const uint8_t* tables) {
  const d1_topology* mesh = d1_mesh_topology();
  d1_routes_verdict verdict = {0};
  if (d1_node_rank() == 0) {
    verdict = d1_routes_check(mesh, tables);
    if (verdict.fault == D1_ROUTES_OK) hand_out(mesh, tables);
  }
  d1_broadcast(d1_mesh_group(), &verdict, sizeof verdict, 0);
  if (verdict.fault != D1_ROUTES_OK) return verdict;

  const uint64_t margin = 2000 + 200UL * d1_routes_edge(mesh);
  const uint64_t interrupts = d1_interrupts_mask();
  d1_group_barrier(d1_mesh_group());
  d1_sleep(margin);
  write_own_table(mesh);
  d1_sleep(2 * margin);
  d1_interrupts_restore(interrupts);
  return verdict;
}

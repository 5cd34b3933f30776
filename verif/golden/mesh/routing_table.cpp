#include "verif/golden/mesh/routing_table.h"

namespace d1::golden {
namespace {

Side AlongXThenY(Stop from, Stop to) {
  if (to.x != from.x) return to.x > from.x ? Side::kEast : Side::kWest;
  if (to.y != from.y) return to.y > from.y ? Side::kSouth : Side::kNorth;
  return Side::kLocal;
}

}  // namespace

RoutingTable::RoutingTable(const Place& place, unsigned mesh_side)
    : mesh_side_(mesh_side),
      to_edge_(place.stop() == Stop{} ? Side::kWest : AlongXThenY(place.stop(), {})) {
  for (std::uint8_t y = 0; y < place.height; ++y) {
    for (std::uint8_t x = 0; x < place.width; ++x) {
      Set({.side = AlongXThenY(place.stop(), {x, y}), .destination = {x, y}});
    }
  }
}

void RoutingTable::Set(const Route& route) {
  const Stop to = route.destination;
  if (to.is_edge) {
    to_edge_ = route.side;
  } else if (to.x < mesh_side_ && to.y < mesh_side_) {
    to_node_[to.y][to.x] = route.side;
  }
}

}  // namespace d1::golden

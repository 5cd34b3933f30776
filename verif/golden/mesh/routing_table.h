// A router's table, as docs/mesh.md gives it.
#pragma once

#include <array>

#include "verif/golden/mesh/flit.h"

namespace d1::golden {

class RoutingTable {
 public:
  // As after reset.
  RoutingTable(const Place& place, unsigned mesh_side);

  // Ignores a destination that the table has no entry for.
  void Set(const Route& route);

  // kLocal for another stop means that there is no route.
  [[nodiscard]] Side SideFor(Stop destination) const {
    return destination.is_edge ? to_edge_ : to_node_[destination.y][destination.x];
  }

 private:
  unsigned mesh_side_;
  Side to_edge_;
  std::array<std::array<Side, kMaxMeshSide>, kMaxMeshSide> to_node_{};
};

}  // namespace d1::golden

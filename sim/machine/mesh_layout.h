// The nodes of a chip, and the routes that lead round its dead ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/machine/machine_options.h"
#include "sim/machine/node_config.h"
#include "verif/golden/mesh/flit.h"

namespace d1::sim {

// Such as "node (1, 0)".
std::string NodeName(Position node);

constexpr golden::Stop StopAt(Position node) {
  return {.x = static_cast<std::uint8_t>(node.x), .y = static_cast<std::uint8_t>(node.y)};
}

class MeshLayout {
 public:
  // Throws BadInput for a mesh that is too large for the configuration or the host, or whose dead
  // nodes cut others off.
  MeshLayout(const MachineOptions& options, const NodeConfig& config);

  [[nodiscard]] bool single() const { return size_.width * size_.height == 1; }
  // The live nodes, row by row from (0, 0). All else names a node by its index here.
  [[nodiscard]] const std::vector<Position>& nodes() const { return nodes_; }
  [[nodiscard]] golden::Place PlaceOf(std::size_t node) const;

  [[nodiscard]] std::optional<std::size_t> Find(Position node) const;
  // Throws BadInput, with `context` in front, if the node is dead or outside the mesh.
  std::size_t Require(Position node, std::string_view context) const;

  // The entries in which the node's table differs from the one that reset gives it.
  [[nodiscard]] std::vector<golden::Route> RouteChanges(std::size_t node) const;

 private:
  void PlanRoutes();
  [[nodiscard]] unsigned StopNumber(Position node) const { return (node.y * size_.width) + node.x; }

  MeshSize size_;
  std::uint64_t external_bytes_;
  std::vector<Position> nodes_;
  // Both empty if no node is dead.
  std::vector<std::uint8_t> reset_tables_;
  std::vector<std::uint8_t> tables_;
};

}  // namespace d1::sim

#include "sim/machine/mesh_layout.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <new>

#include "sim/support/error.h"
#include "sw/include/d1/routes.h"

namespace d1::sim {
namespace {

constexpr std::uint64_t kMiB = 1 << 20;

// Each model of a node takes its SRAM and about half a MiB, and its checkers three times that.
void RequireHostMemory(std::size_t nodes, const NodeConfig& config, Engine engine) {
  const std::uint64_t models = engine == Engine::kLockstep ? 4 : 1;
  const std::uint64_t needed = nodes * models * (config.sram_bytes + kMiB / 2);
  const std::uint64_t present = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  if (needed > present) {
    throw BadInput(fmt::format("{} nodes need {} MiB of memory, and the host has {}", nodes,
                               needed / kMiB, present / kMiB));
  }
}

}  // namespace

std::string NodeName(Position node) { return fmt::format("node ({}, {})", node.x, node.y); }

MeshLayout::MeshLayout(const MachineOptions& options, const NodeConfig& config)
    : size_(options.mesh), external_bytes_(options.edge.memory.bytes) {
  if (size_.width - 1 >= config.mesh_side || size_.height - 1 >= config.mesh_side) {
    throw BadInput(fmt::format("--mesh {}x{}: each side of a mesh of {} has 1 to {} nodes",
                               size_.width, size_.height, config.name, config.mesh_side));
  }
  for (unsigned y = 0; y < size_.height; ++y) {
    for (unsigned x = 0; x < size_.width; ++x) nodes_.push_back({.x = x, .y = y});
  }
  for (const Position dead : options.dead) {
    if (Require(dead, "--dead") == 0) throw BadInput("--dead: node (0, 0) leads to the edge");
  }
  for (const Position dead : options.dead) std::erase(nodes_, dead);
  Require(options.watched, "--watch");
  RequireHostMemory(nodes_.size(), config, options.engine);
  if (!options.dead.empty()) PlanRoutes();
}

golden::Place MeshLayout::PlaceOf(std::size_t node) const {
  return {.x = static_cast<std::uint8_t>(nodes_[node].x),
          .y = static_cast<std::uint8_t>(nodes_[node].y),
          .width = static_cast<std::uint8_t>(size_.width),
          .height = static_cast<std::uint8_t>(size_.height),
          .external_bytes = external_bytes_};
}

std::optional<std::size_t> MeshLayout::Find(Position node) const {
  const auto found = std::ranges::find(nodes_, node);
  if (found == nodes_.end()) return std::nullopt;
  return found - nodes_.begin();
}

std::size_t MeshLayout::Require(Position node, std::string_view context) const {
  if (node.x >= size_.width || node.y >= size_.height) {
    throw BadInput(fmt::format("{}: {} lies outside the {}x{} mesh", context, NodeName(node),
                               size_.width, size_.height));
  }
  const std::optional<std::size_t> index = Find(node);
  if (!index) throw BadInput(fmt::format("{}: {} is dead", context, NodeName(node)));
  return *index;
}

std::vector<golden::Route> MeshLayout::RouteChanges(std::size_t node) const {
  std::vector<golden::Route> changes;
  if (tables_.empty()) return changes;
  const d1_topology mesh = {.width = size_.width, .height = size_.height, .dead = nullptr};
  const unsigned edge = d1_routes_edge(&mesh);
  for (unsigned stop = 0; stop <= edge; ++stop) {
    const std::size_t entry = d1_routes_entry(&mesh, StopNumber(nodes_[node]), stop);
    if (tables_[entry] == reset_tables_[entry]) continue;
    const golden::Stop destination = StopAt({.x = stop % size_.width, .y = stop / size_.width});
    changes.push_back({.valid = true,
                       .side = golden::SideOf(tables_[entry]),
                       .destination = stop == edge ? golden::kEdgeStop : destination});
  }
  return changes;
}

void MeshLayout::PlanRoutes() {
  using Flags = std::array<bool, (D1_MESH_MAX_SIDE * D1_MESH_MAX_SIDE) + 1>;
  Flags dead;
  dead.fill(true);
  for (const Position node : nodes_) dead[StopNumber(node)] = false;
  const d1_topology whole = {.width = size_.width, .height = size_.height, .dead = nullptr};
  const d1_topology mesh = {.width = size_.width, .height = size_.height, .dead = dead.data()};

  reset_tables_.resize(d1_routes_bytes(&mesh));
  tables_.resize(d1_routes_bytes(&mesh));
  Flags cut_off{};
  if (d1_routes_plan(&whole, reset_tables_.data(), nullptr) != D1_ROUTES_OK ||
      d1_routes_plan(&mesh, tables_.data(), cut_off.data()) != D1_ROUTES_OK) {
    throw std::bad_alloc();  // The size is legal.
  }
  for (const Position node : nodes_) {
    if (!cut_off[StopNumber(node)]) continue;
    throw BadInput(fmt::format("--dead: no route leads from {} to the others", NodeName(node)));
  }
  if (const d1_routes_verdict verdict = d1_routes_check(&mesh, tables_.data());
      verdict.fault != D1_ROUTES_OK) {
    std::array<char, D1_ROUTES_TEXT_BYTES> text{};
    throw BadInput(fmt::format("--dead: {}", d1_routes_explain(&mesh, verdict, text.data())));
  }
}

}  // namespace d1::sim

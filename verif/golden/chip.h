// Golden nodes on a mesh with external memory, as the fast functional simulator. The nodes take
// turns of a few cycles each. A packet takes no time, but follows the routers' tables. There is no
// TTPoE endpoint: other chips are unreachable, and nothing is at the addresses of the devices.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "verif/golden/config.h"
#include "verif/golden/dma/engine.h"
#include "verif/golden/mesh/external_memory.h"
#include "verif/golden/node.h"

namespace d1::golden {

struct ChipFaults {
  // These tiles have neither node nor router, so a packet that is sent into one is lost.
  std::vector<Stop> dead = {};
  // An access that touches a global address from `memory_first` up to, but without, `memory_past`
  // fails as a whole with a memory error.
  std::uint64_t memory_first = 0;
  std::uint64_t memory_past = 0;
};

class Chip final : Fabric {
 public:
  // `config.place` gives the size of the mesh and of external memory; its x and y are ignored.
  Chip(const Config& config, ExternalMemory& external, ChipFaults faults = {});

  // The node must be alive. Load, route, watch and boot it through this; run it through Run.
  [[nodiscard]] Node& node(Stop stop) { return *tiles_.at(IndexOf(stop)).node; }
  [[nodiscard]] const Node& node(Stop stop) const { return *tiles_.at(IndexOf(stop)).node; }

  void Listen(Stop stop, Node::Listener* listener) { tiles_.at(IndexOf(stop)).listener = listener; }

  // Runs for at most `max_cycles` more. After kWatchedWrite on one node, the others may be up to
  // a turn ahead or behind. kStuck means that nothing can happen any more on any node.
  Node::Stop Run(std::uint64_t max_cycles);

  // Of the node that is furthest ahead.
  [[nodiscard]] std::uint64_t cycles() const { return cycles_; }

 private:
  struct Tile {
    std::unique_ptr<Node> node;  // Null if dead.
    Node::Listener* listener = nullptr;
  };

  Node::Stop RunRound(std::uint64_t limit);

  std::optional<Outcome> Read(Stop from, std::uint64_t address,
                              std::span<std::uint8_t> bytes) override;
  std::optional<Outcome> Write(Stop from, std::uint64_t address,
                               std::span<const std::uint8_t> bytes) override;
  template <typename AtNode, typename AtMemory>
  std::optional<Outcome> Send(const Header& request, AtNode at_node, AtMemory at_memory);
  [[nodiscard]] Outcome OutcomeAtEdge(const Header& request) const;
  [[nodiscard]] std::optional<Stop> Arrival(Stop from, Stop to) const;
  [[nodiscard]] std::size_t IndexOf(Stop stop) const { return stop.y * place_.width + stop.x; }

  Place place_;
  ChipFaults faults_;
  std::vector<Tile> tiles_;
  ExternalMemory& external_;

  std::uint64_t cycles_ = 0;
  // The round of turns under way, which a watched write may break off.
  std::optional<std::size_t> next_tile_;
  std::uint64_t round_end_ = 0;
};

}  // namespace d1::golden

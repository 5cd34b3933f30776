#include "verif/golden/chip.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "verif/golden/mesh/packet.h"
#include "verif/golden/state.h"

namespace d1::golden {
namespace {

// Short enough that a signal takes about as long as on the mesh.
constexpr std::uint64_t kTurnCycles = 64;

Header PacketFor(Stop from, bool writes, std::uint64_t address, std::size_t length) {
  return RequestHeader(from, writes, /*tag=*/0, address, length, kMaxFlitBytes);
}

std::uint64_t SramAddressOf(std::uint64_t address) { return kSramBase + address % kRegionBytes; }

// Off the mesh, a coordinate wraps to one that no node has.
Stop Neighbour(Stop stop, Side side) {
  if (stop == Stop{} && side == Side::kWest) return kEdgeStop;
  stop.x += (side == Side::kEast ? 1 : 0) - (side == Side::kWest ? 1 : 0);
  stop.y += (side == Side::kSouth ? 1 : 0) - (side == Side::kNorth ? 1 : 0);
  return stop;
}

}  // namespace

Chip::Chip(const Config& config, ExternalMemory& external, ChipFaults faults)
    : place_(config.place),
      faults_(std::move(faults)),
      tiles_(place_.width * place_.height),
      external_(external) {
  Config own = config;
  for (own.place.y = 0; own.place.y < place_.height; ++own.place.y) {
    for (own.place.x = 0; own.place.x < place_.width; ++own.place.x) {
      if (std::ranges::find(faults_.dead, own.place.stop()) == faults_.dead.end()) {
        tiles_[IndexOf(own.place.stop())].node =
            std::make_unique<Node>(own, static_cast<Fabric&>(*this));
      }
    }
  }
}

Node::Stop Chip::Run(std::uint64_t max_cycles) {
  Node::Stop stop = Node::Stop::kLimit;
  if (tiles_.size() == 1) {
    stop = tiles_[0].node->Run(max_cycles, tiles_[0].listener);
    cycles_ = tiles_[0].node->cycles();
    return stop;
  }
  const std::uint64_t limit = cycles_ + std::min(max_cycles, ~cycles_);
  while (cycles_ < limit && stop == Node::Stop::kLimit) {
    stop = RunRound(limit);
  }
  return stop;
}

// The chip is stuck once a whole round goes by in which no node does anything.
Node::Stop Chip::RunRound(std::uint64_t limit) {
  bool stuck = !next_tile_;
  if (!next_tile_) {
    next_tile_ = 0;
    round_end_ = cycles_ + kTurnCycles;
  }
  round_end_ = std::min(round_end_, limit);
  for (; *next_tile_ < tiles_.size(); ++*next_tile_) {
    const auto& [node, listener] = tiles_[*next_tile_];
    if (!node) continue;
    const std::uint64_t start = node->cycles();
    const Node::Stop stop = node->Run(round_end_ - start, listener);
    cycles_ = std::max(cycles_, node->cycles());
    if (stop == Node::Stop::kWatchedWrite) return stop;
    stuck &= stop == Node::Stop::kStuck && node->cycles() == start;
  }
  next_tile_.reset();
  if (stuck) return Node::Stop::kStuck;
  cycles_ = round_end_;
  for (const Tile& tile : tiles_) {
    if (tile.node) tile.node->Sleep(cycles_ - tile.node->cycles());
  }
  return Node::Stop::kLimit;
}

std::optional<Outcome> Chip::Read(Stop from, std::uint64_t address, std::span<std::uint8_t> bytes) {
  return Send(
      PacketFor(from, /*writes=*/false, address, bytes.size()),
      [&](Node& node) {
        std::ranges::copy(node.Read(SramAddressOf(address), bytes.size()), bytes.begin());
      },
      [&] { external_.Read(address - kExternalBase, bytes); });
}

std::optional<Outcome> Chip::Write(Stop from, std::uint64_t address,
                                   std::span<const std::uint8_t> bytes) {
  return Send(
      PacketFor(from, /*writes=*/true, address, bytes.size()),
      [&](Node& node) {
        if (!IsSemaphore(address, bytes.size())) return node.Write(SramAddressOf(address), bytes);
        std::uint32_t amount = 0;
        std::memcpy(&amount, bytes.data(), sizeof amount);
        node.Post(SemaphoreOf(address), amount);
      },
      [&] { external_.Write(address - kExternalBase, bytes); });
}

template <typename AtNode, typename AtMemory>
std::optional<Outcome> Chip::Send(const Header& request, AtNode at_node, AtMemory at_memory) {
  const std::optional<Stop> server = Arrival(request.source, request.destination);
  if (!server) return std::nullopt;
  const Outcome outcome = server->is_edge ? OutcomeAtEdge(request)
                                          : OutcomeAtNode(request, node(*server).state().config);
  if (outcome == Outcome::kDone) {
    server->is_edge ? at_memory() : at_node(node(*server));
  }
  if (Arrival(*server, request.source) != request.source) return std::nullopt;
  return outcome;
}

Outcome Chip::OutcomeAtEdge(const Header& request) const {
  if (ChipOf(request.address) != 0) return Outcome::kUnreachable;
  if (!IsExternal(request.address, request.length, place_.external_bytes)) {
    return Outcome::kNoSuchAddress;
  }
  const bool faulty = std::max(request.address, faults_.memory_first) <
                      std::min(request.address + request.length, faults_.memory_past);
  return faulty ? Outcome::kMemoryError : Outcome::kDone;
}

// Where the tables take a packet. Nowhere if it leaves the live tiles or goes round in a circle.
std::optional<Stop> Chip::Arrival(Stop from, Stop to) const {
  Stop at = from.is_edge ? Stop{} : from;
  for (std::size_t hops = 0; hops <= tiles_.size(); ++hops) {
    if (at.is_edge) return at;
    if (!place_.HasNode(at) || !tiles_[IndexOf(at)].node) break;
    const Side side = node(at).state().routes.SideFor(to);
    if (side == Side::kLocal) return at;
    at = Neighbour(at, side);
  }
  return std::nullopt;
}

}  // namespace d1::golden

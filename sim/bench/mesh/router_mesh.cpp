#include "sim/bench/mesh/router_mesh.h"

#include <fmt/core.h>
#include <verilated.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "Vrouter_narrow.h"
#include "sim/bench/mesh/checked_router.h"
#include "sw/include/d1/routes.h"
#include "verif/golden/mesh/packet.h"

namespace d1::sim {
namespace {

constexpr unsigned kStuckCycles = 1000;
constexpr golden::Link kUnwired = {};

}  // namespace

struct RouterMesh::Tile {
  Tile(VerilatedContext* context, const golden::Place& place)
      : stop(place.stop()), model(context, golden::StopName(stop).c_str()), router(model, place) {
    model.rst_ni = 0;
    Clock();
    model.rst_ni = 1;
    for (unsigned cycle = 0; !model.ready_o; ++cycle) {
      if (cycle > 2 * golden::kMaxMeshSide * golden::kMaxMeshSide) {
        throw std::runtime_error("a router never became ready");
      }
      Clock();
    }
  }

  void Clock() {
    model.clk_i = 0;
    model.eval();
    model.clk_i = 1;
    model.eval();
  }

  golden::Stop stop;
  Vrouter_narrow model;
  CheckedRouter<Vrouter_narrow> router;
  std::array<const golden::Link*, golden::kSides> sources{};
};

RouterMesh::RouterMesh(unsigned width, unsigned height, std::span<const golden::Stop> dead,
                       int seed)
    : width_(width), height_(height), context_(std::make_unique<VerilatedContext>()) {
  context_->threads(1);
  context_->randReset(2);
  context_->randSeed(seed);
  Verilated::threadContextp(context_.get());

  std::array<bool, golden::kMaxMeshSide * golden::kMaxMeshSide> is_dead{};
  for (const golden::Stop node : dead) is_dead.at(IndexOf(node)) = true;
  tiles_.resize(width * height);
  for (unsigned index = 0; index < tiles_.size(); ++index) {
    if (is_dead[index]) continue;
    const golden::Stop node = stops_.emplace_back(StopAt(index));
    tiles_[index] = std::make_unique<Tile>(
        context_.get(), golden::Place{node.x, node.y, static_cast<std::uint8_t>(width),
                                      static_cast<std::uint8_t>(height)});
  }
  if (!tiles_[0]) throw std::invalid_argument("the edge needs node (0, 0)");
  stops_.push_back(golden::kEdgeStop);

  const RouterSizes& sizes = tiles_[0]->router.sizes();
  terminals_.assign(tiles_.size() + 1, Terminal(sizes.flit_bytes, sizes.mesh_buffers));
  deliveries_ = std::make_unique<Deliveries>(sizes.flit_bytes);
  for (const auto& tile : tiles_) {
    if (tile) Wire(*tile);
  }

  if (dead.empty()) return;
  const d1_topology topology = {width, height, is_dead.data()};
  std::vector<std::uint8_t> tables(d1_routes_bytes(&topology));
  if (d1_routes_plan(&topology, tables.data(), nullptr) != D1_ROUTES_OK) {
    throw std::runtime_error("cannot plan the routes");
  }
  WriteTables(tables);
}

RouterMesh::~RouterMesh() { Verilated::threadContextp(context_.get()); }

unsigned RouterMesh::IndexOf(golden::Stop stop) const {
  return stop.is_edge ? width_ * height_ : stop.y * width_ + stop.x;
}

golden::Stop RouterMesh::StopAt(unsigned index) const {
  if (index == width_ * height_) return golden::kEdgeStop;
  return {static_cast<std::uint8_t>(index % width_), static_cast<std::uint8_t>(index / width_)};
}

bool RouterMesh::IsAlive(golden::Stop node) const {
  return node.x < width_ && node.y < height_ && tiles_[IndexOf(node)];
}

void RouterMesh::Wire(Tile& tile) {
  using golden::Side;
  const auto from = [&](int dx, int dy, Side side) {
    const golden::Stop node = {static_cast<std::uint8_t>(tile.stop.x + dx),
                               static_cast<std::uint8_t>(tile.stop.y + dy)};
    return IsAlive(node) ? &tiles_[IndexOf(node)]->router.out[static_cast<unsigned>(side)]
                         : &kUnwired;
  };
  tile.sources = {&terminals_[IndexOf(tile.stop)].out(), from(0, -1, Side::kSouth),
                  from(1, 0, Side::kWest), from(0, 1, Side::kNorth),
                  IndexOf(tile.stop) == 0 ? &terminals_.back().out() : from(-1, 0, Side::kEast)};
}

void RouterMesh::WriteTables(std::span<const std::uint8_t> tables) {
  const d1_topology topology = {width_, height_, nullptr};
  for (unsigned stop = 0; stop < terminals_.size(); ++stop) {
    for (unsigned node = 0; node < tiles_.size(); ++node) {
      if (!tiles_[node]) continue;
      const golden::Side side = golden::SideOf(tables[d1_routes_entry(&topology, node, stop)]);
      tiles_[node]->router.route = {.valid = true, .side = side, .destination = StopAt(stop)};
    }
    Tick();
  }
}

void RouterMesh::Send(golden::Stop from, golden::Stop to, golden::FlitClass flit_class,
                      unsigned flits) {
  terminals_[IndexOf(from)].Offer({from, to, flit_class, flits, serial_++, cycle_ + 1});
  counts_.offered_flits += flits;
}

void RouterMesh::Exchange(golden::Stop stop) {
  const golden::Side side = stop.is_edge ? golden::Side::kWest : golden::Side::kLocal;
  const golden::Link& link =
      tiles_[stop.is_edge ? 0 : IndexOf(stop)]->router.out[static_cast<unsigned>(side)];
  if (link.valid) {
    ++counts_.flits;
    if (const auto packet = deliveries_->Observe(stop, link)) {
      ++counts_.packets;
      counts_.latency += cycle_ - packet->born;
    }
  }
  if (const auto started = terminals_[IndexOf(stop)].Step(link)) deliveries_->Expect(*started);
}

void RouterMesh::Tick() {
  Verilated::threadContextp(context_.get());
  for (const auto& tile : tiles_) {
    if (!tile) continue;
    for (unsigned side = 0; side < golden::kSides; ++side) {
      tile->router.in[side] = *tile->sources[side];
    }
  }
  for (const golden::Stop stop : stops_) Exchange(stop);
  for (const auto& tile : tiles_) {
    if (!tile) continue;
    tile->router.BeforeEdge(cycle_);
    tile->Clock();
    tile->router.AfterEdge();
  }
  ++cycle_;
}

void RouterMesh::Withdraw() {
  for (Terminal& terminal : terminals_) terminal.Withdraw();
}

bool RouterMesh::Drain() {
  unsigned quiet = 0;
  while (!deliveries_->AllArrived() || std::ranges::any_of(terminals_, &Terminal::HasPackets)) {
    const std::uint64_t flits = counts_.flits;
    Tick();
    quiet = counts_.flits == flits ? quiet + 1 : 0;
    if (quiet == kStuckCycles) return false;
  }
  return true;
}

}  // namespace d1::sim

// Routers alone: an RTL router for each live node, each in lockstep, with terminals in place of the
// nodes and the edge.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/bench/mesh/traffic.h"
#include "verif/golden/mesh/flit.h"

class VerilatedContext;

namespace d1::sim {

// Its methods throw lockstep::Mismatch when a router or a delivery is wrong.
class RouterMesh {
 public:
  // Totals since reset.
  struct Counts {
    std::uint64_t offered_flits = 0;
    std::uint64_t flits = 0;  // These three are of what has arrived.
    std::uint64_t packets = 0;
    std::uint64_t latency = 0;  // Cycles from a packet's birth until its last flit is delivered.
  };

  // Resets the routers from random state. If any node is dead, it then writes planned tables.
  RouterMesh(unsigned width, unsigned height, std::span<const golden::Stop> dead, int seed);
  RouterMesh(const RouterMesh&) = delete;
  RouterMesh& operator=(const RouterMesh&) = delete;
  ~RouterMesh();

  // Takes tables as sw/include/d1/routes.h lays them out, and does not check them.
  void WriteTables(std::span<const std::uint8_t> tables);

  [[nodiscard]] unsigned width() const { return width_; }
  [[nodiscard]] unsigned height() const { return height_; }
  // The live nodes, and then the edge.
  [[nodiscard]] const std::vector<golden::Stop>& stops() const { return stops_; }
  [[nodiscard]] bool IsAlive(golden::Stop node) const;
  [[nodiscard]] const Counts& counts() const { return counts_; }

  void Send(golden::Stop from, golden::Stop to, golden::FlitClass flit_class, unsigned flits);
  void Tick();
  // Forgets the packets that have not started.
  void Withdraw();
  // Runs until all have arrived. False if a thousand cycles pass in which no flit does.
  [[nodiscard]] bool Drain();

 private:
  struct Tile;

  [[nodiscard]] unsigned IndexOf(golden::Stop stop) const;
  [[nodiscard]] golden::Stop StopAt(unsigned index) const;
  void Wire(Tile& tile);
  void Exchange(golden::Stop stop);

  unsigned width_;
  unsigned height_;
  std::unique_ptr<VerilatedContext> context_;
  std::vector<std::unique_ptr<Tile>> tiles_;  // Null where dead.
  std::vector<Terminal> terminals_;
  std::vector<golden::Stop> stops_;
  std::unique_ptr<Deliveries> deliveries_;
  Counts counts_;
  std::uint64_t cycle_ = 0;
  std::uint64_t serial_ = 0;
};

}  // namespace d1::sim

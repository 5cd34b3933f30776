// The node's side of its router. It shares the records and the local link between the checkers of
// DMA and of the target, and itself checks the program's writes to the routing table.
#pragma once

#include <array>
#include <cstdint>
#include <deque>

#include "verif/golden/state.h"
#include "verif/lockstep/mesh/dma_checker.h"
#include "verif/lockstep/mesh/target_checker.h"
#include "verif/lockstep/records.h"
#include "verif/lockstep/reporter.h"

namespace d1::lockstep {

class MeshChecker {
 public:
  MeshChecker(golden::State& state, const Reporter& reporter)
      : state_(state), reporter_(reporter), dma_(state, reporter), target_(state, reporter) {}

  // A cycle's calls come in this order. The instruction at `site` has just taken effect.
  void OnDmaQueued(const Site& site) { dma_.OnQueued(site); }
  void OnRouteWritten(const Site& site);
  void OnArrival(const golden::Link& to_node);
  // Accesses of any owner but the host, by the addresses of their lines.
  void OnRead(Owner owner, std::uint64_t line);
  Writer OnWrite(Owner owner, std::uint64_t line, const LineRecord& record);
  void EndCycle(const MeshRecords& records);

 private:
  struct TimedRoute {
    golden::Route route;
    std::uint64_t cycle = 0;
    Site site = {};
  };

  void OnDeparture(const golden::Link& from_node);
  void CheckRoutes(const golden::Route& record);
  [[nodiscard]] unsigned ClassOf(const golden::Link& link) const;
  [[nodiscard]] bool MayBeFull(golden::FlitClass flit_class) const {
    return uncredited_[static_cast<unsigned>(flit_class)] > 0;
  }

  golden::State& state_;
  const Reporter& reporter_;
  DmaChecker dma_;
  TargetChecker target_;

  std::array<int, golden::kFlitClasses> uncredited_{};  // The node's flits that the router holds.
  // Either may come a little before the other.
  std::deque<TimedRoute> written_routes_;
  std::deque<TimedRoute> recorded_routes_;
};

}  // namespace d1::lockstep

// Two chips in one process, joined by the seeded wire model. They keep in step by cycles, so a run
// gives the same result on any host.
//
//   ChipPair pair({.loss = 0.01}, seed);
//   pair.Run([&](unsigned chip) {
//     MachineOptions options;
//     options.edge.network = pair.end(chip);
//     options.edge.wire.node = chip + 1;
//     ...
//   });
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>

#include "sim/ttp/wire_model.h"

namespace d1::sim {

class Network;

class ChipPair {
 public:
  // Times are cycles. A frame takes this long beyond the delay of `faults`.
  static constexpr std::uint64_t kFlightCycles = 128;

  // A peer is dead after `retries` timeouts.
  ChipPair(const WireFaults& faults, std::uint64_t seed, unsigned retries = 64);

  [[nodiscard]] std::shared_ptr<Network> end(unsigned chip) const;

  // Calls `run` for chips 0 and 1 at once, and passes on what it throws. A chip whose call has
  // returned is dead to the other. Call it once.
  void Run(const std::function<void(unsigned chip)>& run);

 private:
  class End;
  struct Meeting;

  std::array<std::shared_ptr<End>, 2> ends_;
};

}  // namespace d1::sim

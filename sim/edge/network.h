// What a chip's MAC side is plugged into, together with the time base that suits it.
#pragma once

#include <cstdint>
#include <memory>

#include "sim/ttp/wire.h"

namespace d1::sim {

class Statistics;
struct EdgeOptions;

// In ticks.
struct NetworkTimers {
  std::uint32_t retry = 0;    // Before a frame is sent again.
  std::uint32_t silence = 0;  // Before a peer counts as dead.
};

class Network : public Wire {
 public:
  [[nodiscard]] virtual NetworkTimers timers() const = 0;
  // For the endpoint's start IDs and tags.
  [[nodiscard]] virtual std::uint64_t seed() const = 0;

  // Call it once in each cycle. Returns whether the cycle has a tick.
  virtual bool Advance() = 0;
  // Lets up to that many ticks pass with no cycles, unless a frame comes, if the time base can.
  virtual void Sleep(std::uint32_t /*ticks*/) {}
  // Whether frames have yet to leave.
  [[nodiscard]] virtual bool sending() const { return false; }
  // Adds the figures whose names begin with `wire_`.
  virtual void AddStatistics(Statistics* statistics) const = 0;
};

// The live wire of `options`, whose ticks are milliseconds. Throws BadInput.
std::shared_ptr<Network> OpenLiveNetwork(const EdgeOptions& options);

}  // namespace d1::sim

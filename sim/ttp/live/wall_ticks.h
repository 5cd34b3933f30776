// The time base of an endpoint whose peer is live: tick_i then follows the wall clock.
#pragma once

#include <chrono>
#include <cstdint>

namespace d1::sim {

class WallTicks {
 public:
  using Clock = std::chrono::steady_clock;

  // A tick takes a simulated cycle, so the period must be well above a cycle's host time.
  explicit WallTicks(std::chrono::microseconds period) : period_(period) {}

  // The ticks that have come due since the last call.
  std::uint64_t Take() {
    const auto due = (Clock::now() - taken_until_) / period_;
    taken_until_ += due * period_;
    return due;
  }

 private:
  std::chrono::microseconds period_;
  Clock::time_point taken_until_ = Clock::now();
};

}  // namespace d1::sim

// A wire that delays, drops, duplicates, reorders and corrupts frames, as its seed decides.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <random>

#include "sim/ttp/wire.h"

namespace d1::sim {

// Chances are for each frame, from 0 to 1. Times are in the unit of the caller's clock.
struct WireFaults {
  std::uint64_t delay = 0;
  double loss = 0;
  double duplication = 0;
  double reordering = 0;         // The frame is held back, and later ones pass it.
  double corruption = 0;         // A bit flips, and the FCS is bad.
  std::uint64_t max_hold = 200;  // A held frame or a second copy is late by 1 to this.
};

struct WireCounts {
  std::uint64_t sent = 0;
  std::uint64_t lost = 0;
  std::uint64_t duplicated = 0;
  std::uint64_t reordered = 0;
  std::uint64_t corrupted = 0;
};

// One direction. The fate of the nth frame depends on the seed and n alone.
class WireModel {
 public:
  // A frame that finds this many on their way is lost, as in a switch.
  static constexpr std::size_t kCapacity = 4096;

  WireModel(const WireFaults& faults, std::uint64_t seed) : faults_(faults), random_(seed) {}

  void Send(WireFrame frame, std::uint64_t now);
  std::optional<WireFrame> Poll(std::uint64_t now);

  [[nodiscard]] bool empty() const { return arrivals_.empty(); }
  [[nodiscard]] const WireCounts& counts() const { return counts_; }
  WireFaults& faults() { return faults_; }

 private:
  bool Chance(double probability);

  WireFaults faults_;
  std::mt19937_64 random_;
  std::multimap<std::uint64_t, WireFrame> arrivals_;
  WireCounts counts_;
};

// Puts a WireModel into each direction of another wire. Delayed frames go out during Poll.
class FaultyWire final : public Wire {
 public:
  using Clock = std::function<std::uint64_t()>;

  FaultyWire(Wire& inner, const WireFaults& faults, std::uint64_t seed, Clock clock);

  void Send(WireFrame frame) override;
  std::optional<WireFrame> Poll() override;

  [[nodiscard]] const WireModel& outward() const { return outward_; }
  [[nodiscard]] const WireModel& inward() const { return inward_; }

 private:
  void Flush(std::uint64_t now);

  Wire& inner_;
  WireModel outward_;
  WireModel inward_;
  Clock clock_;
};

}  // namespace d1::sim

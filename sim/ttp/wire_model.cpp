#include "sim/ttp/wire_model.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace d1::sim {

// Not a std distribution, whose results differ between libraries.
bool WireModel::Chance(double probability) {
  return std::ldexp(static_cast<double>(random_() >> 11), -53) < probability;
}

void WireModel::Send(WireFrame frame, std::uint64_t now) {
  const std::uint64_t max_hold = std::max<std::uint64_t>(faults_.max_hold, 1);
  const bool lost = Chance(faults_.loss);
  const bool duplicated = Chance(faults_.duplication);
  const bool reordered = Chance(faults_.reordering);
  const bool corrupted = Chance(faults_.corruption);
  const std::uint64_t copy_hold = 1 + (random_() % max_hold);
  const std::uint64_t hold = 1 + (random_() % max_hold);
  const std::uint64_t bit = random_();

  ++counts_.sent;
  if (lost || arrivals_.size() >= kCapacity) {
    ++counts_.lost;
    return;
  }
  const std::uint64_t due = now + faults_.delay;
  if (duplicated) {
    ++counts_.duplicated;
    arrivals_.emplace(due + copy_hold, frame);
  }
  if (corrupted && !frame.bytes.empty()) {
    ++counts_.corrupted;
    frame.bytes[bit / 8 % frame.bytes.size()] ^= 1 << bit % 8;
    frame.bad_fcs = true;
  }
  counts_.reordered += reordered ? 1 : 0;
  arrivals_.emplace(reordered ? due + hold : due, std::move(frame));
}

std::optional<WireFrame> WireModel::Poll(std::uint64_t now) {
  if (arrivals_.empty() || arrivals_.begin()->first > now) return std::nullopt;
  return std::move(arrivals_.extract(arrivals_.begin()).mapped());
}

FaultyWire::FaultyWire(Wire& inner, const WireFaults& faults, std::uint64_t seed, Clock clock)
    : inner_(inner), outward_(faults, seed), inward_(faults, ~seed), clock_(std::move(clock)) {}

void FaultyWire::Send(WireFrame frame) {
  const std::uint64_t now = clock_();
  outward_.Send(std::move(frame), now);
  Flush(now);
}

std::optional<WireFrame> FaultyWire::Poll() {
  const std::uint64_t now = clock_();
  Flush(now);
  for (std::size_t taken = 0; taken < WireModel::kCapacity; ++taken) {  // A flood cannot hold it.
    if (auto frame = inward_.Poll(now)) return frame;
    auto frame = inner_.Poll();
    if (!frame) break;
    inward_.Send(std::move(*frame), now);
  }
  return std::nullopt;
}

void FaultyWire::Flush(std::uint64_t now) {
  while (auto frame = outward_.Poll(now)) inner_.Send(std::move(*frame));
}

}  // namespace d1::sim

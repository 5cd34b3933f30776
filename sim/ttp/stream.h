// The two ends of an AXI4-Stream port, for any packet type that has `bytes`. Each cycle: set the
// pins from Offer() or Ready(), evaluate, then call Advance() or Take() if the beat moves.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <deque>
#include <optional>
#include <random>
#include <utility>

#include "verif/golden/ttp/ports.h"

namespace d1::sim {

using golden::ttp::Beat;

static_assert(std::endian::native == std::endian::little, "beats are copied as bytes");

// These two take Verilated pins of any width.
template <typename Data, typename Keep>
void DriveBeat(const Beat& beat, Data& tdata, Keep& tkeep, std::uint8_t& tlast) {
  std::memcpy(static_cast<void*>(&tdata), beat.data.data(), sizeof tdata);
  tkeep = beat.keep;
  tlast = beat.last;
}

template <typename Data>
Beat SampleBeat(const Data& tdata, std::uint64_t tkeep, bool tlast) {
  Beat beat{.keep = tkeep, .last = tlast};
  std::memcpy(beat.data.data(), &tdata, sizeof tdata);
  return beat;
}

// Decides, cycle by cycle, whether one end of a port pauses.
class Stalls {
 public:
  // A chance of 1 stops the port.
  void Set(double chance, std::uint64_t seed = 1) {
    threshold_ = static_cast<std::uint32_t>(chance * std::minstd_rand::modulus);
    random_.seed(seed);
  }
  bool Next() { return threshold_ != 0 && random_() < threshold_; }

 private:
  std::uint32_t threshold_ = 0;
  std::minstd_rand random_;
};

// Cuts packets into beats. An empty packet is one beat that keeps nothing.
template <typename Packet>
class StreamSource {
 public:
  explicit StreamSource(unsigned width) : width_(width) {}

  void Push(Packet packet) { packets_.push_back(std::move(packet)); }
  // Packets that have not left whole. The caller bounds them.
  [[nodiscard]] std::size_t size() const { return packets_.size(); }
  [[nodiscard]] bool empty() const { return packets_.empty(); }
  Stalls& stalls() { return stalls_; }

  // This cycle's beat, or null. Once offered, a beat stays.
  const Beat* Offer() {
    if (!offered_) {
      if (packets_.empty() || stalls_.Next()) return nullptr;
      const auto rest = golden::ttp::ByteSpan(front().bytes).subspan(position_);
      const std::size_t count = std::min<std::size_t>(rest.size(), width_);
      beat_.data.fill(kUnkeptByte);
      std::copy_n(rest.begin(), count, beat_.data.begin());
      beat_.keep = count == 0 ? 0 : ~std::uint64_t{0} >> (64 - count);
      beat_.last = count == rest.size();
      offered_ = true;
    }
    return &beat_;
  }
  // The packet of that beat, for its side-band fields.
  [[nodiscard]] const Packet& front() const { return packets_.front(); }

  void Advance() {
    offered_ = false;
    position_ = beat_.last ? 0 : position_ + width_;
    if (beat_.last) packets_.pop_front();
  }

  void Clear() {
    packets_.clear();
    offered_ = false;
    position_ = 0;
  }

 private:
  static constexpr std::uint8_t kUnkeptByte = 0xa5;  // Not zero, so that a leak into padding shows.

  unsigned width_;
  std::deque<Packet> packets_;
  std::size_t position_ = 0;
  bool offered_ = false;
  Beat beat_;
  Stalls stalls_;
};

// Gathers beats into packets, and holds the port back while `capacity` of them wait.
template <typename Packet>
class StreamSink {
 public:
  std::optional<Packet> Pop() {
    if (packets_.empty()) return std::nullopt;
    std::optional<Packet> packet = std::move(packets_.front());
    packets_.pop_front();
    return packet;
  }
  [[nodiscard]] std::size_t size() const { return packets_.size(); }
  [[nodiscard]] bool empty() const { return packets_.empty(); }
  void set_capacity(std::size_t capacity) { capacity_ = capacity; }
  Stalls& stalls() { return stalls_; }

  bool Ready() { return packets_.size() < capacity_ && !stalls_.Next(); }

  // The packet being gathered. Set its side-band fields before Take().
  Packet& partial() { return partial_; }
  void Take(const Beat& beat) {
    const golden::ttp::ByteSpan bytes = beat.bytes();
    partial_.bytes.insert(partial_.bytes.end(), bytes.begin(), bytes.end());
    if (beat.last) Put(std::exchange(partial_, {}));
  }
  // For a port whose packets are one word.
  void Put(Packet packet) { packets_.push_back(std::move(packet)); }

 private:
  std::deque<Packet> packets_;
  std::size_t capacity_ = 64;
  Packet partial_{};
  Stalls stalls_;
};

}  // namespace d1::sim

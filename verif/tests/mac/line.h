// The far end of a gigabit line, a byte at a time, and clocks that have nothing to do with each
// other.
#pragma once

#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <random>
#include <utility>
#include <vector>

#include "verif/golden/ttp/frame.h"

namespace d1::test {

using golden::ttp::Bytes;

inline constexpr std::uint64_t kLinePeriod = 8000;  // Times are in picoseconds.
inline constexpr std::size_t kPreambleBytes = 8;
inline constexpr std::size_t kFcsBytes = 4;
inline constexpr std::size_t kGapBytes = 12;

inline Bytes RandomBytes(std::size_t size, std::mt19937_64& random) {
  Bytes bytes(size);
  std::ranges::generate(bytes, std::ref(random));
  return bytes;
}

// The frame with its preamble and FCS. It is not padded.
inline Bytes OnTheLine(const Bytes& frame) {
  Bytes burst(kPreambleBytes, 0x55);
  burst.back() = 0xd5;
  burst.insert(burst.end(), frame.begin(), frame.end());
  const auto fcs = crc32(0, frame.data(), frame.size());
  for (std::size_t i = 0; i < kFcsBytes; ++i) burst.push_back(fcs >> (8 * i));
  return burst;
}

struct Symbol {
  std::uint8_t data = 0;
  bool valid = false;
  bool error = false;
};

class LineSource {
 public:
  static constexpr std::size_t kNoError = -1;

  void Queue(const Bytes& burst, std::size_t gap = kGapBytes, std::size_t error_at = kNoError) {
    for (std::size_t i = 0; i < burst.size(); ++i) Push({burst[i], true, i == error_at});
    symbols_.resize(symbols_.size() + gap);
  }

  void Push(Symbol symbol) { symbols_.push_back(symbol); }

  Symbol Next() {
    if (symbols_.empty()) return {};
    const Symbol symbol = symbols_.front();
    symbols_.pop_front();
    return symbol;
  }

  [[nodiscard]] bool idle() const { return symbols_.empty(); }

 private:
  std::deque<Symbol> symbols_;
};

struct LineSink {
  void Take(std::uint8_t data, bool valid) {
    if (valid) {
      if (current.empty() && !bursts.empty()) gaps.push_back(silence);
      current.push_back(data);
    } else if (!current.empty()) {
      bursts.push_back(std::exchange(current, {}));
    }
    silence = valid ? 0 : silence + 1;
  }

  std::vector<Bytes> bursts;
  std::vector<std::size_t> gaps;  // Between them.
  Bytes current;
  std::size_t silence = 0;
};

// Calls each action once in its period, in the order of their times.
class Clocks {
 public:
  void Every(std::uint64_t period, std::uint64_t first, std::function<void()> action) {
    clocks_.push_back({period, first, std::move(action)});
  }

  // False if `done` still does not hold after so many bytes' time on the line.
  bool RunUntil(const std::function<bool()>& done, std::uint64_t byte_times) {
    const std::uint64_t end = now_ + (byte_times * kLinePeriod);
    while (!done()) {
      Clock& clock = *std::ranges::min_element(clocks_, {}, &Clock::next);
      now_ = std::min(clock.next, end);
      if (now_ == end) return false;
      clock.next += clock.period;
      clock.action();
    }
    return true;
  }

  void Run(std::uint64_t byte_times) {
    RunUntil([] { return false; }, byte_times);
  }

 private:
  struct Clock {
    std::uint64_t period;
    std::uint64_t next;
    std::function<void()> action;
  };

  std::vector<Clock> clocks_;
  std::uint64_t now_ = 0;
};

}  // namespace d1::test

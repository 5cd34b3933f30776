// Random choices, and values weighted to the corners.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <utility>
#include <vector>

namespace d1::test {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t Bits() { return engine_(); }
  std::uint64_t Below(std::uint64_t limit) { return Bits() % limit; }
  std::uint64_t Between(std::uint64_t low, std::uint64_t high) {
    return low + Below(high - low + 1);
  }
  bool OneIn(std::uint64_t times) { return Below(times) == 0; }

  template <typename Value>
  Value Pick(std::initializer_list<Value> values) {
    return values.begin()[Below(values.size())];
  }

  template <typename Value>
  void Shuffle(std::vector<Value>& values) {
    for (std::size_t count = values.size(); count > 1; --count) {
      std::swap(values[count - 1], values[Below(count)]);
    }
  }

  // From a run of an enum, both ends included.
  template <typename Enum>
  Enum Among(Enum first, Enum last) {
    return static_cast<Enum>(Between(static_cast<unsigned>(first), static_cast<unsigned>(last)));
  }

  // Mostly at or next to a power of two, positive or negative.
  std::uint64_t Integer() {
    if (OneIn(3)) {
      const std::uint64_t bits = Bits();
      return OneIn(2) ? bits : bits >> Below(64);
    }
    const unsigned power = OneIn(2) ? Pick({0, 7, 15, 31, 32, 63}) : Below(64);
    const std::uint64_t value = (1ULL << power) + Below(3) - 1;
    return OneIn(2) ? value : -value;
  }

  // FP32 bits: near the ends of the range, near 1, or near the limits of the integer types.
  std::uint32_t Float() {
    const std::uint32_t sign = Below(2);
    const std::uint32_t exponent =
        OneIn(2)
            ? Between(120, 134)
            : Pick({0, 0, 1, 2, 24, 63, 64, 103, 126, 150, 157, 158, 159, 189, 190, 191, 254, 255});
    const std::uint32_t fraction = OneIn(4) ? 0 : Integer() & 0x7F'FFFF;
    return sign << 31 | exponent << 23 | fraction;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace d1::test

// Bit fields of 64-bit words.
#pragma once

#include <cstdint>

namespace d1::golden {

// `width` is 1 to 64.
constexpr std::uint64_t LowMask(unsigned width) { return ~0ULL >> (64 - width); }

// value[high:low], as the manuals write it.
constexpr std::uint64_t Bits(std::uint64_t value, unsigned high, unsigned low) {
  return value >> low & LowMask(high - low + 1);
}

constexpr std::uint64_t SignExtend(std::uint64_t value, unsigned width) {
  return static_cast<std::int64_t>(value << (64 - width)) >> (64 - width);
}

constexpr std::int64_t Signed(std::uint64_t value) { return static_cast<std::int64_t>(value); }

}  // namespace d1::golden

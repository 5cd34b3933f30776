// Conversions between FP32 and BF16, CFloat8, SHP and UHP, as docs/numerics.md defines them.
#pragma once

#include <cstdint>

#include "verif/golden/random_bits.h"

namespace d1::golden {

// Numbered as in the instructions. Converting to or from kFp32 changes nothing and raises nothing.
enum class Format : std::uint8_t { kBf16, kCf8143, kCf8152, kShp, kUhp, kFp32 };

// Laid out as the cflags CSR.
namespace cflag {
inline constexpr std::uint8_t kUnderflow = 1;
inline constexpr std::uint8_t kOverflow = 2;
inline constexpr std::uint8_t kDenormal = 4;
inline constexpr std::uint8_t kInvalid = 8;
}  // namespace cflag

inline constexpr unsigned kMaxBias = 63;

constexpr unsigned ElementBytes(Format format) {
  if (format == Format::kCf8143 || format == Format::kCf8152) {
    return 1;
  }
  return format == Format::kFp32 ? 4 : 2;
}

struct Conversion {
  Format format = Format::kBf16;
  unsigned bias = 0;  // 0 to kMaxBias; only CFloat8 and SHP use it.
  bool stochastic = false;
  std::uint32_t seed = 0;
  std::uint32_t index = 0;
};

struct Converted {
  std::uint32_t value = 0;  // A zero-extended code, or FP32 bits.
  std::uint8_t flags = 0;
  bool operator==(const Converted&) const = default;
};

// cvt.narrow.
Converted Narrow(std::uint32_t fp32, const Conversion& conversion);

// Stochastic narrowing with `random` in place of RandomBits(seed, index).
Converted NarrowWithRandom(std::uint32_t fp32, Format format, unsigned bias, std::uint32_t random);

// cvt.widen. Bits of `code` above the format's width are ignored.
Converted Widen(std::uint32_t code, Format format, unsigned bias);

}  // namespace d1::golden

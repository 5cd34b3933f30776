#include "verif/golden/formats.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "verif/golden/fp32.h"
#include "verif/golden/fp32_rounding.h"
#include "verif/golden/random_bits.h"

namespace d1::golden {
namespace {

enum class Denormals : std::uint8_t { kIeee, kBelowGap, kFlushed };

struct Layout {
  std::uint32_t sign_bit = 0;  // 0 in an unsigned format.
  int fraction_bits = 0;
  int bias = 0;
  Denormals denormals = Denormals::kBelowGap;
  std::uint32_t largest = 0;  // The largest finite code. Where there is an Inf, it is the next.
  std::optional<std::uint32_t> nan;

  [[nodiscard]] std::uint32_t FirstNormal() const { return 1U << fraction_bits; }
  [[nodiscard]] std::uint32_t Overflowed() const { return nan ? largest + 1 : largest; }
  [[nodiscard]] int DenormalStepExponent() const {
    return (denormals == Denormals::kIeee ? 1 : 0) - bias - fraction_bits;
  }
};

Layout LayoutOf(Format format, unsigned chosen_bias) {
  const int bias = static_cast<int>(chosen_bias);
  switch (format) {
    case Format::kCf8143:
      return {0x80, 3, bias, Denormals::kBelowGap, 0x7F, std::nullopt};
    case Format::kCf8152:
      return {0x80, 2, bias, Denormals::kBelowGap, 0x7F, std::nullopt};
    case Format::kShp:
      return {0x8000, 10, bias, Denormals::kBelowGap, 0x7FFF, std::nullopt};
    case Format::kUhp:
      return {0, 10, 31, Denormals::kFlushed, 0xFBFF, 0xFE00};
    default:
      return {0x8000, 7, 127, Denormals::kIeee, 0x7F7F, 0x7FC0};
  }
}

// A magnitude lies `distance` / `width` of the way from code `low` to the next. Codes continue past
// both ends of the format, as the exponent field would if it were unlimited.
struct Position {
  std::int64_t low = 0;
  Uint128 distance = 0;
  Uint128 width = 1;
  bool below_normal = false;
};

Position Locate(const Unrounded& x, const Layout& layout) {
  const int leading = x.exponent + BitWidth(x.significand) - 1;
  const int field = leading + layout.bias;
  const bool denormal = field < 1 && layout.denormals != Denormals::kFlushed;
  const int step = denormal ? layout.DenormalStepExponent() : leading - layout.fraction_bits;

  // Counted in 2^-64 of a step. What falls off is far too small to affect any rounding.
  constexpr int kPoint = 64;
  const Uint128 scaled = x.significand << std::max(kPoint + x.exponent - step, 0);
  auto steps = static_cast<std::int64_t>(scaled >> kPoint);
  const std::int64_t first_normal = layout.FirstNormal();
  std::int64_t steps_to_next = 1;
  if (denormal && layout.denormals == Denormals::kBelowGap && steps >= first_normal - 1) {
    steps = first_normal - 1;
    steps_to_next = first_normal + 1;
  }
  return {.low = denormal ? steps : ((field - 1) * first_normal) + steps,
          .distance = scaled - (static_cast<Uint128>(steps) << kPoint),
          .width = static_cast<Uint128>(steps_to_next) << kPoint,
          .below_normal = field < 1};
}

bool RoundsUp(const Position& at, std::optional<std::uint32_t> random) {
  if (random) {
    return *random < (at.distance << kRandomBits) / at.width;
  }
  return 2 * at.distance > at.width || (2 * at.distance == at.width && (at.low & 1) != 0);
}

Converted NarrowMagnitude(std::uint32_t x, const Layout& layout,
                          std::optional<std::uint32_t> random) {
  const Position at = Locate(Unpack(x), layout);
  const std::int64_t code = at.low + (RoundsUp(at, random) ? 1 : 0);
  if (code > layout.largest) {
    return {.value = layout.Overflowed(), .flags = cflag::kOverflow};
  }
  if (layout.denormals == Denormals::kFlushed && code < layout.FirstNormal()) {
    return {.value = 0, .flags = cflag::kUnderflow};
  }
  const bool underflow = at.below_normal && at.distance != 0;
  return {.value = static_cast<std::uint32_t>(code),
          .flags = underflow ? cflag::kUnderflow : std::uint8_t{0}};
}

// To nearest, unless there is a random number.
Converted NarrowTo(std::uint32_t x, Format format, unsigned bias,
                   std::optional<std::uint32_t> random) {
  if (format == Format::kFp32) {
    return {.value = x};
  }
  const Layout layout = LayoutOf(format, bias);
  const std::uint32_t sign = fp32::IsNegative(x) ? layout.sign_bit : 0;
  Converted result;
  if (fp32::IsZero(x)) {
    result.value = sign;
  } else if (fp32::IsNan(x) || (fp32::IsNegative(x) && layout.sign_bit == 0)) {
    result = {.value = layout.nan.value_or(sign | layout.largest), .flags = cflag::kInvalid};
  } else if (fp32::IsInfinite(x)) {
    result.value = sign | layout.Overflowed();
    result.flags = layout.nan ? 0 : cflag::kOverflow;
  } else {
    result = NarrowMagnitude(x, layout, random);
    result.value |= sign;
  }
  result.flags |= fp32::IsSubnormal(x) ? cflag::kDenormal : 0;
  return result;
}

}  // namespace

Converted Narrow(std::uint32_t fp32, const Conversion& conversion) {
  if (conversion.stochastic) {
    return NarrowWithRandom(fp32, conversion.format, conversion.bias,
                            RandomBits(conversion.seed, conversion.index));
  }
  return NarrowTo(fp32, conversion.format, conversion.bias, std::nullopt);
}

Converted NarrowWithRandom(std::uint32_t fp32, Format format, unsigned bias, std::uint32_t random) {
  return NarrowTo(fp32, format, bias, random);
}

Converted Widen(std::uint32_t code, Format format, unsigned bias) {
  if (format == Format::kFp32) {
    return {.value = code};
  }
  const Layout layout = LayoutOf(format, bias);
  const bool negative = (code & layout.sign_bit) != 0;
  const std::uint32_t magnitude =
      code & ~layout.sign_bit & ((1U << (8 * ElementBytes(format))) - 1);
  if (magnitude == layout.largest + 1) {
    return {.value = (negative ? fp32::kSignBit : 0) | fp32::kInfinity};
  }
  if (magnitude > layout.largest) {
    return {.value = fp32::kCanonicalNan, .flags = cflag::kInvalid};
  }

  const int field = static_cast<int>(magnitude >> layout.fraction_bits);
  const std::uint32_t fraction = magnitude % layout.FirstNormal();
  Unrounded number{.negative = negative};
  if (field != 0) {
    number.significand = layout.FirstNormal() + fraction;
    number.exponent = field - layout.bias - layout.fraction_bits;
  } else if (layout.denormals != Denormals::kFlushed) {
    number.significand = fraction;
    number.exponent = layout.DenormalStepExponent();
  }
  return {.value = Round(number, Rounding::kNearestEven).value,  // Exact.
          .flags = field == 0 && fraction != 0 ? cflag::kDenormal : std::uint8_t{0}};
}

}  // namespace d1::golden

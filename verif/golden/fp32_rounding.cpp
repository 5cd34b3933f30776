#include "verif/golden/fp32_rounding.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "verif/golden/fp32.h"

namespace d1::golden {
namespace {

constexpr int kFractionBits = 23;
constexpr int kMinExponent = -126;
constexpr int kMaxExponent = 127;

// Whether a directed mode moves a number of this sign away from zero.
bool DirectedAway(bool negative, Rounding mode) {
  return mode == (negative ? Rounding::kDown : Rounding::kUp);
}

bool IsNearest(Rounding mode) {
  return mode == Rounding::kNearestEven || mode == Rounding::kNearestAway;
}

}  // namespace

int BitWidth(Uint128 value) {
  const auto high = static_cast<std::uint64_t>(value >> 64);
  const auto low = static_cast<std::uint64_t>(value);
  return high != 0 ? 128 - std::countl_zero(high) : 64 - std::countl_zero(low);
}

Unrounded Unpack(std::uint32_t fp32) {
  const int field = static_cast<int>((fp32 & fp32::kInfinity) >> kFractionBits);
  const std::uint32_t hidden = 1U << kFractionBits;
  return {.negative = fp32::IsNegative(fp32),
          .significand = (fp32 & (hidden - 1)) | (field != 0 ? hidden : 0),
          .exponent = std::max(field, 1) - kMaxExponent - kFractionBits};
}

RoundedInteger RoundShifted(bool negative, Uint128 magnitude, int shift, Rounding mode) {
  if (shift <= 0) {
    return {.magnitude = magnitude << -shift, .inexact = false};
  }
  if (shift > BitWidth(magnitude)) {  // Less than one half.
    const bool up = magnitude != 0 && DirectedAway(negative, mode);
    return {.magnitude = up ? 1U : 0U, .inexact = magnitude != 0};
  }
  const Uint128 half = Uint128{1} << (shift - 1);
  const Uint128 kept = (magnitude >> (shift - 1)) >> 1;
  const Uint128 dropped = magnitude & (half | (half - 1));
  bool up = dropped != 0 && DirectedAway(negative, mode);
  if (IsNearest(mode)) {
    const bool tie_goes_up = mode == Rounding::kNearestAway || (kept & 1) != 0;
    up = dropped > half || (dropped == half && tie_goes_up);
  }
  return {.magnitude = kept + (up ? 1 : 0), .inexact = dropped != 0};
}

FpResult Round(const Unrounded& number, Rounding mode, int precision) {
  const std::uint32_t sign = number.negative ? fp32::kSignBit : 0;
  if (number.significand == 0) {
    return {.value = sign};
  }
  const auto round_below = [&](int leading_exponent) {
    const int shift = leading_exponent - (precision - 1) - number.exponent;
    return RoundShifted(number.negative, number.significand, shift, mode);
  };

  // Overflow and tininess are both judged on the result with an unbounded exponent.
  const int leading = number.exponent + BitWidth(number.significand) - 1;
  const RoundedInteger unbounded = round_below(leading);
  const int rounded_leading = leading + static_cast<int>(unbounded.magnitude >> precision);
  const int padding = kFp32Precision - precision;
  if (rounded_leading > kMaxExponent) {
    const bool infinite = IsNearest(mode) || DirectedAway(number.negative, mode);
    return {.value = sign | (fp32::kInfinity - (infinite ? 0 : 1U << padding)),
            .flags = fflag::kOverflow | fflag::kInexact};
  }

  // The leading bit of a normal significand, and any carry out of it, add to the exponent field.
  const RoundedInteger rounded = leading < kMinExponent ? round_below(kMinExponent) : unbounded;
  const auto field = static_cast<std::uint32_t>(std::max(leading - kMinExponent, 0));
  const auto significand = static_cast<std::uint32_t>(rounded.magnitude) << padding;
  FpResult result{.value = sign | ((field << kFractionBits) + significand)};
  if (rounded.inexact) {
    result.flags = fflag::kInexact | (rounded_leading < kMinExponent ? fflag::kUnderflow : 0);
  }
  return result;
}

}  // namespace d1::golden

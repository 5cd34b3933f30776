#include "verif/golden/vector/estimates.h"

#include <bit>
#include <cmath>

#include "verif/golden/bits.h"

namespace d1::golden::fp32 {
namespace {

constexpr int kBias = 127;
constexpr std::uint32_t kOne = 0x3F80'0000;

// A subnormal number has an exponent of 0 or less here.
struct Normalized {
  int exponent;
  std::uint32_t fraction;
};

Normalized Normalize(std::uint32_t a) {
  const std::uint32_t fraction = Bits(a, 22, 0);
  if (!IsSubnormal(a)) {
    return {static_cast<int>(Bits(a, 30, 23)), fraction};
  }
  const int exponent = -std::countl_zero(fraction << 9);
  return {exponent, static_cast<std::uint32_t>(Bits(fraction << (1 - exponent), 22, 0))};
}

// Each entry of the specification's two tables is the function's value at the middle of the
// entry's interval, rounded to seven bits after the leading one.
double Middle(std::uint32_t fraction, unsigned index_bits) {
  return 1 + ((fraction >> (23 - index_bits)) + 0.5) / (1U << index_bits);
}

std::uint32_t SevenBitFraction(double significand) {
  return std::lround((significand - 1) * 128) << 16;
}

}  // namespace

FpResult ReciprocalEstimate(std::uint32_t a, Rounding mode) {
  if (IsNan(a) || IsInfinite(a) || IsZero(a)) {
    return Div(kOne, a, mode);
  }
  const Normalized in = Normalize(a);
  const int exponent = 2 * kBias - 1 - in.exponent;
  if (exponent > 2 * kBias) {
    return Div(kOne, a, mode);  // Overflows.
  }
  const std::uint32_t fraction = SevenBitFraction(2 / Middle(in.fraction, 7));
  const std::uint32_t magnitude =
      exponent > 0 ? exponent << 23 | fraction : (1 << 23 | fraction) >> (1 - exponent);
  return {.value = (a & kSignBit) | magnitude};
}

FpResult ReciprocalSqrtEstimate(std::uint32_t a) {
  if (IsNan(a) || IsInfinite(a) || IsZero(a) || IsNegative(a)) {
    const FpResult root = Sqrt(a, Rounding::kNearestEven);
    return IsNan(root.value) ? root : Div(kOne, root.value, Rounding::kNearestEven);
  }
  const Normalized in = Normalize(a);
  const double argument = Middle(in.fraction, 6) * (in.exponent % 2 == 0 ? 2 : 1);
  const std::uint32_t exponent = (3 * kBias - 1 - in.exponent) / 2;
  return {.value = exponent << 23 | SevenBitFraction(2 / std::sqrt(argument))};
}

}  // namespace d1::golden::fp32

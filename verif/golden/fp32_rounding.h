// Real numbers before rounding, and IEEE 754's rounding of them. Shared by the golden arithmetic.
#pragma once

#include <cstdint>

#include "verif/golden/fp32.h"

namespace d1::golden {

__extension__ using Uint128 = unsigned __int128;
__extension__ using Int128 = __int128;

// The number ±significand * 2^exponent. Where an operation drops nonzero bits it sets bit 0 in
// their place, having kept enough bits that no rounding can tell the difference.
struct Unrounded {
  bool negative = false;
  Uint128 significand = 0;
  int exponent = 0;
};

int BitWidth(Uint128 value);

// The value of a finite FP32 number.
Unrounded Unpack(std::uint32_t fp32);

// `magnitude` / 2^`shift`, rounded to an integer as part of a number with the given sign.
struct RoundedInteger {
  Uint128 magnitude = 0;
  bool inexact = false;
};
RoundedInteger RoundShifted(bool negative, Uint128 magnitude, int shift, Rounding mode);

inline constexpr int kFp32Precision = 24;
inline constexpr int kBf16Precision = 8;

// Rounds to `precision` significant bits within FP32's exponent range, and encodes that as FP32.
FpResult Round(const Unrounded& number, Rounding mode, int precision = kFp32Precision);

}  // namespace d1::golden

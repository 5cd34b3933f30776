#include "verif/golden/fp32.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <utility>

#include "verif/golden/fp32_rounding.h"

namespace d1::golden::fp32 {
namespace {

constexpr std::uint32_t kOne = 0x3F80'0000;
constexpr std::uint32_t kBf16Box = 0xFFFF'0000;
constexpr FpResult kInvalidOperation{.value = kCanonicalNan, .flags = fflag::kInvalid};

std::uint8_t SignalingFlag(std::initializer_list<std::uint32_t> operands) {
  return std::ranges::any_of(operands, IsSignalingNan) ? fflag::kInvalid : 0;
}

// The result of an operation that has a NaN among its operands.
FpResult PropagateNan(std::initializer_list<std::uint32_t> operands) {
  return {.value = kCanonicalNan, .flags = SignalingFlag(operands)};
}

// The same nonzero number with a significand of `width` bits.
Unrounded Widened(Unrounded number, int width) {
  const int shift = width - BitWidth(number.significand);
  number.significand <<= shift;
  number.exponent -= shift;
  return number;
}

Unrounded Product(const Unrounded& x, const Unrounded& y) {
  return {.negative = x.negative != y.negative,
          .significand = x.significand * y.significand,
          .exponent = x.exponent + y.exponent};
}

Unrounded Sum(Unrounded x, Unrounded y, Rounding mode) {
  // IEEE 754, 6.3: the sign of an exact zero from operands of opposite signs.
  const Unrounded cancelled{.negative = mode == Rounding::kDown};
  if (x.significand == 0 && y.significand == 0) {
    return x.negative == y.negative ? x : cancelled;
  }
  if (x.significand == 0 || y.significand == 0) {
    return x.significand == 0 ? y : x;
  }

  constexpr int kWidth = 120;
  x = Widened(x, kWidth);
  y = Widened(y, kWidth);
  if (std::pair(x.exponent, x.significand) < std::pair(y.exponent, y.significand)) {
    std::swap(x, y);
  }
  const int distance = std::min(x.exponent - y.exponent, kWidth);
  Uint128 aligned = y.significand >> distance;
  if (aligned << distance != y.significand) {
    aligned |= 1;
  }
  x.significand = x.negative == y.negative ? x.significand + aligned : x.significand - aligned;
  return x.significand == 0 ? cancelled : x;
}

std::uint64_t FloorSqrt(std::uint64_t value) {
  std::uint64_t root = 0;
  for (std::uint64_t bit = 1U << 31; bit != 0; bit >>= 1) {
    if ((root | bit) * (root | bit) <= value) {
      root |= bit;
    }
  }
  return root;
}

// Orders the numbers, with -0 below +0.
std::uint32_t Rank(std::uint32_t a) { return IsNegative(a) ? ~a : a | kSignBit; }

bool NumbersEqual(std::uint32_t a, std::uint32_t b) { return a == b || (IsZero(a) && IsZero(b)); }

// IEEE 754-2019's minimumNumber and maximumNumber, given which operand the ordering prefers.
FpResult SelectNumber(std::uint32_t a, std::uint32_t b, bool prefer_a) {
  if (IsNan(a) && IsNan(b)) {
    return PropagateNan({a, b});
  }
  const bool take_a = IsNan(b) || (!IsNan(a) && prefer_a);
  return {.value = take_a ? a : b, .flags = SignalingFlag({a, b})};
}

bool Is32Bit(IntType type) { return type == IntType::kInt32 || type == IntType::kUint32; }
bool IsSigned(IntType type) { return type == IntType::kInt32 || type == IntType::kInt64; }

std::uint64_t SignExtend32(std::uint64_t value) {
  return static_cast<std::uint64_t>(std::int64_t{static_cast<std::int32_t>(value)});
}

// The magnitude of the most negative, or the most positive, integer of a type.
std::uint64_t LargestMagnitude(IntType type, bool negative) {
  const std::uint64_t all_ones = Is32Bit(type) ? UINT32_MAX : UINT64_MAX;
  if (IsSigned(type)) {
    return (all_ones >> 1) + (negative ? 1 : 0);
  }
  return negative ? 0 : all_ones;
}

}  // namespace

FpResult Add(std::uint32_t a, std::uint32_t b, Rounding mode) { return MulAdd(a, kOne, b, mode); }

FpResult Sub(std::uint32_t a, std::uint32_t b, Rounding mode) { return MulSub(a, kOne, b, mode); }

FpResult Mul(std::uint32_t a, std::uint32_t b, Rounding mode) {
  // A zero of the product's own sign leaves every product as it is.
  return MulAdd(a, b, (a ^ b) & kSignBit, mode);
}

FpResult Div(std::uint32_t a, std::uint32_t b, Rounding mode) {
  const std::uint32_t sign = (a ^ b) & kSignBit;
  if (IsNan(a) || IsNan(b)) {
    return PropagateNan({a, b});
  }
  if ((IsInfinite(a) && IsInfinite(b)) || (IsZero(a) && IsZero(b))) {
    return kInvalidOperation;
  }
  if (IsInfinite(a)) {
    return {.value = sign | kInfinity};
  }
  if (IsZero(b)) {
    return {.value = sign | kInfinity, .flags = fflag::kDivideByZero};
  }
  if (IsZero(a) || IsInfinite(b)) {
    return {.value = sign};
  }
  const Unrounded dividend = Widened(Unpack(a), 64);
  const Unrounded divisor = Unpack(b);
  const bool exact = dividend.significand % divisor.significand == 0;
  return Round({.negative = sign != 0,
                .significand = (dividend.significand / divisor.significand) | (exact ? 0 : 1),
                .exponent = dividend.exponent - divisor.exponent},
               mode);
}

FpResult Sqrt(std::uint32_t a, Rounding mode) {
  if (IsNan(a)) {
    return PropagateNan({a});
  }
  if (IsZero(a) || a == kInfinity) {
    return {.value = a};
  }
  if (IsNegative(a)) {
    return kInvalidOperation;
  }
  Unrounded square = Widened(Unpack(a), 63);
  if (square.exponent % 2 != 0) {
    square = Widened(square, 64);
  }
  const Uint128 root = FloorSqrt(static_cast<std::uint64_t>(square.significand));
  const bool exact = root * root == square.significand;
  return Round({.significand = root | (exact ? 0 : 1), .exponent = square.exponent / 2}, mode);
}

FpResult MulAdd(std::uint32_t a, std::uint32_t b, std::uint32_t c, Rounding mode) {
  // RISC-V makes this invalid even when the addend is a quiet NaN.
  if ((IsInfinite(a) && IsZero(b)) || (IsZero(a) && IsInfinite(b))) {
    return kInvalidOperation;
  }
  if (IsNan(a) || IsNan(b) || IsNan(c)) {
    return PropagateNan({a, b, c});
  }
  if (IsInfinite(a) || IsInfinite(b)) {
    const std::uint32_t product = ((a ^ b) & kSignBit) | kInfinity;
    return c == (product ^ kSignBit) ? kInvalidOperation : FpResult{.value = product};
  }
  if (IsInfinite(c)) {
    return {.value = c};
  }
  return Round(Sum(Product(Unpack(a), Unpack(b)), Unpack(c), mode), mode);
}

FpResult MulSub(std::uint32_t a, std::uint32_t b, std::uint32_t c, Rounding mode) {
  return MulAdd(a, b, c ^ kSignBit, mode);
}

FpResult NegMulSub(std::uint32_t a, std::uint32_t b, std::uint32_t c, Rounding mode) {
  return MulAdd(a ^ kSignBit, b, c, mode);
}

FpResult NegMulAdd(std::uint32_t a, std::uint32_t b, std::uint32_t c, Rounding mode) {
  return MulAdd(a ^ kSignBit, b, c ^ kSignBit, mode);
}

std::uint32_t SignCopy(std::uint32_t a, std::uint32_t b) {
  return (a & ~kSignBit) | (b & kSignBit);
}

std::uint32_t SignNegate(std::uint32_t a, std::uint32_t b) { return SignCopy(a, ~b); }

std::uint32_t SignXor(std::uint32_t a, std::uint32_t b) { return SignCopy(a, a ^ b); }

FpResult Min(std::uint32_t a, std::uint32_t b) { return SelectNumber(a, b, Rank(a) < Rank(b)); }

FpResult Max(std::uint32_t a, std::uint32_t b) { return SelectNumber(a, b, Rank(a) > Rank(b)); }

FpResult Equal(std::uint32_t a, std::uint32_t b) {
  if (IsNan(a) || IsNan(b)) {
    return {.value = 0, .flags = SignalingFlag({a, b})};
  }
  return {.value = NumbersEqual(a, b) ? 1U : 0U};
}

FpResult Less(std::uint32_t a, std::uint32_t b) {
  if (IsNan(a) || IsNan(b)) {
    return {.value = 0, .flags = fflag::kInvalid};
  }
  return {.value = !NumbersEqual(a, b) && Rank(a) < Rank(b) ? 1U : 0U};
}

FpResult LessEqual(std::uint32_t a, std::uint32_t b) {
  FpResult result = Less(a, b);
  result.value |= Equal(a, b).value;
  return result;
}

std::uint32_t Classify(std::uint32_t a) {
  if (IsNan(a)) {
    return IsSignalingNan(a) ? 1U << 8 : 1U << 9;
  }
  // Bits 0 to 7 run from -Inf to +Inf, with the zeros in the middle.
  int steps_from_zero = 2;
  if (IsZero(a)) {
    steps_from_zero = 0;
  } else if (IsSubnormal(a)) {
    steps_from_zero = 1;
  } else if (IsInfinite(a)) {
    steps_from_zero = 3;
  }
  return 1U << (IsNegative(a) ? 3 - steps_from_zero : 4 + steps_from_zero);
}

FpIntResult ToInt(std::uint32_t a, IntType type, Rounding mode) {
  const bool negative = IsNegative(a) && !IsNan(a);
  std::uint64_t magnitude = LargestMagnitude(type, negative);
  std::uint8_t flags = fflag::kInvalid;
  // Infinities and NaNs unpack as huge numbers, and fail this test with them.
  if (const Unrounded number = Unpack(a); number.exponent < 64) {
    const auto rounded = RoundShifted(negative, number.significand, -number.exponent, mode);
    if (rounded.magnitude <= magnitude) {
      magnitude = static_cast<std::uint64_t>(rounded.magnitude);
      flags = rounded.inexact ? fflag::kInexact : 0;
    }
  }
  const std::uint64_t value = negative ? -magnitude : magnitude;
  return {.value = Is32Bit(type) ? SignExtend32(value) : value, .flags = flags};
}

FpResult FromInt(std::uint64_t value, IntType type, Rounding mode) {
  if (Is32Bit(type)) {
    value = IsSigned(type) ? SignExtend32(value) : value & UINT32_MAX;
  }
  const bool negative = IsSigned(type) && static_cast<std::int64_t>(value) < 0;
  return Round({.negative = negative, .significand = negative ? -value : value}, mode);
}

FpResult ToBf16(std::uint32_t a, Rounding mode) {
  FpResult result{.value = a};
  if (IsNan(a)) {
    result = PropagateNan({a});
  } else if (!IsInfinite(a)) {
    result = Round(Unpack(a), mode, kBf16Precision);
  }
  result.value = kBf16Box | (result.value >> 16);
  return result;
}

FpResult FromBf16(std::uint32_t a) {
  const std::uint32_t wide = (a & kBf16Box) == kBf16Box ? a << 16 : kCanonicalNan;
  return IsNan(wide) ? PropagateNan({wide}) : FpResult{.value = wide};
}

}  // namespace d1::golden::fp32

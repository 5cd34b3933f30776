#include "verif/tests/support/mpfr_reference.h"

#include <mpfr.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>

#include "verif/golden/fp32.h"
#include "verif/tests/support/fp_cases.h"

namespace d1::test {
namespace {

namespace fflag = golden::fflag;
using golden::FpIntResult;
using golden::IntType;
using golden::Rounding;

constexpr std::uint32_t kQuietNan = 0x7FC0'0000;

// An MPFR number of up to 128 bits that lives on the stack.
class Real {
 public:
  explicit Real(mpfr_prec_t precision) {
    mpfr_custom_init_set(&number_, MPFR_ZERO_KIND, 0, precision, limbs_.data());
  }
  explicit Real(float value) : Real(mpfr_prec_t{24}) {
    mpfr_set_flt(&number_, value, MPFR_RNDN);
    mpfr_setsign(&number_, &number_, std::signbit(value), MPFR_RNDN);  // NaNs have signs too.
  }
  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;
  Real(Real&&) = delete;
  Real& operator=(Real&&) = delete;
  ~Real() = default;

  mpfr_ptr operator*() { return &number_; }

 private:
  std::array<mp_limb_t, 128 / GMP_NUMB_BITS> limbs_{};
  __mpfr_struct number_{};
};

float AsFloat(std::uint32_t bits) { return std::bit_cast<float>(bits); }
std::uint32_t BitsOf(mpfr_srcptr x) {
  return std::bit_cast<std::uint32_t>(mpfr_get_flt(x, MPFR_RNDN));
}
bool IsNan(std::uint32_t bits) { return std::isnan(AsFloat(bits)); }
bool IsSignaling(std::uint32_t bits) { return IsNan(bits) && (bits & kQuietNan) != kQuietNan; }
std::uint8_t FlagIf(bool condition, std::uint8_t flag) { return condition ? flag : 0; }

// Rounds `x` to a multiple of 2^`exponent`, and says whether that changed it.
bool RoundToMultiple(mpfr_ptr result, mpfr_srcptr x, long exponent, Rounding mode) {
  constexpr std::array kModes{MPFR_RNDN, MPFR_RNDZ, MPFR_RNDD, MPFR_RNDU};
  mpfr_mul_2si(result, x, -exponent, MPFR_RNDN);
  const int change = mode == Rounding::kNearestAway
                         ? mpfr_round(result, result)
                         : mpfr_rint(result, result, kModes.at(static_cast<std::size_t>(mode)));
  mpfr_mul_2si(result, result, exponent, MPFR_RNDN);
  return change != 0;
}

constexpr mpfr_prec_t kWide = 100;

// Delivers a nonzero finite number in a format with FP32's exponents, as IEEE 754 clause 7 says.
// MPFR's exponent is that of a significand in [1/2, 1).
FpIntResult Deliver(mpfr_srcptr x, Rounding mode, long precision) {
  Real rounded(kWide);
  bool inexact = RoundToMultiple(*rounded, x, mpfr_get_exp(x) - precision, mode);
  if (mpfr_get_exp(*rounded) > 128) {
    const bool negative = mpfr_signbit(x) != 0;
    const bool finite =
        mode == Rounding::kToZero || mode == (negative ? Rounding::kUp : Rounding::kDown);
    const double largest = std::ldexp(1 - std::ldexp(1, static_cast<int>(-precision)), 128);
    const float size =
        finite ? static_cast<float>(largest) : std::numeric_limits<float>::infinity();
    return {.value = std::bit_cast<std::uint32_t>(negative ? -size : size),
            .flags = fflag::kOverflow | fflag::kInexact};
  }
  const bool tiny = mpfr_get_exp(*rounded) < -125;
  if (mpfr_get_exp(x) < -125) {
    inexact = RoundToMultiple(*rounded, x, -125 - precision, mode);
  }
  const std::uint8_t underflow = FlagIf(tiny, fflag::kUnderflow);
  return {.value = BitsOf(*rounded), .flags = FlagIf(inexact, fflag::kInexact | underflow)};
}

// Runs `operation(result, rounding)` with room to spare, then delivers its result.
template <typename Operation>
FpIntResult Arithmetic(std::initializer_list<std::uint32_t> operands, Rounding mode,
                       Operation operation, long precision = 24) {
  if (std::ranges::any_of(operands, IsNan)) {
    return {.value = kQuietNan,
            .flags = FlagIf(std::ranges::any_of(operands, IsSignaling), fflag::kInvalid)};
  }
  Real x(kWide);
  mpfr_clear_flags();
  const bool inexact = operation(*x, MPFR_RNDZ) != 0;
  if (mpfr_nan_p(*x) != 0) {
    return {.value = kQuietNan, .flags = fflag::kInvalid};
  }
  if (mpfr_regular_p(*x) == 0) {
    operation(*x, mode == Rounding::kDown ? MPFR_RNDD : MPFR_RNDN);  // Decides a zero's sign.
    return {.value = BitsOf(*x), .flags = FlagIf(mpfr_divby0_p() != 0, fflag::kDivideByZero)};
  }
  // Rounding to odd first makes the second rounding innocuous.
  if (inexact && mpfr_min_prec(*x) < kWide) {
    (mpfr_signbit(*x) != 0 ? mpfr_nextbelow : mpfr_nextabove)(*x);
  }
  return Deliver(*x, mode, precision);
}

FpIntResult Fused(const FpCase& c, bool negate_product, bool negate_addend) {
  Real a(negate_product ? -AsFloat(c.a) : AsFloat(c.a));
  Real b(AsFloat(c.b));
  Real addend(negate_addend ? -AsFloat(c.c) : AsFloat(c.c));
  FpIntResult result = Arithmetic({c.a, c.b, c.c}, c.mode, [&](mpfr_ptr x, mpfr_rnd_t rounding) {
    return mpfr_fma(x, *a, *b, *addend, rounding);
  });
  // RISC-V: an invalid product is reported even when the addend is a quiet NaN.
  Real product(kWide);
  mpfr_mul(*product, *a, *b, MPFR_RNDN);
  result.flags |= FlagIf(mpfr_nan_p(*product) != 0 && !IsNan(c.a) && !IsNan(c.b), fflag::kInvalid);
  return result;
}

FpIntResult ToInt(const FpCase& c) {
  struct Limits {
    long least;
    unsigned long most;
  };
  constexpr std::array<Limits, 4> kLimits{
      {{INT32_MIN, INT32_MAX}, {0, UINT32_MAX}, {INT64_MIN, INT64_MAX}, {0, UINT64_MAX}}};
  const auto [least, most] = kLimits.at(static_cast<std::size_t>(c.int_type));
  Real a(AsFloat(c.a));
  Real integer(kWide);
  const bool inexact = RoundToMultiple(*integer, *a, 0, c.mode);
  FpIntResult result{.flags = fflag::kInvalid};
  if (IsNan(c.a) || mpfr_cmp_ui(*integer, most) > 0) {
    result.value = most;
  } else if (mpfr_cmp_si(*integer, least) < 0) {
    result.value = static_cast<std::uint64_t>(least);
  } else {
    result.value = least < 0 ? static_cast<std::uint64_t>(mpfr_get_si(*integer, MPFR_RNDN))
                             : mpfr_get_ui(*integer, MPFR_RNDN);
    result.flags = FlagIf(inexact, fflag::kInexact);
  }
  if (c.int_type == IntType::kUint32 && result.value > INT32_MAX) {
    result.value |= 0xFFFF'FFFF'0000'0000;
  }
  return result;
}

FpIntResult FromInt(const FpCase& c) {
  return Arithmetic({}, c.mode, [&](mpfr_ptr x, mpfr_rnd_t rounding) {
    switch (c.int_type) {
      case IntType::kInt32:
        return mpfr_set_si(x, static_cast<std::int32_t>(c.int_operand), rounding);
      case IntType::kUint32:
        return mpfr_set_ui(x, static_cast<std::uint32_t>(c.int_operand), rounding);
      case IntType::kInt64:
        return mpfr_set_si(x, static_cast<std::int64_t>(c.int_operand), rounding);
      default:
        return mpfr_set_ui(x, c.int_operand, rounding);
    }
  });
}

FpIntResult ChangePrecision(std::uint32_t bits, Rounding mode, long precision) {
  Real a(AsFloat(bits));
  const auto copy = [&](mpfr_ptr x, mpfr_rnd_t rounding) { return mpfr_set(x, *a, rounding); };
  return Arithmetic({bits}, mode, copy, precision);
}

std::uint64_t Classify(std::uint32_t bits) {
  const bool negative = std::signbit(AsFloat(bits));
  switch (std::fpclassify(AsFloat(bits))) {
    case FP_INFINITE:
      return negative ? 0x001 : 0x080;
    case FP_NORMAL:
      return negative ? 0x002 : 0x040;
    case FP_SUBNORMAL:
      return negative ? 0x004 : 0x020;
    case FP_ZERO:
      return negative ? 0x008 : 0x010;
    default:
      return IsSignaling(bits) ? 0x100 : 0x200;
  }
}

}  // namespace

FpIntResult MpfrResult(const FpCase& fp_case) {
  const FpCase& c = fp_case;
  Real a(AsFloat(c.a));
  Real b(AsFloat(c.b));
  const std::uint8_t if_signaling = FlagIf(IsSignaling(c.a) || IsSignaling(c.b), fflag::kInvalid);
  const std::uint8_t if_unordered = FlagIf(mpfr_unordered_p(*a, *b) != 0, fflag::kInvalid);
  const auto binary = [&](auto function) {
    return Arithmetic({c.a, c.b}, c.mode, [&](mpfr_ptr x, mpfr_rnd_t rounding) {
      return function(x, *a, *b, rounding);
    });
  };
  const auto select = [&](auto function) {
    Real x(kWide);
    function(*x, *a, *b, MPFR_RNDN);
    return FpIntResult{.value = mpfr_nan_p(*x) != 0 ? kQuietNan : BitsOf(*x),
                       .flags = if_signaling};
  };
  const auto with_sign = [&](bool negative) {
    const float value = std::copysign(AsFloat(c.a), negative ? -1.0F : 1.0F);
    return FpIntResult{.value = std::bit_cast<std::uint32_t>(value)};
  };
  switch (c.op) {
    case FpOp::kAdd:
      return binary(mpfr_add);
    case FpOp::kSub:
      return binary(mpfr_sub);
    case FpOp::kMul:
      return binary(mpfr_mul);
    case FpOp::kDiv:
      return binary(mpfr_div);
    case FpOp::kMulAdd:
      return Fused(c, false, false);
    case FpOp::kMulSub:
      return Fused(c, false, true);
    case FpOp::kNegMulSub:
      return Fused(c, true, false);
    case FpOp::kNegMulAdd:
      return Fused(c, true, true);
    case FpOp::kSqrt:
      return Arithmetic({c.a}, c.mode, [&](mpfr_ptr x, mpfr_rnd_t rounding) {
        return mpfr_sqrt(x, *a, rounding);
      });
    case FpOp::kSignCopy:
      return with_sign(mpfr_signbit(*b) != 0);
    case FpOp::kSignNegate:
      return with_sign(mpfr_signbit(*b) == 0);
    case FpOp::kSignXor:
      return with_sign(mpfr_signbit(*a) != mpfr_signbit(*b));
    case FpOp::kMin:
      return select(mpfr_min);
    case FpOp::kMax:
      return select(mpfr_max);
    case FpOp::kEqual:
      return {.value = mpfr_equal_p(*a, *b) != 0 ? 1U : 0U, .flags = if_signaling};
    case FpOp::kLess:
      return {.value = mpfr_less_p(*a, *b) != 0 ? 1U : 0U, .flags = if_unordered};
    case FpOp::kLessEqual:
      return {.value = mpfr_lessequal_p(*a, *b) != 0 ? 1U : 0U, .flags = if_unordered};
    case FpOp::kClassify:
      return {.value = Classify(c.a)};
    case FpOp::kToInt:
      return ToInt(c);
    case FpOp::kFromInt:
      return FromInt(c);
    case FpOp::kToBf16: {
      const FpIntResult result = ChangePrecision(c.a, c.mode, 8);
      return {.value = 0xFFFF'0000 | (result.value >> 16), .flags = result.flags};
    }
    case FpOp::kFromBf16:
      return ChangePrecision(c.a >> 16 == 0xFFFF ? c.a << 16 : kQuietNan, c.mode, 24);
  }
  return {};
}

}  // namespace d1::test

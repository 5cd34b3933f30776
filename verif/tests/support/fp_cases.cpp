#include "verif/tests/support/fp_cases.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include "verif/golden/fp32.h"

namespace d1::test {
namespace {

namespace fp32 = golden::fp32;
using Random = std::mt19937_64;

std::uint32_t Below(Random& random, std::uint32_t limit) {
  return static_cast<std::uint32_t>(random() % limit);
}

std::uint32_t RandomSign(Random& random) { return Below(random, 2) << 31; }

// `value`, or one of its two neighbours on either side.
template <typename Bits>
Bits Nudged(Random& random, Bits value) {
  return value + Below(random, 5) - 2;
}

// `width` bits: uniform, a run of ones, or a few ones; or the complement of one of those.
std::uint64_t CornerBits(Random& random, unsigned width) {
  const auto one_bit = [&] { return std::uint64_t{1} << Below(random, width); };
  std::uint64_t bits = 0;
  switch (Below(random, 6)) {
    case 0:
      break;
    case 1:
      bits = one_bit() - 1;
      bits ^= one_bit() - 1;
      break;
    case 2:
      bits = one_bit();
      bits |= one_bit();
      break;
    case 3:  // Few significant bits, which make exact results and ties.
      bits = random();
      bits &= -one_bit();
      break;
    default:
      bits = random();
  }
  return (Below(random, 3) == 0 ? ~bits : bits) & (UINT64_MAX >> (64 - width));
}

std::uint32_t WithExponent(Random& random, std::uint32_t field) {
  const std::uint32_t sign = RandomSign(random);
  return sign | ((field & 0xFF) << 23) | static_cast<std::uint32_t>(CornerBits(random, 23));
}

// Where rounding changes character: near the least subnormal, the least normal and the largest.
double EdgeResult(Random& random) {
  constexpr std::array kEdges{0x1p-150, 0x1p-149,        0x1.8p-149,      0x1.fffffcp-127,
                              0x1p-126, 0x1.ffffffp-127, 0x1.fffffep-127, 0x1.fffffep127,
                              0x1p128,  0x1.ffffffp127};
  return kEdges.at(Below(random, kEdges.size()));
}

// The host's arithmetic only steers operands; no expected value depends on it.
double ToDouble(std::uint32_t bits) { return std::bit_cast<float>(bits); }

std::uint32_t Near(Random& random, double value) {
  return Nudged(random, std::bit_cast<std::uint32_t>(static_cast<float>(value)));
}

// An addend that cancels `other`, overlaps its last bits, or brings the sum to an edge.
std::uint32_t RelatedAddend(Random& random, double other) {
  const std::uint32_t near = Near(random, other);
  switch (Below(random, 3)) {
    case 0:
      return near ^ RandomSign(random);
    case 1:
      return WithExponent(random, (near >> 23) + Below(random, 81) - 52);
    default: {
      const std::uint32_t addend = Near(random, EdgeResult(random) - other);
      return addend ^ RandomSign(random);
    }
  }
}

void RelateOperands(FpCase& c, Random& random) {
  switch (c.op) {
    case FpOp::kMul:
      c.b = Near(random, EdgeResult(random) / ToDouble(c.a));
      break;
    case FpOp::kMulAdd:
    case FpOp::kMulSub:
    case FpOp::kNegMulSub:
    case FpOp::kNegMulAdd:
      if (Below(random, 3) == 0) {
        c.b = Near(random, EdgeResult(random) / ToDouble(c.a));
      }
      c.c = RelatedAddend(random, ToDouble(c.a) * ToDouble(c.b));
      break;
    case FpOp::kDiv: {
      const double quotient = Below(random, 2) == 0 ? EdgeResult(random) : ToDouble(c.c);
      c.a = Near(random, quotient * ToDouble(c.b));
      break;
    }
    case FpOp::kSqrt:
      c.a = Near(random, ToDouble(c.b) * ToDouble(c.b));
      break;
    case FpOp::kToInt: {
      constexpr std::array kLimits{0.5, 1.0, 1.5, 0x1p23, 0x1p31, 0x1p32, 0x1p63, 0x1p64};
      const std::uint32_t at_limit = Near(random, kLimits.at(Below(random, kLimits.size())));
      const std::uint32_t in_range = WithExponent(random, 124 + Below(random, 70));
      c.a = Below(random, 2) == 0 ? at_limit | RandomSign(random) : in_range;
      break;
    }
    case FpOp::kFromInt:
      c.int_operand = Nudged(random, c.int_operand >> Below(random, 64));
      c.int_operand = Below(random, 2) == 0 ? c.int_operand : -c.int_operand;
      break;
    case FpOp::kToBf16:
      c.a = Nudged(random, c.a & 0xFFFF'C000);
      break;
    case FpOp::kFromBf16:
      c.a = 0xFFFF'0000 | (c.a >> 16);
      break;
    default:
      c.b = RelatedAddend(random, ToDouble(c.a));
  }
}

}  // namespace

std::string_view FpOpName(FpOp op) {
  constexpr std::array<std::string_view, kFpOpCount> kNames{
      "Add",       "Sub",      "Mul",        "MulAdd",  "MulSub", "NegMulSub", "NegMulAdd", "Div",
      "Sqrt",      "SignCopy", "SignNegate", "SignXor", "Min",    "Max",       "Equal",     "Less",
      "LessEqual", "Classify", "ToInt",      "FromInt", "ToBf16", "FromBf16"};
  return kNames.at(static_cast<std::size_t>(op));
}

std::string Describe(const FpCase& fp_case) {
  return fmt::format("{} a={:#010x} b={:#010x} c={:#010x} int={:#x} int_type={} rounding={}",
                     FpOpName(fp_case.op), fp_case.a, fp_case.b, fp_case.c, fp_case.int_operand,
                     static_cast<int>(fp_case.int_type), static_cast<int>(fp_case.mode));
}

std::uint32_t CornerFp32(Random& random) {
  constexpr std::array<std::uint32_t, 10> kSpecial{
      0,           0,           1,           0x007F'FFFF, 0x0080'0000,
      0x3F80'0000, 0x7F7F'FFFF, 0x7F80'0000, 0x7F80'0001, 0x7FC0'0000};
  switch (Below(random, 8)) {
    case 0: {
      const std::uint32_t sign = RandomSign(random);
      return sign | kSpecial.at(Below(random, kSpecial.size()));
    }
    case 1:
      return WithExponent(random, 0);
    case 2:  // Wraps round to both ends of the range.
      return WithExponent(random, Nudged(random, 0U));
    case 3:
    case 4:
      return WithExponent(random, 100 + Below(random, 55));
    default:
      return WithExponent(random, Below(random, 256));
  }
}

FpCase RandomFpCase(FpOp op, Random& random) {
  FpCase fp_case{.op = op,
                 .mode = static_cast<golden::Rounding>(Below(random, 5)),
                 .int_type = static_cast<golden::IntType>(Below(random, 4)),
                 .a = CornerFp32(random),
                 .b = CornerFp32(random),
                 .c = CornerFp32(random),
                 .int_operand = CornerBits(random, 64)};
  if (Below(random, 2) == 0) {
    RelateOperands(fp_case, random);
  }
  return fp_case;
}

golden::FpIntResult GoldenResult(const FpCase& fp_case) {
  const auto& [op, mode, int_type, a, b, c, int_operand] = fp_case;
  const auto extend = [](golden::FpResult result) {
    return golden::FpIntResult{.value = result.value, .flags = result.flags};
  };
  switch (op) {
    case FpOp::kAdd:
      return extend(fp32::Add(a, b, mode));
    case FpOp::kSub:
      return extend(fp32::Sub(a, b, mode));
    case FpOp::kMul:
      return extend(fp32::Mul(a, b, mode));
    case FpOp::kMulAdd:
      return extend(fp32::MulAdd(a, b, c, mode));
    case FpOp::kMulSub:
      return extend(fp32::MulSub(a, b, c, mode));
    case FpOp::kNegMulSub:
      return extend(fp32::NegMulSub(a, b, c, mode));
    case FpOp::kNegMulAdd:
      return extend(fp32::NegMulAdd(a, b, c, mode));
    case FpOp::kDiv:
      return extend(fp32::Div(a, b, mode));
    case FpOp::kSqrt:
      return extend(fp32::Sqrt(a, mode));
    case FpOp::kSignCopy:
      return {.value = fp32::SignCopy(a, b)};
    case FpOp::kSignNegate:
      return {.value = fp32::SignNegate(a, b)};
    case FpOp::kSignXor:
      return {.value = fp32::SignXor(a, b)};
    case FpOp::kMin:
      return extend(fp32::Min(a, b));
    case FpOp::kMax:
      return extend(fp32::Max(a, b));
    case FpOp::kEqual:
      return extend(fp32::Equal(a, b));
    case FpOp::kLess:
      return extend(fp32::Less(a, b));
    case FpOp::kLessEqual:
      return extend(fp32::LessEqual(a, b));
    case FpOp::kClassify:
      return {.value = fp32::Classify(a)};
    case FpOp::kToInt:
      return fp32::ToInt(a, int_type, mode);
    case FpOp::kFromInt:
      return extend(fp32::FromInt(int_operand, int_type, mode));
    case FpOp::kToBf16:
      return extend(fp32::ToBf16(a, mode));
    case FpOp::kFromBf16:
      return extend(fp32::FromBf16(a));
  }
  return {};
}

}  // namespace d1::test

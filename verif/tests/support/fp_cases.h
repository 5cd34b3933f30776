// FP32 operations with operands weighted to the corners, and the golden model's answer to each.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include "verif/golden/fp32.h"

namespace d1::test {

// Numbered as fp_pkg::fp_op_e.
enum class FpOp : std::uint8_t {
  kAdd,
  kSub,
  kMul,
  kMulAdd,
  kMulSub,
  kNegMulSub,
  kNegMulAdd,
  kDiv,
  kSqrt,
  kSignCopy,
  kSignNegate,
  kSignXor,
  kMin,
  kMax,
  kEqual,
  kLess,
  kLessEqual,
  kClassify,
  kToInt,
  kFromInt,
  kToBf16,
  kFromBf16,
};
inline constexpr int kFpOpCount = static_cast<int>(FpOp::kFromBf16) + 1;

std::string_view FpOpName(FpOp op);

struct FpCase {
  FpOp op = FpOp::kAdd;
  golden::Rounding mode = golden::Rounding::kNearestEven;
  golden::IntType int_type = golden::IntType::kInt32;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
  std::uint64_t int_operand = 0;
};

std::string Describe(const FpCase& fp_case);

// Favours special values, the ends of the exponent range and long runs of equal fraction bits.
std::uint32_t CornerFp32(std::mt19937_64& random);

// Half of the cases relate their operands so that the result cancels, ties, or lands at an edge of
// the normal or integer range. Fields that `op` ignores are random too.
FpCase RandomFpCase(FpOp op, std::mt19937_64& random);

// An FP32 result is zero-extended.
golden::FpIntResult GoldenResult(const FpCase& fp_case);

}  // namespace d1::test

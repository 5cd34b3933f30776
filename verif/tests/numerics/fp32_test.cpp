#include "verif/golden/fp32.h"

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <random>
#include <string>

#include "verif/tests/support/environment.h"
#include "verif/tests/support/fp_cases.h"
#include "verif/tests/support/mpfr_reference.h"

namespace d1::test {
namespace {

namespace fflag = golden::fflag;
namespace fp32 = golden::fp32;
using golden::FpIntResult;
using golden::FpResult;
using golden::IntType;
using golden::Rounding;

testing::AssertionResult AgreesWithMpfr(const FpCase& fp_case) {
  const FpIntResult expected = MpfrResult(fp_case);
  const FpIntResult actual = GoldenResult(fp_case);
  if (actual == expected) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << (testing::Message() << Describe(fp_case) << std::hex << ": MPFR gives "
                                << expected.value << " with flags " << +expected.flags
                                << ", the model " << actual.value << " with " << +actual.flags);
}

TEST(GoldenFp32, MatchesMpfrOnCornerWeightedCases) {
  constexpr int kCasesPerOp = 200'000;
  std::mt19937_64 random(Seed());
  for (int op = 0; op < kFpOpCount; ++op) {
    for (int i = 0; i < kCasesPerOp; ++i) {
      ASSERT_TRUE(AgreesWithMpfr(RandomFpCase(static_cast<FpOp>(op), random)));
    }
  }
}

TEST(GoldenFp32, MatchesMpfrOnEveryCombinationOfSpecialValues) {
  constexpr std::array<std::uint32_t, 8> kMagnitudes{
      0, 1, 0x0080'0000, 0x3F80'0000, 0x7F7F'FFFF, 0x7F80'0000, 0x7F80'0001, 0x7FC0'0000};
  const auto special = [&](unsigned index) {
    return kMagnitudes.at(index % 8) | (index / 8 << 31);
  };
  for (int op = 0; op < kFpOpCount; ++op) {
    for (unsigned i = 0; i < 5 * 16 * 16 * 16; ++i) {
      ASSERT_TRUE(AgreesWithMpfr({.op = static_cast<FpOp>(op),
                                  .mode = static_cast<Rounding>(i >> 12),
                                  .int_type = static_cast<IntType>(i % 4),
                                  .a = special((i >> 8) % 16),
                                  .b = special((i >> 4) % 16),
                                  .c = special(i % 16)}));
    }
  }
}

// The comparison above is worth only as much as the corners that its cases reach.
TEST(GoldenFp32, CasesReachBothSidesOfTheUnderflowEdge) {
  std::mt19937_64 random(Seed());
  for (const FpOp op : {FpOp::kMul, FpOp::kMulAdd, FpOp::kToBf16}) {
    const std::uint64_t least_normal = op == FpOp::kToBf16 ? 0xFFFF'0080 : 0x0080'0000;
    int tiny = 0;
    int not_tiny = 0;
    for (int i = 0; i < 100'000; ++i) {
      const FpIntResult result = GoldenResult(RandomFpCase(op, random));
      if (result.value == least_normal && result.flags != 0) {
        ++((result.flags & fflag::kUnderflow) != 0 ? tiny : not_tiny);
      }
    }
    EXPECT_GE(tiny, 10) << FpOpName(op);
    EXPECT_GE(not_tiny, 10) << FpOpName(op);
  }
}

TEST(GoldenFp32, DetectsTininessAfterRounding) {
  // 2^-126 * (1 - 2^-24) fits 24 bits, so it is tiny; 2^-126 * (1 - 2^-46) rounds out of that.
  EXPECT_EQ(fp32::Mul(0x0080'0000, 0x3F7F'FFFF, Rounding::kNearestEven),
            (FpResult{0x0080'0000, fflag::kUnderflow | fflag::kInexact}));
  EXPECT_EQ(fp32::Mul(0x007F'FFFF, 0x3F80'0001, Rounding::kNearestEven),
            (FpResult{0x0080'0000, fflag::kInexact}));
}

TEST(GoldenFp32, JudgesTheIntegerRangeAfterRounding) {
  constexpr std::uint32_t kMinusHalf = 0xBF00'0000;
  EXPECT_EQ(fp32::ToInt(kMinusHalf, IntType::kUint32, Rounding::kNearestEven),
            (FpIntResult{0, fflag::kInexact}));
  EXPECT_EQ(fp32::ToInt(kMinusHalf, IntType::kUint32, Rounding::kNearestAway),
            (FpIntResult{0, fflag::kInvalid}));
  EXPECT_EQ(fp32::ToInt(0xDF00'0000, IntType::kInt64, Rounding::kToZero),
            (FpIntResult{0x8000'0000'0000'0000, 0}));
  EXPECT_EQ(fp32::ToInt(0xFFC0'0000, IntType::kInt32, Rounding::kToZero),
            (FpIntResult{0x7FFF'FFFF, fflag::kInvalid}));
}

}  // namespace
}  // namespace d1::test

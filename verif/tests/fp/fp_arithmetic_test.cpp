// The FP32 unit's values and flags against MPFR. FpUnitBench holds them to the golden model too.
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cstdint>
#include <stdexcept>

#include "verif/tests/fp/fp_unit_bench.h"
#include "verif/tests/support/mpfr_reference.h"

namespace d1::test {
namespace {

using golden::IntType;
using golden::Rounding;
namespace fflag = golden::fflag;

constexpr std::uint32_t kSign = golden::fp32::kSignBit;
constexpr std::uint32_t kLeastNormal = 0x0080'0000;
constexpr std::uint32_t kOne = 0x3F80'0000;
constexpr std::array kModes = {Rounding::kNearestEven, Rounding::kToZero, Rounding::kDown,
                               Rounding::kUp, Rounding::kNearestAway};

class FpArithmetic : public testing::Test {
 protected:
  FpArithmetic() {
    bench.OnCompletion([this](const FpCompletion& done) {
      if (MpfrResult(done.request.fp) != golden::FpIntResult{done.value, done.fflags}) {
        throw std::runtime_error("MPFR disagrees on " + Describe(done.request.fp));
      }
      for (std::size_t bit = 0; bit < raised_.size(); ++bit) {
        raised_[bit] += (done.fflags >> bit) & 1;
      }
    });
  }

  void IssueInEveryMode(FpCase fp_case) {
    for (const Rounding mode : kModes) {
      fp_case.mode = mode;
      bench.Issue({fp_case});
    }
  }

  void ExpectResult(const FpCase& fp_case, std::uint64_t value, unsigned flags) {
    const FpCompletion done = bench.Execute({fp_case});
    EXPECT_EQ(done.value, value) << Describe(fp_case);
    EXPECT_EQ(done.fflags, flags) << Describe(fp_case);
  }

  [[nodiscard]] int Raised(std::uint8_t flag) const { return raised_[std::countr_zero(flag)]; }

  FpUnitBench bench;

 private:
  std::array<int, 5> raised_{};
};

// Each operation has its own random mode, so one taken from a neighbour in the pipeline shows.
TEST_F(FpArithmetic, MillionsOfCornerCasesBackToBack) {
  constexpr int kCount = 3'000'000;
  auto& random = bench.random();
  while (bench.completed() < kCount) {
    // Half of the draws go to the multiply-add family, which comes first.
    auto op = static_cast<FpOp>(random() % (random() % 2 == 0 ? 7 : kFpOpCount));
    if (bench.divider_idle()) op = random() % 3 == 0 ? FpOp::kSqrt : FpOp::kDiv;
    bench.Offer({RandomFpCase(op, random)});
  }
  bench.Drain();
  for (const std::uint8_t flag : {fflag::kInexact, fflag::kUnderflow, fflag::kOverflow,
                                  fflag::kDivideByZero, fflag::kInvalid}) {
    EXPECT_GT(Raised(flag), 1000) << "flag " << int{flag};
  }
}

TEST_F(FpArithmetic, EveryOperationOnEveryChoiceOfSpecialOperands) {
  constexpr std::array<std::uint32_t, 9> kMagnitudes = {
      0,           1,           kLeastNormal - 1, kLeastNormal, kOne,
      0x7F7F'FFFF, 0x7F80'0000, 0x7F80'0001,      0x7FC0'0001};
  constexpr std::size_t kChoices = 2 * kMagnitudes.size();
  const auto value = [&](std::size_t i) { return kMagnitudes[i / 2] | (i % 2 == 0 ? 0 : kSign); };
  for (int number = 0; number < kFpOpCount; ++number) {
    const auto op = static_cast<FpOp>(number);
    const bool has_addend = op >= FpOp::kMulAdd && op <= FpOp::kNegMulAdd;
    for (std::size_t i = 0; i < kChoices * kChoices * (has_addend ? kChoices : 1); ++i) {
      IssueInEveryMode({.op = op,
                        .a = value(i % kChoices),
                        .b = value(i / kChoices % kChoices),
                        .c = value(i / kChoices / kChoices)});
    }
  }
  bench.Drain();
  EXPECT_GT(Raised(fflag::kInvalid), 0);
}

// Each exact result is a little under 2^-126, and each rounds to it. Only one that would stay under
// it with 24 bits and an unlimited exponent underflows.
TEST_F(FpArithmetic, TininessIsJudgedAfterRounding) {
  constexpr unsigned kUnderflows = fflag::kUnderflow | fflag::kInexact;
  constexpr std::uint32_t kLargestSubnormal = kLeastNormal - 1;
  ExpectResult({.op = FpOp::kMul, .a = kLeastNormal, .b = kOne - 1}, kLeastNormal, kUnderflows);
  ExpectResult({.op = FpOp::kMul, .a = kLargestSubnormal, .b = kOne + 1}, kLeastNormal,
               fflag::kInexact);
  ExpectResult({.op = FpOp::kDiv, .a = 0x00FF'FFFF, .b = 0x4000'0000}, kLeastNormal, kUnderflows);
  ExpectResult({.op = FpOp::kNegMulSub, .a = 1, .b = 1, .c = kLeastNormal}, kLeastNormal,
               fflag::kInexact);
  ExpectResult({.op = FpOp::kToBf16, .a = 0x007F'8000}, 0xFFFF'0080, kUnderflows);
  ExpectResult({.op = FpOp::kToBf16, .a = 0x007F'C000}, 0xFFFF'0080, fflag::kInexact);
}

TEST_F(FpArithmetic, ResultsAroundTheLeastNormalNumber) {
  constexpr std::uint32_t kEighth = 0x3E00'0000;
  for (const std::uint32_t sign : {0U, kSign}) {
    for (int i = -12; i <= 12; ++i) {
      const std::uint32_t near_least = (kLeastNormal + i) | sign;
      IssueInEveryMode({.op = FpOp::kToBf16, .a = (kLeastNormal + (i * 0x1000)) | sign});
      for (int j = -12; j <= 12; ++j) {
        IssueInEveryMode({.op = FpOp::kMul, .a = near_least, .b = kOne + j});
        IssueInEveryMode({.op = FpOp::kDiv, .a = near_least, .b = kOne + j});
        // Adds j eighths of the last place.
        const std::uint32_t eighths = j < 0 ? kSign | -j : j;
        IssueInEveryMode({.op = FpOp::kMulAdd, .a = eighths, .b = kEighth, .c = near_least});
      }
    }
  }
  bench.Drain();
  EXPECT_GT(Raised(fflag::kUnderflow), 0);
}

TEST_F(FpArithmetic, IntegerLimits) {
  const auto to_int = [](float value, IntType type, Rounding mode = Rounding::kNearestEven) {
    return FpCase{FpOp::kToInt, mode, type, std::bit_cast<std::uint32_t>(value)};
  };
  constexpr std::uint64_t kAllOnes = ~std::uint64_t{0};
  ExpectResult(to_int(0x1p31F, IntType::kInt32), 0x7FFF'FFFF, fflag::kInvalid);
  ExpectResult(to_int(-0x1p31F, IntType::kInt32), kAllOnes << 31, 0);
  ExpectResult(to_int(0x1p31F, IntType::kUint32), kAllOnes << 31, 0);
  ExpectResult(to_int(0x1p32F, IntType::kUint32), kAllOnes, fflag::kInvalid);
  ExpectResult(to_int(0x1p63F, IntType::kInt64), kAllOnes >> 1, fflag::kInvalid);
  ExpectResult(to_int(-0x1p63F, IntType::kInt64), kAllOnes << 63, 0);
  ExpectResult(to_int(0x1p64F, IntType::kUint64), kAllOnes, fflag::kInvalid);
  ExpectResult(to_int(-0.5F, IntType::kUint64), 0, fflag::kInexact);
  ExpectResult(to_int(-0.5F, IntType::kUint64, Rounding::kNearestAway), 0, fflag::kInvalid);
}

TEST_F(FpArithmetic, IntegerConversionsAroundEveryPowerOfTwo) {
  for (const IntType type :
       {IntType::kInt32, IntType::kUint32, IntType::kInt64, IntType::kUint64}) {
    for (int offset = -3; offset <= 3; ++offset) {
      for (std::uint32_t top = 0; top < 1024; ++top) {
        IssueInEveryMode({.op = FpOp::kToInt, .int_type = type, .a = (top << 22) + offset});
      }
      for (int power = 0; power < 64; ++power) {
        const std::uint64_t base = std::uint64_t{1} << power;
        const std::uint64_t tie = base + (base >> 24);
        for (const std::uint64_t centre : {base, -base, tie, -tie}) {
          IssueInEveryMode(
              {.op = FpOp::kFromInt, .int_type = type, .int_operand = centre + offset});
        }
      }
    }
  }
  bench.Drain();
  EXPECT_GT(Raised(fflag::kInvalid), 0);
}

}  // namespace
}  // namespace d1::test

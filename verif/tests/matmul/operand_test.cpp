#include "sim/matmul/operand.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <optional>
#include <vector>

#include "sim/npy/npy.h"
#include "verif/golden/formats.h"

namespace d1::test {
namespace {

using golden::Format;
using testing::ElementsAre;

sim::RoundedOperand Round(const std::vector<double>& values, Format format,
                          std::optional<unsigned> bias = std::nullopt) {
  return sim::RoundOperand(sim::MakeNpyArray(sim::DType::kFloat64, {values.size()}, values), format,
                           bias);
}

TEST(MatmulOperand, TakesTheLargestBiasThatHoldsTheBiggestFiniteValue) {
  EXPECT_EQ(Round({1, -480}, Format::kCf8143).bias, 7U);
  EXPECT_EQ(Round({480 + 0x1p-40}, Format::kCf8143).bias, 6U);
  EXPECT_EQ(Round({INFINITY, NAN, 1.75}, Format::kCf8152).bias, 31U);
  EXPECT_EQ(Round({1e300}, Format::kCf8152).bias, 0U);
  EXPECT_EQ(Round({0, 1e-30}, Format::kCf8143).bias, 63U);
  EXPECT_EQ(Round({}, Format::kCf8143).bias, 63U);
  EXPECT_EQ(Round({1}, Format::kCf8143, 0).bias, 0U);
}

TEST(MatmulOperand, RoundsFloat64Once) {
  EXPECT_THAT(Round({1.0625, 1.0625 + 0x1p-50, 1.1875 - 0x1p-50}, Format::kCf8143, 7).codes,
              ElementsAre(0x38, 0x39, 0x39));
  EXPECT_THAT(Round({0x1.01p0 + 0x1p-50}, Format::kBf16).codes, ElementsAre(0x81, 0x3F));
}

TEST(MatmulOperand, CountsWhatSaturatesOrBecomesZero) {
  const std::vector<double> values{0,        -0.0, 1,    481,   -1000, 1e300,
                                   INFINITY, NAN,  1e-4, 1e-39, 1e-300};
  const sim::RoundedOperand cfloat = Round(values, Format::kCf8143, 7);
  EXPECT_EQ(cfloat.saturated, 4U);
  EXPECT_EQ(cfloat.saturated_nans, 1U);
  EXPECT_EQ(cfloat.zeroed, 3U);
  const sim::RoundedOperand bf16 = Round(values, Format::kBf16);
  EXPECT_EQ(bf16.saturated, 1U);
  EXPECT_EQ(bf16.saturated_nans, 0U);
  EXPECT_EQ(bf16.zeroed, 2U) << "the MXU flushes a subnormal BF16";
}

}  // namespace
}  // namespace d1::test

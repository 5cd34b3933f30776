#include "verif/golden/matrix_product.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <string_view>
#include <vector>

#include "verif/golden/formats.h"
#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

using golden::Format;
using golden::MatrixProduct;
using golden::MatrixShape;
using Codes = std::vector<std::uint16_t>;
using Random = std::mt19937_64;

float ValueOf(std::uint16_t code) { return std::bit_cast<float>(std::uint32_t{code} << 16); }
std::uint32_t BitsOf(float value) { return std::bit_cast<std::uint32_t>(value); }

struct Distribution {
  std::string_view name;
  double (*draw)(Random&);
};

double Normal(Random& random) { return std::normal_distribution()(random); }
double Uniform(Random& random) { return std::uniform_real_distribution()(random); }
double LogNormal(Random& random) { return std::exp(2 * Normal(random)); }

constexpr std::array<Distribution, 7> kDistributions{{
    {"normal", Normal},
    {"uniform in [0, 1)", Uniform},
    {"uniform in [1, 2)", [](Random& random) { return 1 + Uniform(random); }},
    {"ReLU of normal", [](Random& random) { return std::max(Normal(random), 0.0); }},
    {"log-normal", LogNormal},
    {"signed log-normal",
     [](Random& random) { return (random() % 2 == 0 ? 1 : -1) * LogNormal(random); }},
    {"normal with outliers",
     [](Random& random) { return (random() % 64 == 0 ? 100 : 1) * Normal(random); }},
}};

// Values that `format` holds, as BF16 codes.
Codes Draw(std::size_t count, const Distribution& distribution, Format format, Random& random) {
  constexpr unsigned kBias = 7;
  Codes codes(count);
  for (std::uint16_t& code : codes) {
    const std::uint32_t drawn = BitsOf(static_cast<float>(distribution.draw(random)));
    const std::uint32_t narrow = golden::Narrow(drawn, {.format = format, .bias = kBias}).value;
    code = golden::Widen(narrow, format, kBias).value >> 16;
  }
  return codes;
}

struct SquaredErrors {
  double product = 0;
  double sequential = 0;
};

// Products of BF16 numbers are exact in FP32, and the 64-bit significand of a long double leaves
// their sum 2^40 times as accurate as either contender.
void AddErrors(const MatrixShape& shape, const Codes& a, const Codes& b, SquaredErrors& errors) {
  const std::vector<std::uint32_t> c = MatrixProduct(shape, a, b);
  for (std::size_t at = 0; at < c.size(); ++at) {
    long double exact = 0;
    float sequential = 0;
    for (std::size_t k = 0; k < shape.k; ++k) {
      const float term =
          ValueOf(a[(at / shape.n * shape.k) + k]) * ValueOf(b[(k * shape.n) + (at % shape.n)]);
      exact += term;
      sequential += term;
    }
    errors.product += std::pow(static_cast<double>(std::bit_cast<float>(c[at]) - exact), 2);
    errors.sequential += std::pow(static_cast<double>(sequential - exact), 2);
  }
}

TEST(MatrixProduct, RmsErrorIsWithinOneAndAHalfOfSequentialFp32) {
  Random random(Seed());
  double worst = 0;
  for (const Format format : {Format::kBf16, Format::kCf8143, Format::kCf8152}) {
    for (const Distribution& distribution : kDistributions) {
      for (const std::size_t k : {1, 2, 3, 4, 5, 8, 16, 32, 64, 256, 257, 1024, 8192}) {
        // Short sums are seldom inexact, so they need more samples.
        const std::size_t side = k <= 64 ? 128 : (k <= 1024 ? 32 : 12);
        const Codes a = Draw(side * k, distribution, format, random);
        const Codes b = Draw(k * side, distribution, format, random);
        SquaredErrors errors;
        AddErrors({.m = side, .n = side, .k = k}, a, b, errors);
        EXPECT_LE(std::sqrt(errors.product), 1.5 * std::sqrt(errors.sequential))
            << distribution.name << ", format " << static_cast<int>(format) << ", K = " << k;
        if (errors.sequential > 0) {
          worst = std::max(worst, std::sqrt(errors.product / errors.sequential));
        }
      }
    }
  }
  fmt::print("The worst ratio is {:.2f}\n", worst);
}

TEST(MatrixProduct, SplittingKAtMultiplesOf256KeepsTheBits) {
  Random random(Seed());
  constexpr std::size_t kColumns = 64;
  constexpr std::size_t kDepth = 1001;
  const Codes a = Draw(kDepth, kDistributions[0], Format::kBf16, random);
  const Codes b = Draw(kDepth * kColumns, kDistributions[0], Format::kBf16, random);
  const auto split_at = [&](std::size_t cut) {
    const auto head = MatrixProduct({1, kColumns, cut}, a, b);
    return MatrixProduct({1, kColumns, kDepth - cut}, std::span(a).subspan(cut),
                         std::span(b).subspan(cut * kColumns), head);
  };
  const auto whole = MatrixProduct({1, kColumns, kDepth}, a, b);
  for (const std::size_t cut : {0, 256, 512, 768, 1001}) {
    EXPECT_EQ(split_at(cut), whole) << "cut at " << cut;
  }
  EXPECT_NE(split_at(128), whole) << "these data would hide a misplaced rounding";
}

TEST(MatrixProduct, SmallIntegersAreExactInEveryShape) {
  Random random(Seed());
  const Distribution integers{"integers", [](Random& r) { return std::round(20 * Normal(r)); }};
  for (std::size_t i = 0; i < 4 * 4 * 10; ++i) {
    const MatrixShape shape{.m = i % 4, .n = i / 4 % 4, .k = i / 16};
    const Codes a = Draw(shape.m * shape.k, integers, Format::kBf16, random);
    const Codes b = Draw(shape.k * shape.n, integers, Format::kBf16, random);
    SquaredErrors errors;
    AddErrors(shape, a, b, errors);
    EXPECT_EQ(errors.product, 0) << shape.m << " x " << shape.k << " x " << shape.n;
  }
}

// The dot product of values that BF16 holds.
std::uint32_t Dot(const std::vector<float>& a, const std::vector<float>& b, float start = 0) {
  const auto codes = [](const std::vector<float>& values) {
    Codes result;
    for (const float value : values) {
      result.push_back(BitsOf(value) >> 16);
    }
    return result;
  };
  return MatrixProduct({1, 1, a.size()}, codes(a), codes(b), std::array{BitsOf(start)}).at(0);
}

TEST(MatrixProduct, InfinitiesAndNansPropagate) {
  constexpr std::uint32_t kNan = 0x7FC0'0000;
  EXPECT_EQ(Dot({INFINITY, 1}, {-2, 1}), BitsOf(-INFINITY));
  EXPECT_EQ(Dot({INFINITY, INFINITY}, {1, -1}), kNan);
  EXPECT_EQ(Dot({INFINITY}, {0}), kNan);
  EXPECT_EQ(Dot({0x1p-130F}, {INFINITY}), kNan);
  EXPECT_EQ(Dot({-NAN}, {0}), kNan);
  EXPECT_EQ(Dot({INFINITY}, {1}, -INFINITY), kNan);
  EXPECT_EQ(Dot({}, {}, -NAN), kNan);
}

TEST(MatrixProduct, OnlyTheEndOfABlockOverflowsOrFlushes) {
  EXPECT_EQ(Dot({0x1p100F}, {-0x1p28F}), BitsOf(-INFINITY));
  EXPECT_EQ(Dot({0x1p100F, 0x1p100F, 0x1p100F}, {0x1p30F, -0x1p30F, 0x1p20F}), BitsOf(0x1p120F));
  EXPECT_EQ(Dot({0x1p-100F, 0x1p-100F}, {0x1p-27F, 0x1p-27F}), BitsOf(0x1p-126F));
  EXPECT_EQ(Dot({0x1p-100F}, {-0x1p-27F}), 0U);
  EXPECT_EQ(Dot({0x1p-130F}, {0x1p100F}), 0U);
  EXPECT_EQ(Dot({}, {}, -0.0F), 0U);
  // Flushing looks at the sum rounded to 24 bits, not to a subnormal's fewer.
  EXPECT_EQ(Dot({0x1p-100F}, {-0x1p-50F}, 0x1p-126F), 0U);
  EXPECT_EQ(Dot({0x1p-100F}, {-0x1p-51F}, 0x1p-126F), BitsOf(0x1p-126F));
}

TEST(MatrixProduct, ProductsTieAwayFromZeroAndTheSumTiesUpwards) {
  for (const float sign : {1.0F, -1.0F}) {
    EXPECT_EQ(Dot({1, 1, sign}, {1, -1, 0x1p-27F}), BitsOf(sign * 0x1p-26F));
    EXPECT_EQ(Dot({1, 1, sign}, {1, -1, 0x1.FEp-28F}), 0U);
    EXPECT_EQ(Dot({sign, 0, 0, 0, 1, 1}, {0x1p-27F, 0, 0, 0, 1, -1}),
              sign > 0 ? BitsOf(0x1p-26F) : 0U);
  }
}

}  // namespace
}  // namespace d1::test

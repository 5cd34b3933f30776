// The reference here is a table of each format's values, from the whitepaper's formulas. Every
// value, difference and midpoint that it needs is exact in a double.
#include "verif/golden/formats.h"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <mpfr.h>

#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

namespace cflag = golden::cflag;
using golden::Converted;
using golden::Format;
using golden::Narrow;
using golden::NarrowWithRandom;
using golden::Widen;

constexpr std::uint32_t kSign = 0x8000'0000;
constexpr std::uint32_t kInfinity = 0x7F80'0000;
constexpr std::uint32_t kRandomRange = 1 << 24;

std::uint32_t BitsOf(double value) {
  return std::bit_cast<std::uint32_t>(static_cast<float>(value));
}
double ValueOf(std::uint32_t bits) { return std::bit_cast<float>(bits); }

struct Variant {
  Format format;
  unsigned bias;
  int fraction_bits;
  std::uint32_t sign_bit;
  std::uint32_t largest;

  [[nodiscard]] std::uint32_t FirstNormal() const { return 1U << fraction_bits; }
  [[nodiscard]] bool HasInfinity() const {
    return format == Format::kBf16 || format == Format::kUhp;
  }

  // Also for the code after the largest. UHP's denormal codes stand in for the binade below its
  // first normal, which rounding may choose before it flushes.
  [[nodiscard]] double Value(std::uint32_t code) const {
    const int exponent = static_cast<int>(code >> fraction_bits) - static_cast<int>(bias);
    const double fraction = static_cast<double>(code % FirstNormal()) / FirstNormal();
    if (code >= FirstNormal() || format == Format::kUhp) {
      return std::ldexp(1 + fraction, exponent);
    }
    return std::ldexp(fraction, format == Format::kBf16 ? exponent + 1 : exponent);
  }

  [[nodiscard]] std::string Name() const {
    return fmt::format("format {}, bias {}", static_cast<int>(format), bias);
  }
};

std::vector<Variant> AllVariants() {
  std::vector<Variant> variants{{Format::kBf16, 127, 7, 0x8000, 0x7F7F},
                                {Format::kUhp, 31, 10, 0, 0xFBFF}};
  for (unsigned bias = 0; bias <= 63; ++bias) {
    variants.push_back({Format::kCf8143, bias, 3, 0x80, 0x7F});
    variants.push_back({Format::kCf8152, bias, 2, 0x80, 0x7F});
    variants.push_back({Format::kShp, bias, 10, 0x8000, 0x7FFF});
  }
  return variants;
}

// Two neighbouring values of a format.
class Interval {
 public:
  Interval(const Variant& variant, std::uint32_t low_code)
      : variant_(variant),
        low_code_(low_code),
        low_(variant.Value(low_code)),
        high_(variant.Value(low_code + 1)) {}

  // FP32 inputs at and beside the ends and the middle.
  [[nodiscard]] std::array<std::uint32_t, 6> Boundaries() const {
    const std::uint32_t middle = BitsOf((low_ + high_) / 2);
    return {BitsOf(low_), BitsOf(low_) + 1, middle - 1, middle, middle + 1, BitsOf(high_) - 1};
  }

  [[nodiscard]] std::uint32_t RandomInput(std::mt19937_64& random) const {
    return BitsOf(low_) + (random() % (BitsOf(high_) - BitsOf(low_)));
  }

  // Nearest with both signs, and stochastic on both sides of the number that turns it.
  [[nodiscard]] bool NarrowsCorrectly(std::uint32_t input) const {
    const double distance = ValueOf(input) - low_;
    const double width = high_ - low_;
    const bool nearer_high = 2 * distance > width || (2 * distance == width && low_code_ % 2 == 1);
    const golden::Conversion nearest{.format = variant_.format, .bias = variant_.bias % 64};
    Converted expected = Expected(input, nearer_high);
    bool correct = Narrow(input, nearest) == expected;
    if (variant_.sign_bit != 0) {
      expected.value |= variant_.sign_bit;
      correct &= Narrow(input | kSign, nearest) == expected;
    }

    auto turning = static_cast<std::uint32_t>(distance * kRandomRange / width);
    turning -= turning * width > distance * kRandomRange ? 1 : 0;  // The division may round up.
    const auto stochastic = [&](std::uint32_t random) {
      return NarrowWithRandom(input, nearest.format, nearest.bias, random);
    };
    return correct && stochastic(turning) == Expected(input, false) &&
           (turning == 0 || stochastic(turning - 1) == Expected(input, true));
  }

 private:
  [[nodiscard]] Converted Expected(std::uint32_t input, bool up) const {
    Converted result{.value = low_code_ + (up ? 1 : 0)};
    bool exact = ValueOf(input) == low_;
    if (result.value > variant_.largest) {
      result = {variant_.largest + (variant_.HasInfinity() ? 1 : 0), cflag::kOverflow};
    } else if (variant_.format == Format::kUhp && result.value < variant_.FirstNormal()) {
      result.value = 0;
      exact = false;
    }
    result.flags |= low_code_ < variant_.FirstNormal() && !exact ? cflag::kUnderflow : 0;
    result.flags |= input != 0 && ValueOf(input) < FLT_MIN ? cflag::kDenormal : 0;
    return result;
  }

  const Variant& variant_;
  std::uint32_t low_code_;
  double low_;
  double high_;
};

Converted ExpectedWidening(const Variant& variant, std::uint32_t code) {
  const std::uint32_t magnitude = code & ~variant.sign_bit;
  const std::uint32_t sign = code != magnitude ? kSign : 0;
  if (magnitude > variant.largest) {
    return magnitude == variant.largest + 1 ? Converted{sign | kInfinity, 0}
                                            : Converted{0x7FC0'0000, cflag::kInvalid};
  }
  const bool small = magnitude < variant.FirstNormal();
  return {small && variant.format == Format::kUhp ? 0 : sign | BitsOf(variant.Value(magnitude)),
          small && magnitude != 0 ? cflag::kDenormal : std::uint8_t{0}};
}

TEST(GoldenFormats, EveryCodeWidensExactlyAtEveryBias) {
  for (const Variant& variant : AllVariants()) {
    const std::uint32_t codes = variant.largest < 0x100 ? 0x100 : 0x1'0000;
    for (std::uint32_t code = 0; code < codes; ++code) {
      const std::uint32_t with_junk = code | (code * codes);
      ASSERT_EQ(Widen(with_junk, variant.format, variant.bias % 64),
                ExpectedWidening(variant, code))
          << variant.Name() << ", code " << code;
    }
  }
}

TEST(GoldenFormats, EveryRoundingBoundaryNarrowsCorrectlyAtEveryBias) {
  for (const Variant& variant : AllVariants()) {
    for (std::uint32_t code = 0; code <= variant.largest; ++code) {
      const Interval interval(variant, code);
      for (const std::uint32_t input : interval.Boundaries()) {
        ASSERT_TRUE(interval.NarrowsCorrectly(input))
            << fmt::format("{}, input {:#x}", variant.Name(), input);
      }
    }
  }
}

TEST(GoldenFormats, InputsBelowTheLeastCodeAndInTheGapNarrowCorrectly) {
  std::mt19937_64 random(Seed());
  for (const Variant& variant : AllVariants()) {
    for (const std::uint32_t code : {0U, variant.FirstNormal() - 1}) {
      const Interval interval(variant, code);
      for (int i = 0; i < 2000; ++i) {
        const std::uint32_t input = interval.RandomInput(random);
        ASSERT_TRUE(interval.NarrowsCorrectly(input))
            << fmt::format("{}, input {:#x}", variant.Name(), input);
      }
    }
  }
}

TEST(GoldenFormats, NormalNumbersRoundAsInMpfr) {
  std::mt19937_64 random(Seed());
  for (const Variant& variant : AllVariants()) {
    const std::uint32_t least = BitsOf(variant.Value(variant.FirstNormal()));
    const std::uint32_t most = BitsOf(variant.Value(variant.largest));
    const unsigned bias = variant.bias % 64;
    mpfr_t rounded;
    mpfr_init2(rounded, variant.fraction_bits + 1);
    for (int i = 0; i < 1000 && !HasFailure(); ++i) {
      const std::uint32_t input = (least + (random() % (most - least))) & ~0U << (i % 22);
      mpfr_set_d(rounded, ValueOf(input), MPFR_RNDN);
      const std::uint32_t code = Narrow(input, {.format = variant.format, .bias = bias}).value;
      EXPECT_EQ(Widen(code, variant.format, bias).value, BitsOf(mpfr_get_d(rounded, MPFR_RNDN)))
          << variant.Name() << ", input " << input;
    }
    mpfr_clear(rounded);
  }
}

TEST(GoldenFormats, SpecialInputsAndTheEndsOfFp32) {
  constexpr std::uint8_t kInvalid = cflag::kInvalid;
  constexpr std::uint8_t kOverflow = cflag::kOverflow;
  constexpr std::uint8_t kLost = cflag::kDenormal | cflag::kUnderflow;
  struct Row {
    std::uint32_t input;
    Converted bf16, cfloat8, shp, uhp;
  };
  const std::vector<Row> rows{
      {0x7FC0'0000, {0x7FC0, kInvalid}, {0x7F, kInvalid}, {0x7FFF, kInvalid}, {0xFE00, kInvalid}},
      {0xFF80'0001, {0x7FC0, kInvalid}, {0xFF, kInvalid}, {0xFFFF, kInvalid}, {0xFE00, kInvalid}},
      {0x7F80'0000, {0x7F80, 0}, {0x7F, kOverflow}, {0x7FFF, kOverflow}, {0xFC00, 0}},
      {0xFF80'0000, {0xFF80, 0}, {0xFF, kOverflow}, {0xFFFF, kOverflow}, {0xFE00, kInvalid}},
      {0x7F7F'0000, {0x7F7F, 0}, {0x7F, kOverflow}, {0x7FFF, kOverflow}, {0xFC00, kOverflow}},
      {0x8000'0000, {0x8000, 0}, {0x80, 0}, {0x8000, 0}, {0, 0}},
      {0x0001'0000, {1, cflag::kDenormal}, {0, kLost}, {0, kLost}, {0, kLost}},
      {0x8001'0000,
       {0x8001, cflag::kDenormal},
       {0x80, kLost},
       {0x8000, kLost},
       {0xFE00, kInvalid | cflag::kDenormal}},
  };
  for (const Row& row : rows) {
    const std::array expected{row.bf16, row.cfloat8, row.cfloat8, row.shp, row.uhp};
    for (const Variant& variant : AllVariants()) {
      const Converted want = expected.at(static_cast<unsigned>(variant.format));
      const unsigned bias = variant.bias % 64;
      const std::string where = fmt::format("{}, input {:#x}", variant.Name(), row.input);
      ASSERT_EQ(Narrow(row.input, {.format = variant.format, .bias = bias}), want) << where;
      ASSERT_EQ(NarrowWithRandom(row.input, variant.format, bias, 0), want) << where;
    }
  }
}

// Tables 4 and 5 of Tesla's whitepaper, and its lists of denormals.
TEST(GoldenFormats, MatchesTheWhitepaperRanges) {
  for (const int bias : {0, 1, 2, 3, 31, 60, 61, 62, 63}) {
    const auto expect = [&](Format format, std::uint32_t code, double significand, int exponent) {
      EXPECT_EQ(ValueOf(Widen(code, format, bias).value), std::ldexp(significand, exponent - bias));
    };
    expect(Format::kCf8143, 0x01, 0.125, 0);
    expect(Format::kCf8143, 0x07, 0.875, 0);
    expect(Format::kCf8143, 0x08, 1, 1);
    expect(Format::kCf8143, 0xFF, -1.875, 15);
    expect(Format::kCf8152, 0x01, 0.25, 0);
    expect(Format::kCf8152, 0x03, 0.75, 0);
    expect(Format::kCf8152, 0x04, 1, 1);
    expect(Format::kCf8152, 0xFF, -1.75, 31);
  }
  EXPECT_EQ(Widen(0x7F, Format::kCf8143, 31).value, 0x37F0'0000U);
  EXPECT_EQ(Widen(0x01, Format::kCf8152, 63).value, 0x1F00'0000U);
  EXPECT_EQ(ValueOf(Widen(0x7FFF, Format::kShp, 15).value), 131'008);
  EXPECT_EQ(ValueOf(Widen(0xFBFF, Format::kUhp, 0).value), 4'292'870'144);
  EXPECT_EQ(Widen(0x7C00, Format::kUhp, 0).value, BitsOf(1));
}

TEST(GoldenFormats, TheGapSplitsAtItsMiddle) {
  const auto narrow = [](std::uint32_t input) {
    return Narrow(input, {.format = Format::kCf8143, .bias = 7}).value;
  };
  EXPECT_EQ(narrow(0x3C00'0000), 0x07U);
  EXPECT_EQ(narrow(0x3C37'FFFF), 0x07U);
  EXPECT_EQ(narrow(0x3C38'0000), 0x08U);
}

TEST(GoldenFormats, StochasticRoundingIsUnbiasedAcrossTheGapToo) {
  constexpr int kSamples = 20'000;
  std::mt19937_64 random(Seed());
  for (const Variant& variant : AllVariants()) {
    if (!variant.HasInfinity() && variant.bias % 21 != 0) {
      continue;
    }
    const std::uint32_t first = variant.FirstNormal();
    for (const std::uint32_t code :
         {0U, first / 2, first - 1, first, 2 * first - 1, variant.largest - 1}) {
      if (variant.format == Format::kUhp && code < first) {
        continue;  // Flushing is biased by design.
      }
      const double low = variant.Value(code);
      const double width = variant.Value(code + 1) - low;
      const std::uint32_t input =
          BitsOf(low + (width * std::uniform_real_distribution(0.05, 0.95)(random)));
      golden::Conversion conversion{.format = variant.format,
                                    .bias = variant.bias % 64,
                                    .stochastic = true,
                                    .seed = static_cast<std::uint32_t>(random())};
      double sum = 0;
      for (; conversion.index < kSamples; ++conversion.index) {
        sum +=
            ValueOf(Widen(Narrow(input, conversion).value, variant.format, conversion.bias).value);
      }
      const double p = (ValueOf(input) - low) / width;
      EXPECT_NEAR(sum / kSamples, ValueOf(input), 5.5 * width * std::sqrt(p * (1 - p) / kSamples))
          << variant.Name() << ", above code " << code;
    }
  }
}

}  // namespace
}  // namespace d1::test

// The narrower, widener and random generator, each by itself. Every output is checked in its exact
// cycle against the golden model; at the rounding boundaries, against the definition as well.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <bit>
#include <cstdint>
#include <optional>
#include <ostream>
#include <stdexcept>
#include <string>

#include "verif/tests/fp/fp_unit_bench.h"

namespace d1::test {
namespace {

using golden::Converted;
using golden::Format;

constexpr std::uint32_t kRandomRange = 1U << golden::kRandomBits;

struct Layout {
  const char* name;
  Format format;
  unsigned biases;  // How many differ.
  int fraction_bits;
  std::uint32_t least_normal_or_zero;  // Where the codes that narrowing can give run on unbroken.
  std::uint32_t largest;
  std::uint32_t sign_bit;
};

void PrintTo(const Layout& layout, std::ostream* out) { *out << layout.name; }

class Converters : public testing::TestWithParam<Layout> {
 protected:
  Converters() { bench_->format_i = static_cast<std::uint8_t>(GetParam().format); }

  std::mt19937_64& random() { return bench_.random(); }

  // A format with a fixed bias gets a random one, which it must ignore.
  void SetBias(unsigned bias) { bench_->bias_i = GetParam().biases == 1 ? random()() % 64 : bias; }

  [[nodiscard]] double ValueOf(std::uint32_t code) {
    return std::bit_cast<float>(golden::Widen(code, GetParam().format, bench_->bias_i).value);
  }

  std::uint32_t Widen(std::uint32_t code) {
    bench_->a_i = code;
    bench_->widen_valid_i = 1;
    bench_.Tick();
    bench_->widen_valid_i = 0;
    return Check(bench_->widen_valid_o != 0 && bench_->narrow_valid_o == 0,
                 {bench_->widen_value_o, bench_->widen_flags_o},
                 golden::Widen(code, GetParam().format, bench_->bias_i));
  }

  // To nearest, unless there are random bits.
  std::uint32_t Narrow(std::uint32_t value, std::optional<std::uint32_t> bits = std::nullopt) {
    const Format format = GetParam().format;
    bench_->a_i = value;
    bench_->stochastic_i = bits.has_value();
    bench_->random_i = bits.value_or(random()() % kRandomRange);
    bench_->narrow_valid_i = 1;
    bench_.Tick();
    bench_->narrow_valid_i = 0;
    return Check(bench_->narrow_valid_o != 0 && bench_->widen_valid_o == 0,
                 {bench_->narrow_code_o, bench_->narrow_flags_o},
                 bits ? golden::NarrowWithRandom(value, format, bench_->bias_i, *bits)
                      : golden::Narrow(value, {format, bench_->bias_i}));
  }

  // Narrows a magnitude with a random sign, and requires that code with that sign.
  void RequireCode(std::uint32_t code, std::uint32_t magnitude,
                   std::optional<std::uint32_t> bits = std::nullopt) {
    if (GetParam().sign_bit != 0 && random()() % 2 == 0) {
      magnitude |= golden::fp32::kSignBit;
      code |= GetParam().sign_bit;
    }
    if (Narrow(magnitude, bits) != code) Fail(fmt::format("the definition gives {:#x}", code));
  }

  // Exactly floor(p * 2^24) of the random values must round up, so the mean is the input.
  void RequireStochasticThreshold(std::uint32_t code, std::uint32_t magnitude) {
    const double lower = ValueOf(code);
    const double distance = std::bit_cast<float>(magnitude) - lower;
    const auto ups =
        static_cast<std::uint32_t>(distance * kRandomRange / (ValueOf(code + 1) - lower));
    if (ups > 0) RequireCode(code + 1, magnitude, ups - 1);
    RequireCode(code, magnitude, ups);
  }

  static std::uint32_t Fp32(double value) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  }

 private:
  std::uint32_t Check(bool on_time, Converted actual, Converted expected) {
    if (!on_time) Fail("an output is not valid in exactly the next cycle");
    if (actual != expected) {
      Fail(fmt::format("expected {:#x} with flags {:04b}, got {:#x} with flags {:04b}",
                       expected.value, expected.flags, actual.value, actual.flags));
    }
    return actual.value;
  }

  [[noreturn]] void Fail(const std::string& what) {
    throw std::runtime_error(fmt::format("input {:#x}, bias {}, stochastic {}, random {:#x}: {}",
                                         bench_->a_i, bench_->bias_i, bench_->stochastic_i,
                                         bench_->random_i, what));
  }

  IdleFpBench bench_;
};

TEST_P(Converters, EveryCodeAtEveryBiasWidensAndNarrowsBack) {
  const Layout& layout = GetParam();
  const std::uint32_t codes = 1U << (8 * golden::ElementBytes(layout.format));
  for (unsigned bias = 0; bias < layout.biases; ++bias) {
    SetBias(bias);
    for (std::uint32_t code = 0; code < codes; ++code) {
      const std::uint32_t value = Widen(code + (random()() * codes));
      const std::uint32_t magnitude = code & ~layout.sign_bit;
      if (magnitude >= layout.least_normal_or_zero && magnitude <= layout.largest) {
        ASSERT_EQ(Narrow(value), code) << "bias " << bias;
      }
    }
  }
}

TEST_P(Converters, NearestAtEveryBoundary) {
  const Layout& layout = GetParam();
  for (unsigned bias = 0; bias < layout.biases; ++bias) {
    SetBias(bias);
    for (std::uint32_t code = layout.least_normal_or_zero; code < layout.largest; ++code) {
      const std::uint32_t middle = Fp32((ValueOf(code) + ValueOf(code + 1)) / 2);
      RequireCode(code, middle - 1);
      RequireCode(code + (code % 2), middle);
      RequireCode(code + 1, middle + 1);
    }
  }
}

TEST_P(Converters, StochasticThresholdBetweenEveryTwoCodes) {
  const Layout& layout = GetParam();
  for (unsigned bias = 0; bias < layout.biases; ++bias) {
    SetBias(bias);
    for (std::uint32_t code = layout.least_normal_or_zero; code < layout.largest; ++code) {
      const std::uint32_t lower = Fp32(ValueOf(code));
      const std::uint32_t span = Fp32(ValueOf(code + 1)) - lower;
      RequireStochasticThreshold(code, lower + (random()() % span));
    }
  }
}

TEST_P(Converters, StochasticThresholdFromZeroAndAcrossTheGap) {
  const Layout& layout = GetParam();
  const std::uint32_t top_denormal = (1U << layout.fraction_bits) - 1;
  for (unsigned bias = 0; bias < 64; ++bias) {
    SetBias(bias);
    for (const std::uint32_t offset : {0U, top_denormal}) {
      const std::uint32_t code = layout.least_normal_or_zero + offset;
      const std::uint32_t lower = Fp32(ValueOf(code));
      const std::uint32_t span = Fp32(ValueOf(code + 1)) - lower;
      for (std::uint32_t i = 0; i < 200; ++i) {
        RequireStochasticThreshold(code, lower + i);
        RequireStochasticThreshold(code, lower + span - 1 - i);
        RequireStochasticThreshold(code, lower + (random()() % span));
      }
    }
  }
}

// Overflow, UHP's flush to zero, the special values, and all that lies far outside the format.
TEST_P(Converters, EdgesOfEveryFp32ExponentAtEveryBias) {
  const std::uint32_t step = 1U << (23 - GetParam().fraction_bits);
  const std::uint32_t top = (1U << 23) - step;
  for (unsigned bias = 0; bias < GetParam().biases; ++bias) {
    SetBias(bias);
    for (std::uint32_t sign_and_exponent = 0; sign_and_exponent < 512; ++sign_and_exponent) {
      for (const std::uint32_t fraction :
           {0U, 1U, top, top + 1, top + (step / 2) - 1, top + (step / 2), top + step - 1}) {
        const std::uint32_t value = (sign_and_exponent << 23) | fraction;
        Narrow(value);
        Narrow(value, 0);
        Narrow(value, random()() % kRandomRange);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Fp, Converters,
                         testing::Values(Layout{"bf16", Format::kBf16, 1, 7, 0, 0x7F7F, 0x8000},
                                         Layout{"cf8_143", Format::kCf8143, 64, 3, 0, 0x7F, 0x80},
                                         Layout{"cf8_152", Format::kCf8152, 64, 2, 0, 0x7F, 0x80},
                                         Layout{"shp", Format::kShp, 64, 10, 0, 0x7FFF, 0x8000},
                                         Layout{"uhp", Format::kUhp, 1, 10, 0x0400, 0xFBFF, 0}),
                         testing::PrintToStringParamName());

TEST(RandomBitsRtl, GivesEachNumberAfterTwoCyclesAndHoldsIt) {
  IdleFpBench bench;
  std::optional<std::uint32_t> halfway;
  std::optional<std::uint32_t> latest;
  for (int i = 0; i < 100'000; ++i) {
    bench->random_valid_i = bench.Chance(0.8);
    bench->seed_i = bench.random()();
    bench->index_i = bench.random()();
    bench.Tick();
    ASSERT_EQ(bench->random_valid_o != 0, halfway.has_value());
    if (halfway) latest = halfway;
    if (latest) {
      ASSERT_EQ(bench->random_o, *latest);
    }
    halfway.reset();
    if (bench->random_valid_i != 0) halfway = golden::RandomBits(bench->seed_i, bench->index_i);
  }
}

}  // namespace
}  // namespace d1::test

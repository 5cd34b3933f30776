// Each statistic is held to six standard deviations, so that a sound generator passes on any seed.
#include "verif/golden/random_bits.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

using golden::kRandomBits;
using golden::RandomBits;

constexpr double kLimit = 6;

// How many standard deviations the chi-squared of 2^16 draws into 256 bins is from its mean, by
// Wilson and Hilferty's approximation.
template <typename Draw>
double Unevenness(Draw draw) {
  constexpr double kPerBin = 256;
  std::array<int, 256> bins{};
  for (std::uint32_t i = 0; i < 1 << 16; ++i) {
    ++bins.at(draw(i) % bins.size());
  }
  double chi_squared = 0;
  for (const int count : bins) {
    chi_squared += (count - kPerBin) * (count - kPerBin) / kPerBin;
  }
  constexpr double kFreedom = 255;
  constexpr double kVariance = 2 / (9 * kFreedom);
  return std::abs(std::cbrt(chi_squared / kFreedom) - 1 + kVariance) / std::sqrt(kVariance);
}

// The leading four bits, which decide most roundings, of two draws.
std::uint32_t Pair(std::uint32_t first, std::uint32_t second) {
  return (first >> (kRandomBits - 4) << 4) | (second >> (kRandomBits - 4));
}

std::vector<std::uint32_t> Seeds() {
  return {0, static_cast<std::uint32_t>(std::mt19937_64(Seed())())};
}

TEST(RandomBits, MatchesTheManualsVectors) {
  EXPECT_EQ(RandomBits(0, 0), 0xF50E03U);
  EXPECT_EQ(RandomBits(0, 1), 0x0F778BU);
  EXPECT_EQ(RandomBits(1, 0), 0x1BF286U);
  EXPECT_EQ(RandomBits(0x1234'5678, 0x9ABC'DEF0), 0x55634CU);
  EXPECT_EQ(RandomBits(0xFFFF'FFFF, 0xFFFF'FFFF), 0x010A36U);
}

TEST(RandomBits, IsUniformAlongRowsColumnsAndSeeds) {
  for (const std::uint32_t fixed : Seeds()) {
    for (const std::uint32_t stride : {1, 384, 4096, 65536}) {
      for (const int shift : {0, 8, 16}) {
        SCOPED_TRACE(testing::Message() << "stride " << stride << ", from bit " << shift);
        EXPECT_LT(Unevenness([&](auto i) { return RandomBits(fixed, i * stride) >> shift; }),
                  kLimit);
        EXPECT_LT(Unevenness([&](auto i) { return RandomBits(i * stride, fixed) >> shift; }),
                  kLimit);
      }
    }
  }
}

TEST(RandomBits, NeighboursInIndexOrSeedAreIndependent) {
  for (const std::uint32_t seed : Seeds()) {
    for (int bit = 0; bit < 32; ++bit) {
      const std::uint32_t step = 1U << bit;
      const auto next_index = [&](std::uint32_t i) {
        const std::uint32_t index = (i % step) + (i / step * step * 2);  // No pair shares a draw.
        return Pair(RandomBits(seed, index), RandomBits(seed, index + step));
      };
      const auto next_seed = [&](std::uint32_t i) {
        return Pair(RandomBits(seed, i), RandomBits(seed + step, i));
      };
      // A seed that is merely XORed into the index would give the same numbers in another order.
      const auto both = [&](std::uint32_t i) {
        return Pair(RandomBits(seed, i), RandomBits(seed ^ step, i ^ step));
      };
      EXPECT_LT(Unevenness(next_index), kLimit) << "bit " << bit;
      EXPECT_LT(Unevenness(next_seed), kLimit) << "bit " << bit;
      EXPECT_LT(Unevenness(both), kLimit) << "bit " << bit;
    }
  }
}

TEST(RandomBits, EachInputBitFlipsEachOutputBitHalfTheTime) {
  constexpr int kSamples = 1 << 14;
  std::mt19937_64 random(Seed());
  const auto draw = [](std::uint64_t input) { return RandomBits(input >> 32, input); };
  for (int input_bit = 0; input_bit < 64; ++input_bit) {
    std::array<int, kRandomBits> flips{};
    for (int i = 0; i < kSamples; ++i) {
      const std::uint64_t input = random();
      const std::uint32_t change = draw(input) ^ draw(input ^ (std::uint64_t{1} << input_bit));
      for (int bit = 0; bit < kRandomBits; ++bit) {
        flips.at(bit) += (change >> bit) & 1;
      }
    }
    for (const int count : flips) {
      EXPECT_NEAR(count, kSamples / 2.0, kLimit * std::sqrt(kSamples) / 2) << "bit " << input_bit;
    }
  }
}

}  // namespace
}  // namespace d1::test

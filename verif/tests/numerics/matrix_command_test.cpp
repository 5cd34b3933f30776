#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <random>
#include <utility>
#include <vector>

#include "verif/golden/formats.h"
#include "verif/golden/matrix.h"
#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

using golden::ByteRows;
using golden::MatrixRegisters;
using testing::ElementsAre;

constexpr std::uint64_t kBase = golden::kMatrixSramBase;
constexpr std::uint64_t kSramBytes = 4096;
constexpr std::uint64_t kEnd = kBase + kSramBytes;

constexpr std::uint64_t kTransposeA = 1 << 3;
constexpr std::uint64_t kTransposeB = 1 << 19;
constexpr std::uint64_t kFp32Result = 5ULL << 32;
constexpr std::uint64_t kAccumulate = 1ULL << 48;
constexpr std::uint64_t kAddBias = 1ULL << 49;
constexpr std::uint64_t kRelu = 1ULL << 50;
constexpr std::uint64_t kStochastic = 1ULL << 51;

// A 2 x 3 by 3 x 2 product whose rows are 16 bytes apart.
class GoldenMatrixCommand : public testing::Test {
 protected:
  [[nodiscard]] std::uint64_t Refusal(std::uint64_t mode = kFp32Result) const {
    return golden::MatrixRefusal(registers, mode, kSramBytes).value_or(0);
  }

  // The refusal with one register changed.
  std::uint64_t RefusalWith(std::uint64_t& field, std::uint64_t value,
                            std::uint64_t mode = kFp32Result) const {
    const std::uint64_t old = std::exchange(field, value);
    const std::uint64_t refusal = Refusal(mode);
    field = old;
    return refusal;
  }

  template <typename Element>
  void Put(std::uint64_t address, const std::vector<std::vector<Element>>& rows) {
    for (const std::vector<Element>& row : rows) {
      std::memcpy(&sram.at(address - kBase), row.data(), row.size() * sizeof(Element));
      address += 16;
    }
  }

  // A = [1 2 3; 4 -5 -6] and B = [1 0; 0 1; 2 2] in BF16, so that A * B = [7 8; -8 -17].
  void PutOperands() {
    Put<std::uint16_t>(registers.a_address, {{0x3F80, 0x4000, 0x4040}, {0x4080, 0xC0A0, 0xC0C0}});
    Put<std::uint16_t>(registers.b_address, {{0x3F80, 0}, {0, 0x3F80}, {0x4000, 0x4000}});
  }

  template <typename Element>
  std::vector<Element> Compute(std::uint64_t mode) {
    EXPECT_EQ(Refusal(mode), 0U);
    const auto result = ComputeMatrixCommand(golden::DecodeMatrixCommand(registers, mode), sram);
    flags = result.flags;
    std::vector<Element> elements(result.c.size() / sizeof(Element));
    std::ranges::copy(result.c, reinterpret_cast<std::uint8_t*>(elements.data()));
    return elements;
  }

  MatrixRegisters registers{.a_address = kBase,
                            .a_stride = 16,
                            .b_address = kBase + 256,
                            .b_stride = 16,
                            .c_address = kBase + 512,
                            .c_stride = 16,
                            .bias_address = kBase + 768,
                            .shape_mn = (2ULL << 32) | 2,
                            .shape_k = 3};
  std::vector<std::uint8_t> sram = std::vector<std::uint8_t>(kSramBytes, 0xFF);  // NaNs.
  std::uint8_t flags = 0;
};

TEST_F(GoldenMatrixCommand, RefusesUnlistedModeBitsAndFormats) {
  std::vector<int> accepted;
  for (int bit = 0; bit < 64; ++bit) {
    if (Refusal(1ULL << bit) == 0) {
      accepted.push_back(bit);
    }
  }
  EXPECT_THAT(accepted, ElementsAre(0, 1, 3, 8, 9, 10, 11, 12, 13, 16, 17, 19, 24, 25, 26, 27, 28,
                                    29, 32, 33, 40, 41, 42, 43, 44, 45, 48, 49, 50, 51));
  for (std::uint64_t format = 3; format < 8; ++format) {
    EXPECT_EQ(Refusal(format), 0x01U);
    EXPECT_EQ(Refusal(format << 16), 0x01U);
    EXPECT_EQ(Refusal(format << 32), format == 5 ? 0U : 0x01U);
  }
}

TEST_F(GoldenMatrixCommand, GivesEachReasonAtItsLimit) {
  MatrixRegisters& r = registers;
  EXPECT_EQ(RefusalWith(r.shape_mn, 1 << 24), 0x02U);
  EXPECT_EQ(RefusalWith(r.shape_mn, 1ULL << 56), 0x02U);
  EXPECT_EQ(RefusalWith(r.shape_k, 1ULL << 32), 0x02U);
  EXPECT_EQ(RefusalWith(r.shape_k, (1 << 24) - 1), 0x13U);
  EXPECT_EQ(RefusalWith(r.a_address, kBase + 1), 0x11U);
  EXPECT_EQ(RefusalWith(r.a_address, kBase + 1, /*CFloat8 A*/ 1), 0U);
  EXPECT_EQ(RefusalWith(r.a_stride, (1 << 24) + 1), 0x11U);
  EXPECT_EQ(RefusalWith(r.a_stride, 1 << 24), 0x12U);
  EXPECT_EQ(RefusalWith(r.a_address, kBase - 2), 0x13U);
  EXPECT_EQ(RefusalWith(r.a_address, -2ULL), 0x13U);
  EXPECT_EQ(RefusalWith(r.a_address, kEnd - 22), 0U);
  EXPECT_EQ(RefusalWith(r.a_address, kEnd - 20), 0x13U);
  EXPECT_EQ(RefusalWith(r.a_address, kEnd - 36, kTransposeA), 0U);
  EXPECT_EQ(RefusalWith(r.a_address, kEnd - 34, kTransposeA), 0x13U);
  EXPECT_EQ(RefusalWith(r.b_stride, 0), 0U);
  EXPECT_EQ(RefusalWith(r.b_stride, 17), 0x21U);
  EXPECT_EQ(RefusalWith(r.b_stride, -16ULL), 0x22U);
  EXPECT_EQ(RefusalWith(r.b_address, kEnd - 34), 0x23U);
  EXPECT_EQ(RefusalWith(r.b_address, kEnd - 22, kTransposeB), 0U);
  EXPECT_EQ(RefusalWith(r.c_stride, 18), 0x31U);
  EXPECT_EQ(RefusalWith(r.c_stride, 1 << 24), 0x32U);
  EXPECT_EQ(RefusalWith(r.c_address, kEnd - 20), 0x33U);
  EXPECT_EQ(RefusalWith(r.c_stride, 8), 0U);
  EXPECT_EQ(RefusalWith(r.c_stride, 4), 0x34U);
  EXPECT_EQ(RefusalWith(r.bias_address, kBase + 2, kAddBias), 0x41U);
  EXPECT_EQ(RefusalWith(r.bias_address, kEnd - 8, kAddBias), 0U);
  EXPECT_EQ(RefusalWith(r.bias_address, kEnd - 4, kAddBias), 0x43U);
}

TEST_F(GoldenMatrixCommand, ChecksInOrderAndOnlyWhatItUses) {
  registers.a_address = registers.b_address = registers.bias_address = 0;
  EXPECT_EQ(Refusal(kAddBias), 0x13U);
  registers.shape_k = 0;
  EXPECT_EQ(Refusal(), 0U);
  EXPECT_EQ(Refusal(kAddBias), 0x43U);
  registers.c_address = 0;
  EXPECT_EQ(Refusal(kAddBias), 0x33U);
  registers.shape_mn = 2;
  registers.shape_k = 3;
  EXPECT_THAT(Compute<float>(kAddBias | kAccumulate), testing::IsEmpty());
}

TEST_F(GoldenMatrixCommand, ReadsTransposedCFloat8Operands) {
  PutOperands();
  EXPECT_THAT(Compute<float>(kFp32Result), ElementsAre(7, 8, -8, -17));
  // The same A in 1_4_3 with bias 7, and the same B in 1_5_2 with bias 15.
  Put<std::uint8_t>(registers.a_address, {{0x38, 0x48}, {0x40, 0xCA}, {0x44, 0xCC}});
  Put<std::uint8_t>(registers.b_address, {{0x3C, 0, 0x40}, {0, 0x3C, 0x40}});
  EXPECT_THAT(Compute<float>(kFp32Result | 0x0F02'0701 | kTransposeA | kTransposeB),
              ElementsAre(7, 8, -8, -17));
}

TEST_F(GoldenMatrixCommand, AccumulatesThenAddsBiasThenAppliesRelu) {
  PutOperands();
  Put<float>(registers.c_address, {{0.5, -10}, {1, 20}});
  Put<float>(registers.bias_address, {{7.25, 1}});
  EXPECT_THAT(Compute<float>(kFp32Result | kAccumulate), ElementsAre(7.5, -2, -7, 3));
  EXPECT_THAT(Compute<float>(kFp32Result | kAccumulate | kAddBias | kRelu),
              ElementsAre(14.75, 0, 0.25, 4));
  registers.shape_k = 0;
  Put<float>(registers.bias_address, {{-0x1p-130F, -NAN}});
  EXPECT_THAT(Compute<std::uint32_t>(kFp32Result | kAddBias | kRelu),
              ElementsAre(0, 0x7FC0'0000, 0, 0x7FC0'0000));
  EXPECT_EQ(flags, 0);
}

TEST_F(GoldenMatrixCommand, NarrowsTheResultAndCollectsItsFlags) {
  PutOperands();
  // 1_4_3 with bias 12 ends at 15.
  EXPECT_THAT(Compute<std::uint8_t>(0x0C01ULL << 32), ElementsAre(0x76, 0x78, 0xF8, 0xFF));
  EXPECT_EQ(flags, golden::cflag::kOverflow);
}

TEST_F(GoldenMatrixCommand, RoundsStochasticallyByEachElementsIndex) {
  constexpr std::uint32_t kSide = 8;
  constexpr float kValue = 1.00390625F;  // Midway between two BF16 numbers.
  registers.shape_mn = (std::uint64_t{kSide} << 32) | kSide;
  registers.shape_k = 0;
  registers.random_seed = 0xFFFF'FFFF'0000'0005;
  registers.random_index = (1000ULL << 32) | 0xFFFF'FFFC;
  Put<float>(registers.bias_address, {std::vector(kSide, kValue)});
  const auto c = Compute<std::uint16_t>(kAddBias | kStochastic);
  for (std::uint32_t at = 0; at < kSide * kSide; ++at) {
    const bool up = golden::RandomBits(5, (at / kSide * 1000) + (at % kSide) - 4) < 1 << 23;
    EXPECT_EQ(c.at(at), up ? 0x3F81 : 0x3F80) << at;
  }
}

TEST_F(GoldenMatrixCommand, StoresOnlyTheElementsOfC) {
  PutOperands();
  std::vector<std::uint8_t> stored = sram;
  const auto command = golden::DecodeMatrixCommand(registers, kFp32Result);
  StoreMatrixResult(command, ComputeMatrixCommand(command, sram), stored);
  Put<float>(registers.c_address, {{7, 8}, {-8, -17}});
  EXPECT_EQ(stored, sram);
  EXPECT_EQ(command.UsefulMacs(), 12U);
}

TEST(ByteRows, OverlapsAgreesWithAMapOfTheBytes) {
  std::mt19937_64 random(Seed());
  const auto draw = [&] {
    return ByteRows{random() % 16, random() % 10, random() % 5, 1 + (random() % 6)};
  };
  const auto map = [](const ByteRows& rows) {
    std::uint64_t bytes = 0;
    for (std::uint64_t row = 0; row < rows.rows; ++row) {
      bytes |= ((1ULL << rows.row_bytes) - 1) << rows.RowAddress(row);
    }
    return bytes;
  };
  for (int i = 0; i < 20'000; ++i) {
    const ByteRows first = draw();
    const ByteRows second = draw();
    ASSERT_EQ(first.Overlaps(second), (map(first) & map(second)) != 0) << i;
  }
}

}  // namespace
}  // namespace d1::test

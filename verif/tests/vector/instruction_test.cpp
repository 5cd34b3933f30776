// The golden model's table of vector instructions, and what in it no other program can judge.
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "verif/golden/disassemble.h"
#include "verif/golden/formats.h"
#include "verif/golden/step.h"
#include "verif/golden/vector/estimates.h"
#include "verif/tests/isa/reference_tools.h"
#include "verif/tests/support/environment.h"
#include "verif/tests/vector/generator/cases.h"

namespace d1::test {
namespace {

using golden::Disassemble;
using golden::VectorInstruction;
using testing::ElementsAre;

constexpr std::uint32_t kCustom1 = 0x2B;

// With vd = v8, vs2 = v16, and v24 or s8.
constexpr std::uint32_t Custom(unsigned funct3, unsigned funct6, unsigned vm = 1) {
  return funct6 << 26 | vm << 25 | 16 << 20 | 24 << 15 | funct3 << 12 | 8 << 7 | kCustom1;
}

TEST(VectorEncoding, EveryInstructionDecodesAsItself) {
  Dice dice(Seed());
  for (const VectorInstruction& in : golden::VectorInstructions()) {
    for (int sample = 0; sample < 20; ++sample) {
      const std::uint32_t bits = in.match | (dice.Bits() & ~in.fixed_bits());
      ASSERT_EQ(golden::DecodeVector(bits), &in) << in.name;
      ASSERT_EQ(golden::Decode(bits).op, golden::Op::kIllegal) << in.name;
    }
  }
}

TEST(VectorEncoding, ClangAssemblesTheDisassemblyToTheSameBits) {
  Dice dice(Seed());
  std::vector<std::uint32_t> words;
  std::string source;
  for (const VectorInstruction& in : golden::VectorInstructions()) {
    for (int sample = 0; sample < 8 && (in.match & 0x7F) != kCustom1; ++sample) {
      std::uint32_t operands = dice.Bits();
      if (!in.sets_type()) {  // Clang refuses some overlaps and misaligned groups.
        const std::uint32_t vs1 = in.shape.vs1 >= golden::Operand::kX ? dice.Below(32) : 24;
        operands = (operands & 1 << 25) | 16 << 20 | vs1 << 15 | 8 << 7;
      }
      words.push_back(in.match | (operands & ~in.fixed_bits()));
      source += Disassemble(words.back(), 0) + "\n";
    }
  }
  const std::vector<std::uint32_t> assembled = AssembleWithClang(source);
  ASSERT_EQ(assembled.size(), words.size());
  for (std::size_t index = 0; index < words.size(); ++index) {
    EXPECT_EQ(assembled[index], words[index]) << Disassemble(words[index], 0);
  }
}

TEST(VectorEncoding, CustomInstructionsHaveTheManualsFields) {
  EXPECT_EQ(Disassemble(Custom(0, 3), 0), "vcvt.narrow.shp v8, v16, s8");
  EXPECT_EQ(Disassemble(Custom(0, 9, 0), 0), "vcvt.narrow.sr.cf8_143 v8, v16, s8, v0.t");
  EXPECT_EQ(Disassemble(Custom(1, 4), 0), "vcvt.widen.uhp v8, v16, s8");
  EXPECT_EQ(Disassemble(Custom(2, 1), 0), "vzip.hi v8, v16, v24");
  for (const std::uint32_t bits : {Custom(0, 5), Custom(1, 8), Custom(2, 0, 0), Custom(3, 0)}) {
    EXPECT_EQ(golden::DecodeVector(bits), nullptr) << std::hex << bits;
  }
}

// The examples of sections 13.9 and 13.10.
TEST(VectorEncoding, EstimatesAreTheSpecifications) {
  using golden::fp32::ReciprocalEstimate;
  using golden::fp32::ReciprocalSqrtEstimate;
  EXPECT_EQ(ReciprocalSqrtEstimate(0x0071'8ABC).value, 0x5F08'0000);
  EXPECT_EQ(ReciprocalSqrtEstimate(0x7F76'5432).value, 0x1F82'0000);
  EXPECT_EQ(ReciprocalEstimate(0x0071'8ABC, golden::Rounding::kUp).value, 0x7E90'0000);
  EXPECT_EQ(ReciprocalEstimate(0x7F76'5432, golden::Rounding::kUp).value, 0x0021'4000);
}

// One thread with VLEN 128, at SEW 32.
class VectorManual : public testing::Test {
 protected:
  template <typename Value>
  void Fill(unsigned reg, const std::vector<Value>& values) {
    std::memcpy(&thread_.vector.registers[16 * reg], values.data(), values.size() * sizeof(Value));
  }

  template <typename Value>
  std::vector<Value> Result(unsigned count) {
    std::vector<Value> values(count);
    std::memcpy(values.data(), &thread_.vector.registers[16 * 8], count * sizeof(Value));
    return values;
  }

  void Run(std::uint32_t bits, int log2_lmul, unsigned vl) {
    state_.sram.Write(golden::kSramBase, std::bit_cast<std::array<std::uint8_t, 4>>(bits));
    thread_.pc = golden::kSramBase;
    thread_.status.fs = thread_.status.vs = 1;
    thread_.vector.vtype = TypeOf(32, log2_lmul);
    thread_.vector.vl = vl;
    ASSERT_EQ(golden::Execute(state_, thread_).kind, golden::Effects::Kind::kRetired);
  }

  golden::State state_{{.threads = 1, .sram_bytes = 64, .vlen = 128}};
  golden::Thread& thread_ = state_.threads[0];
};

TEST_F(VectorManual, ZipTakesHalvesOfVlmaxWhateverVlIs) {
  Fill<int>(16, {0, 1, 2, 3, 4, 5, 6, 7});
  Fill<int>(24, {10, 11, 12, 13, 14, 15, 16, 17});
  Run(Custom(2, 0), 1, 8);
  EXPECT_THAT(Result<int>(8), ElementsAre(0, 10, 1, 11, 2, 12, 3, 13));
  Run(Custom(2, 1), 1, 3);
  EXPECT_THAT(Result<int>(8), ElementsAre(4, 14, 5, 11, 2, 12, 3, 13));
}

TEST_F(VectorManual, EachElementIsRoundedWithItsOwnIndex) {
  constexpr std::uint32_t kBetweenCodes = 0x3F88'0000;
  constexpr std::uint32_t kFirstIndex = 0xFFFF'FFF0;
  Fill(16, std::vector<std::uint32_t>(32, kBetweenCodes));
  thread_.srseed = 77;
  thread_.registers[24] = std::uint64_t{kFirstIndex} << 32 | 7;
  Run(Custom(0, 9), 3, 32);
  std::vector<std::uint8_t> expected;
  expected.reserve(32);
  for (std::uint32_t i = 0; i < 32; ++i) {
    expected.push_back(
        golden::Narrow(kBetweenCodes, {golden::Format::kCf8143, 7, true, 77, kFirstIndex + i})
            .value);
  }
  EXPECT_EQ(Result<std::uint8_t>(32), expected);
  EXPECT_NE(std::ranges::min(expected), std::ranges::max(expected));
}

// Each 1 is lost if it meets 2^25 before that has cancelled.
TEST_F(VectorManual, UnorderedSumAddsInTheTree) {
  constexpr std::uint32_t kVfredusum = 0x070C'1457;
  ASSERT_EQ(Disassemble(kVfredusum, 0), "vfredusum.vs v8, v16, v24");
  Fill<float>(24, {1});
  for (const unsigned distance : {16, 8, 4, 2}) {
    std::vector<float> terms(32);
    terms[0] = 0x1p25F;
    terms[distance / 2] = 1;
    terms[distance] = -0x1p25F;
    Fill(16, terms);
    Run(kVfredusum, 3, 32);
    EXPECT_THAT(Result<float>(1), ElementsAre(2)) << distance;
  }
}

}  // namespace
}  // namespace d1::test

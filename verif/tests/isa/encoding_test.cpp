// The golden model's table of encodings, and its disassembler.
#include "verif/golden/encoding.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "verif/golden/csr_numbers.h"
#include "verif/golden/disassemble.h"
#include "verif/tests/isa/generator/dice.h"
#include "verif/tests/isa/reference_tools.h"
#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

using golden::Decode;
using golden::Disassemble;
using golden::Encode;
using golden::Op;

// A legal encoding of `op`, with any operands.
std::uint32_t RandomEncoding(Op op, Dice& dice) {
  const auto byte = [&] { return static_cast<std::uint8_t>(dice.Bits()); };
  const std::uint32_t bits =
      Encode({op, byte(), byte(), byte(), byte(), byte(), static_cast<std::int32_t>(dice.Bits())});
  return Decode(bits).op == Op::kIllegal ? RandomEncoding(op, dice) : bits;
}

// What clang wants for a standard instruction, whose targets are relative.
std::string AssemblyOf(std::uint32_t bits) {
  const golden::Instruction in = Decode(bits);
  std::string text = Disassemble(bits, 0);
  if (golden::GroupOf(in.op) == golden::Group::kControl && in.op != Op::kJalr) {
    text.resize(text.rfind(' ') + 1);
    text += std::to_string(in.imm);
  }
  return text;
}

TEST(Encoding, EveryInstructionDecodesAsItself) {
  Dice dice(Seed());
  for (const golden::Encoding& encoding : golden::Encodings()) {
    for (int sample = 0; sample < 100; ++sample) {
      const std::uint32_t bits = RandomEncoding(encoding.op, dice);
      ASSERT_EQ(Decode(bits).op, encoding.op) << encoding.name;
      ASSERT_EQ(Encode(Decode(bits)), bits) << encoding.name;
    }
  }
}

TEST(Encoding, ClangAssemblesTheDisassemblyToTheSameBits) {
  Dice dice(Seed());
  std::vector<std::uint32_t> words;
  for (const golden::Encoding& encoding : golden::Encodings()) {
    const bool custom = (encoding.match & 0x7F) == 0x0B;
    const bool hides_operands = encoding.op == Op::kFence || encoding.op == Op::kFenceI;
    // Clang gives this exact conversion another rounding mode if none is written.
    const auto ambiguous = [&](std::uint32_t bits) {
      return encoding.op == Op::kFcvtSBf16 && Decode(bits).mode == golden::kDynamicRounding;
    };
    for (int sample = 0; sample < 20 && !custom && !hides_operands; ++sample) {
      if (const std::uint32_t bits = RandomEncoding(encoding.op, dice);
          !ambiguous(bits) && (encoding.group != golden::Group::kCsr || bits >> 20 < 0x7C0)) {
        words.push_back(bits);
      }
    }
  }
  for (const golden::csr::Name& name : golden::csr::kNames) {
    const bool custom = (name.number & 0xC0) == 0xC0 || name.number >> 8 == 8;
    for (unsigned index = 0; index < name.count && !custom; ++index) {
      words.push_back(Encode({.op = Op::kCsrrs, .imm = static_cast<int>(name.number + index)}));
    }
  }

  std::string source;
  for (const std::uint32_t bits : words) {
    source += AssemblyOf(bits) + "\n";
  }
  const std::vector<std::uint32_t> assembled = AssembleWithClang(source);
  ASSERT_EQ(assembled.size(), words.size());
  for (std::size_t index = 0; index < words.size(); ++index) {
    EXPECT_EQ(assembled[index], words[index]) << AssemblyOf(words[index]);
  }
}

TEST(Encoding, CustomInstructionsHaveTheManualsFields) {
  const auto text = [](unsigned funct3, unsigned funct7, unsigned rd, unsigned rs1, unsigned rs2) {
    return Disassemble(funct7 << 25 | rs2 << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | 0x0B, 0);
  };
  EXPECT_EQ(text(0, 0, 10, 11, 12), "thread.start a0, a1, a2");
  EXPECT_EQ(text(0, 1, 0, 0, 0), "thread.stop");
  EXPECT_EQ(text(1, 1, 0, 11, 12), "sem.wait a1, a2");
  EXPECT_EQ(text(1, 2, 10, 11, 0), "sem.read a0, a1");
  EXPECT_EQ(text(2, 9, 10, 11, 12), "cvt.narrow.sr a0, fa1, a2, cf8_143");
  EXPECT_EQ(text(3, 4, 10, 11, 12), "cvt.widen fa0, a1, a2, uhp");
  EXPECT_EQ(text(4, 6, 0, 11, 12), "mx.mul a1, a2");
  EXPECT_EQ(text(1, 3, 0, 11, 12), "sem.reach a1, a2");
  EXPECT_EQ(text(5, 0, 0, 11, 12), "dma.addr a1, a2");
  EXPECT_EQ(text(5, 3, 0, 11, 12), "dma.copy a1, a2");
  EXPECT_EQ(text(5, 4, 0, 11, 12), "dma.list a1, a2");

  EXPECT_EQ(text(0, 1, 1, 0, 0), ".word 0x0200008b") << "a field that is left out must be 0";
  EXPECT_EQ(text(4, 3, 0, 0, 1), ".word 0x0610400b");
  EXPECT_EQ(text(2, 5, 0, 0, 0), ".word 0x0a00200b") << "FP32 is only a format of matrices";
  EXPECT_EQ(text(3, 8, 0, 0, 0), ".word 0x1000300b") << "widening is never stochastic";
}

}  // namespace
}  // namespace d1::test

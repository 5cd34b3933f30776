#include "verif/tests/isa/generator/assembler.h"

#include <cstring>
#include <stdexcept>

#include "verif/golden/bits.h"

namespace d1::test {
namespace {

using golden::SignExtend;

constexpr std::int64_t kUnbound = -1;

std::uint32_t WithImmediate(std::uint32_t bits, std::int64_t imm) {
  golden::Instruction instruction = golden::Decode(bits);
  instruction.imm = imm;
  const std::uint32_t patched = golden::Encode(instruction);
  if (golden::Decode(patched).imm != imm) {
    throw std::logic_error("a label is out of reach");
  }
  return patched;
}

}  // namespace

Assembler::Label Assembler::NewLabel() {
  labels_.push_back(kUnbound);
  return static_cast<Label>(labels_.size() - 1);
}

void Assembler::Bind(Label label) { labels_[static_cast<std::size_t>(label)] = words_.size(); }

Assembler::Label Assembler::Here() {
  const Label label = NewLabel();
  Bind(label);
  return label;
}

void Assembler::Branch(Op op, Reg rs1, Reg rs2, Label target) {
  uses_.push_back({words_.size(), target});
  R(op, kZero, rs1, rs2);
}

void Assembler::Jump(Label target, Reg link) {
  uses_.push_back({words_.size(), target});
  R(Op::kJal, link);
}

void Assembler::LoadAddress(Reg rd, Label target) {
  uses_.push_back({words_.size(), target});
  R(Op::kAuipc, rd);
  R(Op::kAddi, rd, rd);
}

void Assembler::LoadImmediate(Reg rd, std::uint64_t value) {
  const std::uint64_t low = SignExtend(value, 12);
  if (value == low) {
    return I(Op::kAddi, rd, kZero, low);
  }
  if (value == SignExtend(value, 32)) {
    I(Op::kLui, rd, kZero, value - low);
    return I(Op::kAddiw, rd, rd, low);
  }
  LoadImmediate(rd, golden::Signed(value - low) >> 12);
  I(Op::kSlli, rd, rd, 12);
  if (low != 0) {
    I(Op::kAddi, rd, rd, low);
  }
}

std::vector<std::uint8_t> Assembler::Finish() const {
  std::vector<std::uint32_t> words = words_;
  for (const auto [word, label] : uses_) {
    const std::int64_t target = labels_[static_cast<std::size_t>(label)];
    if (target == kUnbound) {
      throw std::logic_error("a label is not bound");
    }
    std::int64_t offset = 4 * (target - static_cast<std::int64_t>(word));
    if (golden::Decode(words[word]).op == Op::kAuipc) {
      const std::int64_t low = SignExtend(offset, 12);
      words[word + 1] = WithImmediate(words[word + 1], low);
      offset -= low;
    }
    words[word] = WithImmediate(words[word], offset);
  }
  std::vector<std::uint8_t> bytes(4 * words.size());
  std::memcpy(bytes.data(), words.data(), bytes.size());
  return bytes;
}

}  // namespace d1::test

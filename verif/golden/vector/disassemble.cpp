#include "verif/golden/disassemble.h"

#include <fmt/core.h>

#include "verif/golden/instruction.h"
#include "verif/golden/vector/instruction.h"

namespace d1::golden {
namespace {

std::string TypeText(std::uint64_t bits) {
  const VectorType type{bits};
  if (bits >= 0x100 || type.sew() > 64 || type.log2_lmul() < -3) {
    return std::to_string(bits);
  }
  const int lmul = type.log2_lmul();
  return fmt::format("e{}, m{}{}, t{}, m{}", type.sew(), lmul < 0 ? "f" : "",
                     1 << (lmul < 0 ? -lmul : lmul), "ua"[Bits(bits, 6, 6)],
                     "ua"[Bits(bits, 7, 7)]);
}

std::string OperandText(Operand operand, unsigned field) {
  switch (operand) {
    case Operand::kNone:
      return "";
    case Operand::kX:
      return std::string(RegisterName(field));
    case Operand::kF:
      return std::string(RegisterName(kFirstFloatRegister + field));
    case Operand::kSigned:
      return std::to_string(Signed(SignExtend(field, 5)));
    case Operand::kUnsigned:
      return std::to_string(field);
    default:
      return fmt::format("v{}", field);
  }
}

}  // namespace

std::string DisassembleVector(const VectorInstruction& instruction, std::uint32_t bits) {
  const Shape& shape = instruction.shape;
  const bool accesses = instruction.access != VectorAccess::kNone;
  std::string text =
      fmt::format("{} {}", instruction.name, OperandText(shape.vd, Bits(bits, 11, 7)));
  const auto append = [&](const std::string& operand) {
    text += operand.empty() ? "" : ", " + operand;
  };
  const std::string vs1 = OperandText(shape.vs1, Bits(bits, 19, 15));
  const std::string vs2 = shape.vs2 == Operand::kType
                              ? TypeText((bits & ~instruction.fixed_bits()) >> 20)
                              : OperandText(shape.vs2, Bits(bits, 24, 20));
  if (accesses || shape.accumulates || instruction.sets_type()) {
    append(accesses ? fmt::format("({})", vs1) : vs1);
    append(vs2);
  } else {
    append(vs2);
    append(vs1);
  }
  if (Bits(bits, 25, 25) == 0 && !instruction.sets_type()) {
    append(shape.masking == Masking::kOperand ? "v0" : "v0.t");
  }
  return text;
}

}  // namespace d1::golden

#include "verif/golden/vector/table.h"

#include <algorithm>

namespace d1::golden {
namespace {

unsigned Funct3(Category category, char source) {
  const bool vector = source == 'v';
  switch (category) {
    case Category::kOpf:
      return vector ? 0b001 : 0b101;
    case Category::kOpm:
      return vector ? 0b010 : 0b110;
    default:
      return vector ? 0b000 : source == 'x' ? 0b100 : 0b011;
  }
}

Operand SourceOperand(char source, Operand vector) {
  switch (source) {
    case 'x':
      return Operand::kX;
    case 'f':
      return Operand::kF;
    case 'i':
      return Operand::kSigned;
    case 'u':
      return Operand::kUnsigned;
    default:
      return vector;
  }
}

void AddConfigurationInstructions(VectorTable& table) {
  using enum Operand;
  constexpr std::uint32_t kMatch = kVectorOpcode | 0b111 << 12;
  table.push_back({"vsetvli", kMatch, {kX, kType, kX}});
  table.push_back({"vsetivli", kMatch | 0b11U << 30, {kX, kType, kUnsigned}});
  table.push_back({"vsetvl", kMatch | 0b10U << 30, {kX, kX, kX, Masking::kOperand}});
}

VectorTable BuildTable() {
  VectorTable table;
  AddConfigurationInstructions(table);
  AddIntegerInstructions(table);
  AddFloatInstructions(table);
  AddPermutationInstructions(table);
  AddMemoryInstructions(table);
  AddCustomInstructions(table);
  for (VectorInstruction& instruction : table) {
    instruction.match |= instruction.shape.masking == Masking::kNever ? kUnmasked : 0;
  }
  return table;
}

}  // namespace

void AddRows(VectorTable& table, Category category, VectorLoop loop,
             std::initializer_list<Row> rows, unsigned sew) {
  for (const Row& row : rows) {
    for (const char source : row.sources) {
      VectorInstruction& added = table.emplace_back();
      added.name = row.name;
      std::ranges::replace(added.name, '*', source == 'u' ? 'i' : source);
      added.match = row.code.funct6 << 26 | row.code.selector << 15 |
                    Funct3(category, source) << 12 | kVectorOpcode;
      added.shape = row.shape;
      if (row.shape.vs1 != Operand::kNone) {
        added.shape.vs1 = SourceOperand(source, row.shape.vs1);
      }
      added.loop = loop;
      added.function = row.function;
      added.only_sew = category == Category::kOpf ? sew : 0;
    }
  }
}

std::uint32_t VectorInstruction::fixed_bits() const {
  constexpr std::uint32_t kOpcodeAndFunct3 = 0x707F;
  if (shape.vs2 == Operand::kType) {
    return kOpcodeAndFunct3 | (shape.vs1 == Operand::kX ? 0b10U : 0b11U) << 30;
  }
  return kOpcodeAndFunct3 | 0x3FU << 26 | (shape.masking == Masking::kOptional ? 0 : kUnmasked) |
         (shape.vs2 == Operand::kNone ? 0x1F << 20 : 0) |
         (shape.vs1 == Operand::kNone ? 0x1F << 15 : 0);
}

const std::vector<VectorInstruction>& VectorInstructions() {
  static const VectorTable kTable = BuildTable();
  return kTable;
}

const VectorInstruction* DecodeVector(std::uint32_t bits) {
  for (const VectorInstruction& instruction : VectorInstructions()) {
    if ((bits & instruction.fixed_bits()) == instruction.match) {
      return &instruction;
    }
  }
  return nullptr;
}

}  // namespace d1::golden

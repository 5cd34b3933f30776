// How the *_instructions.cpp files write their parts of the table.
#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "verif/golden/vector/execution.h"
#include "verif/golden/vector/instruction.h"

namespace d1::golden {

using VectorTable = std::vector<VectorInstruction>;

inline constexpr std::uint32_t kVectorOpcode = 0x57;
inline constexpr std::uint32_t kUnmasked = 1 << 25;

// The columns of the specification's instruction listing.
enum class Category : std::uint8_t { kOpi, kOpm, kOpf };

struct Code {
  unsigned funct6 = 0;
  unsigned selector = 0;  // The vs1 field of an instruction that has no such operand.
};

// Stands for one instruction for each letter of `sources`: v, x, f, i, or u for an unsigned
// immediate. The letter takes the place of the name's `*`.
struct Row {
  std::string_view name;
  std::string_view sources;
  Code code;
  Shape shape;
  ElementFunction function = nullptr;
};

// An ElementFunction from an expression in the Element `e`.
#define VALUE(...) [](Element& e) -> std::uint64_t { return __VA_ARGS__; }

// `sew` is the one at which kOpf's rows exist.
void AddRows(VectorTable& table, Category category, VectorLoop loop,
             std::initializer_list<Row> rows, unsigned sew = kElen);

void AddIntegerInstructions(VectorTable& table);
void AddFloatInstructions(VectorTable& table);
void AddPermutationInstructions(VectorTable& table);
void AddMemoryInstructions(VectorTable& table);
void AddCustomInstructions(VectorTable& table);

namespace shape {
using enum Operand;
inline constexpr Shape kBinary{};
inline constexpr Shape kUnary{.vs1 = kNone};
inline constexpr Shape kMultiplyAdd{.accumulates = true};
inline constexpr Shape kWideningMultiplyAdd{.vd = kDouble, .accumulates = true};
inline constexpr Shape kCompare{.vd = kMask};
inline constexpr Shape kWithV0{.masking = Masking::kOperand};
inline constexpr Shape kMove{.vs2 = kNone, .masking = Masking::kNever};
inline constexpr Shape kReduction{.vd = kFirst, .vs1 = kFirst};
}  // namespace shape

}  // namespace d1::golden

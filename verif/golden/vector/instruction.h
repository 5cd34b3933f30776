// The table of vector instructions, from which decoding, legality, execution and disassembly work.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "verif/golden/vector/operation.h"

namespace d1::golden {

struct Element;
struct VectorExecution;

// What one of the three register fields names.
enum class Operand : std::uint8_t {
  kNone,  // The field is part of the opcode.
  // A register group whose EEW is SEW, or a multiple of it,
  kSew,
  kDouble,
  kHalf,
  kQuarter,
  // or is fixed.
  kEew8,
  kEew16,
  kEew32,
  kMask,
  kFirst,        // Element 0 of one register, at SEW,
  kDoubleFirst,  // or at twice SEW.
  kX,
  kF,
  kSigned,  // Immediates.
  kUnsigned,
  kType,  // A value for vtype.
};

enum class Masking : std::uint8_t {
  kOptional,
  kNever,    // vm is 1.
  kOperand,  // vm is 0, and v0 holds carries or choices for a body that is all active.
};

// How many elements an instruction's body has.
enum class Extent : std::uint8_t { kVl, kMaskBytes, kWholeRegisters };

struct Shape {
  Operand vd = Operand::kSew;
  Operand vs2 = Operand::kSew;
  Operand vs1 = Operand::kSew;
  Masking masking = Masking::kOptional;
  bool disjoint = false;     // vd may overlap no source, nor v0 if masked.
  bool accumulates = false;  // Assembly names vs1 before vs2.
  Extent extent = Extent::kVl;
  unsigned registers = 0;  // For kWholeRegisters.
};

// Goes through the elements.
using VectorLoop = void (*)(VectorExecution&);
// The value of one element of vd, which is then cut to its width; or one step of a reduction.
using ElementFunction = std::uint64_t (*)(Element&);

struct VectorInstruction {
  std::string name;
  std::uint32_t match = 0;  // The value of every bit that belongs to no operand.
  Shape shape;
  VectorLoop loop = nullptr;  // Null for vset*.
  ElementFunction function = nullptr;
  unsigned only_sew = 0;  // A floating-point instruction has one SEW; the others have this at 0.
  VectorAccess access = VectorAccess::kNone;
  unsigned fields = 1;  // Of a segment.
  bool fault_only_first = false;

  [[nodiscard]] bool is_float() const { return only_sew != 0; }
  [[nodiscard]] bool sets_type() const { return loop == nullptr; }
  [[nodiscard]] std::uint32_t fixed_bits() const;
};

const std::vector<VectorInstruction>& VectorInstructions();

// Null if the bits are a vector instruction under no vtype.
const VectorInstruction* DecodeVector(std::uint32_t bits);

// Sets the operation's `masked` and register groups from its instruction, bits and vtype. False if
// that combination is reserved.
bool PlaceOperands(VectorOperation& operation);

std::string DisassembleVector(const VectorInstruction& instruction, std::uint32_t bits);

}  // namespace d1::golden

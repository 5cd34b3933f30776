// The table of encodings, from which the decoder, the encoder and the disassembler all work.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "verif/golden/instruction.h"

namespace d1::golden {

// The bits that hold one operand, and what they mean.
enum class Field : std::uint8_t {
  kNone,
  kXd,
  kXs1,
  kXs2,
  kFd,
  kFs1,
  kFs2,
  kFs3,
  kBase,  // rs1 as an address.
  kSignedImmediate,
  kUpperImmediate,
  kStoreOffset,
  kBranchOffset,
  kJumpOffset,
  kShift5,
  kShift6,
  kRounding,
  kOrdering,
  kCsrNumber,
  kCsrValue,
  kFormat,
  kIgnored,  // All of a fence but its opcode and funct3.
};

// Operands in assembly order.
using Form = std::array<Field, 5>;

struct Encoding {
  Op op;
  std::string_view name;
  Group group;
  Form form;
  std::uint32_t match;  // The value of every bit that belongs to no operand.
};

// In the order of Op.
const std::array<Encoding, kOpCount>& Encodings();

inline const Encoding& EncodingOf(Op op) { return Encodings().at(static_cast<unsigned>(op)); }

inline Group GroupOf(Op op) { return op == Op::kIllegal ? Group::kIllegal : EncodingOf(op).group; }

}  // namespace d1::golden

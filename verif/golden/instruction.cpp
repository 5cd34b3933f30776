#include "verif/golden/instruction.h"

#include "verif/golden/bits.h"
#include "verif/golden/encoding.h"
#include "verif/golden/formats.h"
#include "verif/golden/fp32.h"

namespace d1::golden {
namespace {

constexpr std::uint32_t kIgnoredBits = 0xFFFF'8F80;

std::uint32_t Pack(Field field, const Instruction& in) {
  const auto imm = [&](unsigned high, unsigned low) { return Bits(in.imm, high, low); };
  switch (field) {
    using enum Field;
    case kXd:
    case kFd:
      return Bits(in.rd, 4, 0) << 7;
    case kXs1:
    case kFs1:
    case kBase:
    case kCsrValue:
      return Bits(in.rs1, 4, 0) << 15;
    case kXs2:
    case kFs2:
      return Bits(in.rs2, 4, 0) << 20;
    case kFs3:
      return Bits(in.rs3, 4, 0) << 27;
    case kSignedImmediate:
    case kCsrNumber:
      return imm(11, 0) << 20;
    case kUpperImmediate:
      return imm(31, 12) << 12;
    case kStoreOffset:
      return imm(11, 5) << 25 | imm(4, 0) << 7;
    case kBranchOffset:
      return imm(12, 12) << 31 | imm(10, 5) << 25 | imm(4, 1) << 8 | imm(11, 11) << 7;
    case kJumpOffset:
      return imm(20, 20) << 31 | imm(10, 1) << 21 | imm(11, 11) << 20 | imm(19, 12) << 12;
    case kShift5:
      return imm(4, 0) << 20;
    case kShift6:
      return imm(5, 0) << 20;
    case kRounding:
      return Bits(in.mode, 2, 0) << 12;
    case kOrdering:
      return Bits(in.mode, 1, 0) << 25;
    case kFormat:
      return imm(2, 0) << 25;
    case kIgnored:
      return in.imm & kIgnoredBits;
    case kNone:
      break;
  }
  return 0;
}

// False if the field holds a reserved value.
bool Unpack(Field field, std::uint32_t word, Instruction& in) {
  const auto bits = [&](unsigned high, unsigned low) { return Bits(word, high, low); };
  switch (field) {
    using enum Field;
    case kXd:
      in.rd = bits(11, 7);
      break;
    case kXs1:
    case kBase:
    case kCsrValue:
      in.rs1 = bits(19, 15);
      break;
    case kXs2:
      in.rs2 = bits(24, 20);
      break;
    case kFd:
      in.rd = kFirstFloatRegister + bits(11, 7);
      break;
    case kFs1:
      in.rs1 = kFirstFloatRegister + bits(19, 15);
      break;
    case kFs2:
      in.rs2 = kFirstFloatRegister + bits(24, 20);
      break;
    case kFs3:
      in.rs3 = kFirstFloatRegister + bits(31, 27);
      break;
    case kSignedImmediate:
      in.imm = SignExtend(bits(31, 20), 12);
      break;
    case kCsrNumber:
      in.imm = bits(31, 20);
      break;
    case kUpperImmediate:
      in.imm = bits(31, 12) << 12;
      break;
    case kStoreOffset:
      in.imm = SignExtend(bits(31, 25) << 5 | bits(11, 7), 12);
      break;
    case kBranchOffset:
      in.imm = SignExtend(
          bits(31, 31) << 12 | bits(7, 7) << 11 | bits(30, 25) << 5 | bits(11, 8) << 1, 13);
      break;
    case kJumpOffset:
      in.imm = SignExtend(
          bits(31, 31) << 20 | bits(19, 12) << 12 | bits(20, 20) << 11 | bits(30, 21) << 1, 21);
      break;
    case kShift5:
      in.imm = bits(24, 20);
      break;
    case kShift6:
      in.imm = bits(25, 20);
      break;
    case kOrdering:
      in.mode = bits(26, 25);
      break;
    case kIgnored:
      in.imm = word & kIgnoredBits;
      break;
    case kRounding:
      in.mode = bits(14, 12);
      return Rounding{in.mode} <= Rounding::kNearestAway || in.mode == kDynamicRounding;
    case kFormat:
      in.imm = bits(27, 25);
      return static_cast<Format>(in.imm) <= Format::kUhp;
    case kNone:
      break;
  }
  return true;
}

}  // namespace

std::uint32_t Encode(const Instruction& instruction) {
  const Encoding& encoding = EncodingOf(instruction.op);
  std::uint32_t bits = encoding.match;
  for (const Field field : encoding.form) {
    bits |= Pack(field, instruction);
  }
  return bits;
}

Instruction Decode(std::uint32_t bits) {
  // An encoding's fixed bits are those that no operand can change.
  static const auto kFixedBits = [] {
    std::array<std::uint32_t, kOpCount> masks{};
    for (const Encoding& encoding : Encodings()) {
      const std::uint32_t ones = Encode({encoding.op, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, -1});
      masks[static_cast<unsigned>(encoding.op)] = ~(ones ^ encoding.match);
    }
    return masks;
  }();

  for (const Encoding& encoding : Encodings()) {
    if ((bits & kFixedBits[static_cast<unsigned>(encoding.op)]) != encoding.match) {
      continue;
    }
    Instruction instruction{.op = encoding.op};
    for (const Field field : encoding.form) {
      if (!Unpack(field, bits, instruction)) {
        return {};
      }
    }
    return instruction;
  }
  return {};
}

}  // namespace d1::golden

// The little decoding that the harness needs to follow a program from outside.
#pragma once

#include <cstdint>

namespace d1::sim {

enum class Opcode : std::uint8_t {
  kLoad = 0x03,
  kLoadFp = 0x07,
  kCustom = 0x0B,
  kStore = 0x23,
  kStoreFp = 0x27,
  kVectorCustom = 0x2B,
  kAtomic = 0x2F,
  kVector = 0x57,
  kBranch = 0x63,
  kJalr = 0x67,
  kJal = 0x6F,
  kSystem = 0x73,
};

// The first f register, where one number names both files.
inline constexpr unsigned kFirstFpRegister = 32;

struct InstructionFields {
  std::uint32_t bits = 0;

  [[nodiscard]] constexpr unsigned Field(unsigned high, unsigned low) const {
    return (bits >> low) & ((2U << (high - low)) - 1);
  }
  // Bit 31, copied into bit `position` and all above.
  [[nodiscard]] constexpr std::uint64_t Sign(unsigned position) const {
    return Field(31, 31) != 0 ? ~std::uint64_t{0} << position : 0;
  }

  [[nodiscard]] constexpr Opcode opcode() const { return static_cast<Opcode>(Field(6, 0)); }
  [[nodiscard]] constexpr unsigned rd() const { return Field(11, 7); }
  [[nodiscard]] constexpr unsigned funct3() const { return Field(14, 12); }
  [[nodiscard]] constexpr unsigned rs1() const { return Field(19, 15); }
  [[nodiscard]] constexpr unsigned rs2() const { return Field(24, 20); }
  [[nodiscard]] constexpr unsigned funct7() const { return Field(31, 25); }
  [[nodiscard]] constexpr unsigned csr() const { return Field(31, 20); }

  [[nodiscard]] constexpr std::uint64_t load_offset() const { return Sign(11) | Field(30, 20); }
  [[nodiscard]] constexpr std::uint64_t store_offset() const {
    return Sign(11) | Field(30, 25) << 5 | Field(11, 7);
  }
  [[nodiscard]] constexpr std::uint64_t branch_offset() const {
    return Sign(12) | Field(7, 7) << 11 | Field(30, 25) << 5 | Field(11, 8) << 1;
  }
  [[nodiscard]] constexpr std::uint64_t jump_offset() const {
    return Sign(20) | Field(19, 12) << 12 | Field(20, 20) << 11 | Field(30, 21) << 1;
  }

  // Sixteen zero bits are no instruction at all.
  [[nodiscard]] constexpr bool IsCompressed() const {
    return Field(1, 0) != 3 && Field(15, 0) != 0;
  }
  [[nodiscard]] constexpr bool IsCsrAccess() const {
    return opcode() == Opcode::kSystem && funct3() != 0;
  }
  [[nodiscard]] constexpr bool IsVector() const {
    const bool accesses = opcode() == Opcode::kLoadFp || opcode() == Opcode::kStoreFp;
    return opcode() == Opcode::kVector || opcode() == Opcode::kVectorCustom ||
           (accesses && (funct3() == 0 || funct3() > 4));
  }
  [[nodiscard]] constexpr bool IsMret() const { return bits == 0x3020'0073; }
  [[nodiscard]] constexpr bool IsWfi() const { return bits == 0x1050'0073; }
  [[nodiscard]] constexpr bool IsStoreConditional() const {
    return opcode() == Opcode::kAtomic && Field(31, 27) == 3;
  }
  [[nodiscard]] constexpr bool IsThreadStop() const { return IsCustom(0, 1); }
  [[nodiscard]] constexpr bool IsSemaphorePost() const { return IsCustom(1, 0); }
  [[nodiscard]] constexpr bool IsSemaphoreWait() const { return IsCustom(1, 1); }
  [[nodiscard]] constexpr bool IsSemaphoreReach() const { return IsCustom(1, 3); }
  [[nodiscard]] constexpr bool IsMatrixShape() const { return IsCustom(4, 4); }
  [[nodiscard]] constexpr bool IsMatrixMultiply() const { return IsCustom(4, 6); }
  [[nodiscard]] constexpr bool IsDmaCopy() const { return IsCustom(5, 3); }
  [[nodiscard]] constexpr bool IsDmaList() const { return IsCustom(5, 4); }
  [[nodiscard]] constexpr bool IsDmaCommand() const { return IsDmaCopy() || IsDmaList(); }

 private:
  [[nodiscard]] constexpr bool IsCustom(unsigned group, unsigned operation) const {
    return opcode() == Opcode::kCustom && funct3() == group && funct7() == operation;
  }
};

}  // namespace d1::sim

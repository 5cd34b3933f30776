// One vector operation under way.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

#include "verif/golden/bits.h"
#include "verif/golden/vector/instruction.h"

namespace d1::golden {

// The elements of a register group.
class Elements {
 public:
  Elements(std::span<std::uint8_t> registers, RegisterGroup group)
      : bytes_(registers.data() + group.first * (registers.size() / kVectorRegisters)),
        eew_(group.eew) {}

  // Zero-extended. Each element of an absent group is 0.
  [[nodiscard]] std::uint32_t operator[](std::size_t i) const {
    switch (eew_) {
      case 32:
        return Get<std::uint32_t>(i);
      case 16:
        return Get<std::uint16_t>(i);
      case 8:
        return bytes_[i];
      case 1:
        return bytes_[i / 8] >> (i % 8) & 1;
      default:
        return 0;
    }
  }

  // Keeps the low bits of `value`.
  void Set(std::size_t i, std::uint32_t value) {
    switch (eew_) {
      case 32:
        return Put<std::uint32_t>(i, value);
      case 16:
        return Put<std::uint16_t>(i, value);
      case 8:
        return Put<std::uint8_t>(i, value);
      default:
        bytes_[i / 8] = (bytes_[i / 8] & ~(1 << (i % 8))) | (value & 1) << (i % 8);
    }
  }

 private:
  template <typename Word>
  [[nodiscard]] Word Get(std::size_t i) const {
    Word word = 0;
    std::memcpy(&word, bytes_ + i * sizeof word, sizeof word);
    return word;
  }

  template <typename Word>
  void Put(std::size_t i, Word word) {
    std::memcpy(bytes_ + i * sizeof word, &word, sizeof word);
  }

  std::uint8_t* bytes_;
  unsigned eew_;
};

struct VectorExecution {
  const VectorOperation& op;
  std::span<std::uint8_t> registers;
  VectorMemory& memory;
  std::uint32_t sram_bytes;

  VectorOutcome outcome{};
  Elements vd{registers, op.vd};
  Elements vs2{registers, op.vs2};
  Elements vs1{registers, op.vs1};
  Elements v0{registers, {.first = 0, .count = 1, .eew = 1}};
  bool all_active = !op.masked || op.instruction->shape.masking == Masking::kOperand;

  [[nodiscard]] bool Active(unsigned i) const { return all_active || v0[i] != 0; }
  [[nodiscard]] unsigned vlmax() const {
    return op.vtype.Vlmax(8 * registers.size() / kVectorRegisters);
  }
};

// What an ElementFunction sees. The operands are zero-extended.
struct Element {
  VectorExecution& x;
  unsigned sew = x.op.vtype.sew();
  Rounding frm = x.op.frm;
  unsigned i = 0;
  std::uint64_t vd = 0;
  std::uint64_t vs2 = 0;
  std::uint64_t vs1 = 0;    // Or the scalar, cut to SEW; in a reduction, the result so far.
  std::uint64_t count = 0;  // The function's own: it lasts from one active element to the next.

  [[nodiscard]] std::int64_t signed_vs2() const { return Signed(SignExtend(vs2, x.op.vs2.eew)); }
  [[nodiscard]] std::int64_t signed_vs1() const { return Signed(SignExtend(vs1, sew)); }
  [[nodiscard]] unsigned v0() const { return x.v0[i]; }

  std::uint32_t Raise(FpResult result) {
    x.outcome.fflags |= result.flags;
    return result.value;
  }
};

// Sets each active element of vd. Ascending order makes every legal overlap safe.
void ForEachElement(VectorExecution& x);

// Folds the active elements of vs2 into vs1[0] in ascending order, and sets vd[0].
void Reduce(VectorExecution& x);

}  // namespace d1::golden

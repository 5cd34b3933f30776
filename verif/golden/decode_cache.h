// Spares a loop from decoding its instructions again. An entry is tagged with the bits that it came
// from, so no store has to invalidate it.
#pragma once

#include <cstdint>
#include <vector>

#include "verif/golden/encoding.h"
#include "verif/golden/instruction.h"
#include "verif/golden/vector/instruction.h"

namespace d1::golden {

class DecodeCache {
 public:
  struct Entry {
    std::uint32_t bits = 0;  // Zero is illegal, so a fresh entry is a true one.
    Group group = Group::kIllegal;
    Instruction instruction;
    const VectorInstruction* vector = nullptr;  // If set, the two above are kIllegal.
  };

  const Entry& Lookup(std::uint64_t pc, std::uint32_t bits) {
    Entry& entry = entries_[pc / 4 % kEntries];
    if (entry.bits != bits) [[unlikely]] {
      const Instruction instruction = Decode(bits);
      entry = {bits, GroupOf(instruction.op), instruction,
               instruction.op == Op::kIllegal ? DecodeVector(bits) : nullptr};
    }
    return entry;
  }

 private:
  static constexpr unsigned kEntries = 1 << 14;

  std::vector<Entry> entries_ = std::vector<Entry>(kEntries);
};

}  // namespace d1::golden

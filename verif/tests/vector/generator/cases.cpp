#include "verif/tests/vector/generator/cases.h"

#include <algorithm>
#include <string_view>
#include <utility>

namespace d1::test {

using golden::RegisterGroup;
using golden::VectorInstruction;
using golden::VectorOperation;
using golden::VectorType;

std::vector<VectorType> LegalTypes() {
  std::vector<VectorType> types;
  for (std::uint64_t bits = 0; bits < 0x40; ++bits) {
    if (!VectorType::Grant(bits).illegal()) {
      types.push_back({bits});
    }
  }
  return types;
}

std::optional<VectorOperation> Place(const VectorInstruction& instruction, std::uint32_t bits,
                                     VectorType type) {
  VectorOperation operation{
      .instruction = &instruction, .bits = bits, .access = instruction.access, .vtype = type};
  return golden::PlaceOperands(operation) ? std::optional(operation) : std::nullopt;
}

bool WritesOverASource(const VectorOperation& operation) {
  const RegisterGroup& vd = operation.vd;
  const auto overlaps = [&](const RegisterGroup& source) {
    return vd.first < source.first + source.count && source.first < vd.first + vd.count;
  };
  return operation.access != golden::VectorAccess::kStore &&
         (overlaps(operation.vs2) || overlaps(operation.vs1));
}

std::vector<VectorCase> EveryCase(Dice& dice) {
  constexpr std::uint32_t kRoomyOperands = 8 << 7 | 16 << 15 | 24 << 20;
  std::vector<VectorCase> cases;
  for (const VectorType type : LegalTypes()) {
    for (const VectorInstruction& in : golden::VectorInstructions()) {
      if (in.sets_type() || !Place(in, in.match | (kRoomyOperands & ~in.fixed_bits()), type)) {
        continue;
      }
      const unsigned masked = dice.Below(2);
      const unsigned overlapped = dice.Below(2);
      for (unsigned length = 0; length < kLengths; ++length) {
        cases.push_back({&in, type, static_cast<Length>(length), length % 2 == masked,
                         length % 2 == overlapped});
      }
    }
  }
  dice.Shuffle(cases);
  return cases;
}

bool QemuCanJudge(const VectorInstruction& instruction) {
  constexpr std::string_view kLacking[] = {"bf16", ".rtz", "vfredusum", "vcvt.", "vzip."};
  return std::ranges::none_of(kLacking, [&](std::string_view part) {
    return instruction.name.find(part) != std::string::npos;
  });
}

}  // namespace d1::test

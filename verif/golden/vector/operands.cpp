// The rules of register groups and their overlaps: sections 3.4.2, 5.2, 5.3 and 7.8 of RVV 1.0.
#include <algorithm>
#include <bit>

#include "verif/golden/vector/instruction.h"

namespace d1::golden {
namespace {

constexpr unsigned kLargestGroup = 8;

struct Group {
  unsigned first = 0;
  unsigned count = 0;
  unsigned eew = 0;
  bool fractional = false;

  [[nodiscard]] unsigned end() const { return first + count; }
};

// Zero for an operand that is not in vector registers.
unsigned EewOf(Operand operand, unsigned sew) {
  // clang-format off
  switch (operand) {
    using enum Operand;
    case kSew:    case kFirst:        return sew;
    case kDouble: case kDoubleFirst:  return 2 * sew;
    case kHalf:                       return sew / 2;
    case kQuarter:                    return sew / 4;
    case kEew8:                       return 8;
    case kEew16:                      return 16;
    case kEew32:                      return 32;
    case kMask:                       return 1;
    default:                          return 0;
  }
  // clang-format on
}

bool IsOneElement(Operand operand) {
  return operand == Operand::kFirst || operand == Operand::kDoubleFirst;
}

std::optional<Group> GroupOf(Operand operand, unsigned first, const Shape& shape, VectorType type) {
  Group group{.first = first, .count = 1, .eew = EewOf(operand, type.sew())};
  if (group.eew == 0) {
    return Group{};
  }
  if (operand == Operand::kMask) {
    return group;
  }
  if (shape.extent == Extent::kWholeRegisters) {
    group.count = shape.registers;
  } else if (shape.extent == Extent::kVl && !IsOneElement(operand)) {
    const int log2_emul =
        type.log2_lmul() + std::countr_zero(group.eew) - std::countr_zero(type.sew());
    group.count = 1U << std::max(log2_emul, 0);
    group.fractional = log2_emul < 0;
  }
  if (group.eew < 8 || group.eew > kElen || group.count > kLargestGroup ||
      first % group.count != 0) {
    return std::nullopt;
  }
  return group;
}

bool Overlap(const Group& a, const Group& b) { return a.first < b.end() && b.first < a.end(); }

bool MayOverlap(const Group& destination, const Group& source) {
  if (destination.eew > source.eew) {
    return !source.fractional && source.end() == destination.end();
  }
  return destination.eew == source.eew || destination.first == source.first;
}

bool OverlapsAreLegal(const Shape& shape, bool masked, const Group& vd, const Group& vs2,
                      const Group& vs1) {
  if (vd.count == 0 || IsOneElement(shape.vd)) {
    return true;
  }
  if (masked && vd.first == 0 && (shape.vd != Operand::kMask || shape.disjoint)) {
    return false;
  }
  const auto allows = [&](const Group& source) {
    return !Overlap(vd, source) || (!shape.disjoint && MayOverlap(vd, source));
  };
  return allows(vs2) && allows(vs1);
}

RegisterGroup Packed(const Group& group) {
  return {static_cast<std::uint8_t>(group.first), static_cast<std::uint8_t>(group.count),
          static_cast<std::uint8_t>(group.eew)};
}

}  // namespace

bool PlaceOperands(VectorOperation& operation) {
  const VectorInstruction& in = *operation.instruction;
  const Shape& shape = in.shape;
  const VectorType type = operation.vtype;
  const bool needs_type =
      in.access == VectorAccess::kNone || shape.extent != Extent::kWholeRegisters;
  if ((type.illegal() && needs_type) || (in.is_float() && type.sew() != in.only_sew)) {
    return false;
  }
  std::optional<Group> vd = GroupOf(shape.vd, Bits(operation.bits, 11, 7), shape, type);
  const std::optional<Group> vs2 = GroupOf(shape.vs2, Bits(operation.bits, 24, 20), shape, type);
  const std::optional<Group> vs1 = GroupOf(shape.vs1, Bits(operation.bits, 19, 15), shape, type);
  if (!vd || !vs2 || !vs1) {
    return false;
  }
  vd->count *= in.fields;
  if (vd->count > kLargestGroup || vd->end() > kVectorRegisters) {
    return false;
  }
  operation.masked = Bits(operation.bits, 25, 25) == 0;
  operation.vd = Packed(*vd);
  operation.vs2 = Packed(*vs2);
  operation.vs1 = Packed(*vs1);
  return in.access == VectorAccess::kStore ||
         OverlapsAreLegal(shape, operation.masked, *vd, *vs2, *vs1);
}

}  // namespace d1::golden

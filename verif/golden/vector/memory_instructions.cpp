// Loads and stores: chapter 7 of RVV 1.0.
#include <fmt/core.h>

#include "verif/golden/config.h"
#include "verif/golden/effects.h"
#include "verif/golden/vector/table.h"

namespace d1::golden {
namespace {

using enum Operand;

// The cause of the trap, if the access takes one.
std::optional<std::uint64_t> Refusal(const VectorExecution& x, std::uint64_t address,
                                     unsigned size) {
  const bool stores = x.op.access == VectorAccess::kStore;
  if (address % size != 0) {
    return stores ? cause::kMisalignedStore : cause::kMisalignedLoad;
  }
  if (address - kSramBase >= x.sram_bytes) {
    return stores ? cause::kStoreFault : cause::kLoadFault;
  }
  return std::nullopt;
}

void Access(VectorExecution& x) {
  const VectorOperation& op = x.op;
  const unsigned fields = op.instruction->fields;
  const unsigned size = op.vd.eew / 8;
  const unsigned field_elements =
      op.vd.count / fields * (x.registers.size() / kVectorRegisters) / size;
  for (unsigned i = op.vstart; i < op.vl; ++i) {
    if (!x.Active(i)) {
      continue;
    }
    const std::uint64_t segment = op.scalar + (op.vs2.count != 0 ? x.vs2[i] : i * op.stride);
    for (unsigned field = 0; field < fields; ++field) {
      const std::uint64_t address = segment + field * size;
      if (const std::optional<std::uint64_t> cause = Refusal(x, address, size)) {
        if (op.instruction->fault_only_first && i > 0) {
          x.outcome.trimmed_vl = i;
        } else {
          x.outcome.fault = {*cause, address, i};
        }
        return;
      }
      const unsigned element = field * field_elements + i;
      if (op.access == VectorAccess::kStore) {
        x.memory.Store(address, size, x.vd[element]);
      } else {
        x.vd.Set(element, x.memory.Load(address, size));
      }
    }
  }
}

struct Width {
  unsigned bits;
  unsigned funct3;
  Operand operand;
};
constexpr Width kWidths[] = {{8, 0b000, kEew8}, {16, 0b101, kEew16}, {32, 0b110, kEew32}};

// The mop field, and lumop or sumop.
enum Addressing : std::uint32_t {
  kUnitStride = 0,
  kUnordered = 1 << 26,
  kStrided = 2 << 26,
  kOrdered = 3 << 26,
  kWholeRegisters = 0b01000 << 20,
  kMaskBytes = 0b01011 << 20,
  kFaultOnlyFirst = 0b10000 << 20,
};

void AddAccesses(VectorTable& table, VectorAccess access, const Width& width, unsigned nf) {
  const bool loads = access == VectorAccess::kLoad;
  const auto add = [&](const std::string& name, Addressing addressing, const Shape& shape) {
    table.push_back(
        {.name = fmt::format("v{}{}.v", loads ? 'l' : 's', name),
         .match = (nf - 1) << 29 | addressing | width.funct3 << 12 | (loads ? 0x07 : 0x27),
         .shape = shape,
         .loop = Access,
         .access = access,
         .fields = addressing == kWholeRegisters ? 1 : nf,
         .fault_only_first = addressing == kFaultOnlyFirst});
  };
  const std::string segment = nf == 1 ? "" : fmt::format("seg{}", nf);
  const std::string data = fmt::format("{}e{}", segment, width.bits);
  const std::string indices = fmt::format("x{}ei{}", segment, width.bits);
  const Shape contiguous{width.operand, kNone, kX};
  const Shape indexed{.vs2 = width.operand, .vs1 = kX, .disjoint = nf > 1};

  add(data, kUnitStride, contiguous);
  add("s" + data, kStrided, {width.operand, kX, kX});
  add("u" + indices, kUnordered, indexed);
  add("o" + indices, kOrdered, indexed);
  if (loads) {
    add(data + "ff", kFaultOnlyFirst, contiguous);
  }

  Shape unmasked = contiguous;
  unmasked.masking = Masking::kNever;
  if (nf == 1 && width.bits == 8) {
    unmasked.extent = Extent::kMaskBytes;
    add("m", kMaskBytes, unmasked);
  }
  if (8 % nf == 0 && (loads || width.bits == 8)) {
    unmasked.extent = Extent::kWholeRegisters;
    unmasked.registers = nf;
    add(loads ? fmt::format("{}re{}", nf, width.bits) : fmt::format("{}r", nf), kWholeRegisters,
        unmasked);
  }
}

}  // namespace

void AddMemoryInstructions(VectorTable& table) {
  for (unsigned nf = 1; nf <= 8; ++nf) {
    for (const Width& width : kWidths) {
      AddAccesses(table, VectorAccess::kLoad, width, nf);
      AddAccesses(table, VectorAccess::kStore, width, nf);
    }
  }
}

}  // namespace d1::golden

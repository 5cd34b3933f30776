#include "verif/golden/vector/execution.h"

namespace d1::golden {
namespace {

// An x register is cut to SEW. A BF16 value that is not NaN-boxed counts as the canonical NaN.
std::uint64_t ScalarElement(const VectorOperation& op) {
  const unsigned sew = op.vtype.sew();
  const bool unboxed =
      op.instruction->shape.vs1 == Operand::kF && sew == 16 && Bits(op.scalar, 31, 16) != 0xFFFF;
  return unboxed ? fp32::kCanonicalNan >> 16 : op.scalar & LowMask(sew);
}

}  // namespace

void ForEachElement(VectorExecution& x) {
  const ElementFunction function = x.op.instruction->function;
  Element e{.x = x, .vs1 = ScalarElement(x.op)};
  for (unsigned i = 0; i < x.op.vl; ++i) {
    if (x.Active(i)) {
      e.i = i;
      e.vd = x.vd[i];
      e.vs2 = x.vs2[i];
      if (x.op.vs1.count != 0) {
        e.vs1 = x.vs1[i];
      }
      x.vd.Set(i, function(e));
    }
  }
}

void Reduce(VectorExecution& x) {
  if (x.op.vl == 0) {
    return;
  }
  Element e{.x = x, .vs1 = x.vs1[0]};
  for (unsigned i = 0; i < x.op.vl; ++i) {
    if (x.Active(i)) {
      e.vs2 = x.vs2[i];
      e.vs1 = x.op.instruction->function(e) & LowMask(x.op.vd.eew);
    }
  }
  x.vd.Set(0, e.vs1);
}

VectorOutcome Perform(const VectorOperation& operation, std::span<std::uint8_t> registers,
                      VectorMemory& memory, std::uint32_t sram_bytes) {
  VectorExecution x{operation, registers, memory, sram_bytes};
  operation.instruction->loop(x);
  return x.outcome;
}

}  // namespace d1::golden

// The scalar side of a vector instruction: vset*, legality, and what it hands to vector/.
#include <algorithm>

#include "verif/golden/execution.h"
#include "verif/golden/vector/instruction.h"

namespace d1::golden {
namespace {

std::uint64_t ScalarOperand(const Thread& thread, Operand operand, unsigned field) {
  switch (operand) {
    case Operand::kX:
      return thread.registers[field];
    case Operand::kF:
      return thread.registers[kFirstFloatRegister + field];
    case Operand::kSigned:
      return SignExtend(field, 5);
    case Operand::kUnsigned:
      return field;
    default:
      return 0;
  }
}

void SetType(Execution& x, const VectorInstruction& in) {
  VectorState& vector = x.thread.vector;
  const std::uint32_t bits = x.effects.instruction;
  const unsigned rd = Bits(bits, 11, 7);
  const unsigned rs1 = Bits(bits, 19, 15);
  std::uint64_t avl = ScalarOperand(x.thread, in.shape.vs1, rs1);
  if (in.shape.vs1 == Operand::kX && rs1 == 0) {
    avl = rd == 0 ? vector.vl : ~0ULL;
  }
  vector.vtype =
      VectorType::Grant(in.shape.vs2 == Operand::kType ? (bits & ~in.fixed_bits()) >> 20
                                                       : x.thread.registers[Bits(bits, 24, 20)]);
  const unsigned vlmax = vector.vtype.illegal() ? 0 : vector.vtype.Vlmax(x.state.config.vlen);
  vector.vl = std::min<std::uint64_t>(avl, vlmax);
  vector.vstart = 0;
  WriteRegister(x.thread, x.effects, rd, vector.vl);
}

unsigned EffectiveLength(const VectorOperation& op, unsigned vl, unsigned vlen) {
  switch (op.instruction->shape.extent) {
    case Extent::kMaskBytes:
      return (vl + 7) / 8;
    case Extent::kWholeRegisters:
      return op.vd.count * vlen / op.vd.eew;
    default:
      return vl;
  }
}

// False if the instruction is illegal.
bool Capture(const Execution& x, const VectorInstruction& in, VectorOperation& op) {
  const Thread& thread = x.thread;
  const VectorState& vector = thread.vector;
  op = {.instruction = &in,
        .pc = thread.pc,
        .bits = x.effects.instruction,
        .access = in.access,
        .writes_scalar = in.shape.vd == Operand::kX || in.shape.vd == Operand::kF,
        .scalar = ScalarOperand(thread, in.shape.vs1, Bits(x.effects.instruction, 19, 15)),
        .vtype = vector.vtype,
        .vstart = vector.vstart,
        .frm = Rounding{thread.frm},
        .vxrm = vector.vxrm,
        .seed = thread.srseed};
  if ((in.is_float() && (x.FloatIsOff() || op.frm > Rounding::kNearestAway)) ||
      (in.access == VectorAccess::kNone && vector.vstart != 0) || !PlaceOperands(op)) {
    return false;
  }
  op.vl = EffectiveLength(op, vector.vl, x.state.config.vlen);
  op.stride = in.shape.vs2 == Operand::kX ? thread.registers[Bits(op.bits, 24, 20)]
                                          : in.fields * op.vd.eew / 8;
  return true;
}

}  // namespace

void IssueVector(Execution& x, const VectorInstruction& in, VectorOperation& operation) {
  Status& status = x.thread.status;
  if (status.vs == Status::kVectorOff || !(in.sets_type() || Capture(x, in, operation))) {
    return x.TrapAsIllegal();
  }
  status.vs = Status::kVectorDirty;
  if (in.sets_type()) {
    return SetType(x, in);
  }
  if (in.is_float()) {
    status.fs = Status::kFloatDirty;
  }
  x.effects.kind = Effects::Kind::kIssued;
}

Effects ConcludeVector(Thread& thread, const VectorOperation& operation,
                       const VectorOutcome& outcome) {
  Effects effects;
  effects.pc = operation.pc;
  effects.instruction = operation.bits;
  if (outcome.fault) {
    thread.vector.vstart = outcome.fault->element;
    effects.kind = Effects::Kind::kTrapped;
    effects.cause = outcome.fault->cause;
    effects.value = outcome.fault->address;
    return effects;
  }
  thread.vector.vstart = 0;
  thread.vector.vl = outcome.trimmed_vl.value_or(thread.vector.vl);
  if (operation.writes_scalar) {
    const bool to_f = operation.instruction->shape.vd == Operand::kF;
    const unsigned rd = Bits(operation.bits, 11, 7) + (to_f ? kFirstFloatRegister : 0);
    WriteRegister(thread, effects, rd, outcome.scalar);
  }
  if (operation.access != VectorAccess::kNone) {
    thread.counters.Count(operation.access == VectorAccess::kLoad ? Event::kLoad : Event::kStore);
  }
  return effects;
}

}  // namespace d1::golden

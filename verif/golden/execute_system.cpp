// Zicsr, the fences and machine mode's instructions.
#include "verif/golden/csr_file.h"
#include "verif/golden/csr_numbers.h"
#include "verif/golden/execution.h"

namespace d1::golden {

void ExecuteCsr(Execution& x) {
  using enum Op;
  const Op op = x.in.op;
  const unsigned number = x.in.imm;
  const bool replaces = op == kCsrrw || op == kCsrrwi;
  const bool sets = op == kCsrrs || op == kCsrrsi;
  const bool writes = replaces || x.in.rs1 != 0;

  const std::optional<std::uint64_t> held = ReadCsr(x.state, x.thread, number);
  if (!held || (writes && csr::IsReadOnly(number))) {
    return x.TrapAsIllegal();
  }
  const std::uint64_t old = IsInputCsr(number) ? x.state.input.value_or(*held) : *held;
  if (writes) {
    const bool immediate = op == kCsrrwi || op == kCsrrsi || op == kCsrrci;
    const std::uint64_t operand = immediate ? x.in.rs1 : x.rs1();
    const std::uint64_t changed = sets ? old | operand : old & ~operand;
    WriteCsr(x.state, x.thread, number, replaces ? operand : changed);
    x.effects.csr_written = true;
  }
  x.WriteRd(old);
}

void ExecuteSystem(Execution& x) {
  Thread& thread = x.thread;
  switch (x.in.op) {
    case Op::kEcall:
      return x.Trap(cause::kEnvironmentCall, 0);
    case Op::kEbreak:
      return x.Trap(cause::kBreakpoint, thread.pc);
    case Op::kMret:
      thread.status.mie = thread.status.mpie;
      thread.status.mpie = true;
      x.next_pc = thread.mepc;
      return;
    case Op::kWfi:
      thread.mode = Thread::Mode::kAfterWfi;
      return;
    default:
      return;  // The model has no cache for a fence to order or empty.
  }
}

}  // namespace d1::golden

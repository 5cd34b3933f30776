#include "verif/golden/step.h"

#include "verif/golden/execution.h"
#include "verif/golden/vector/sram_memory.h"

namespace d1::golden {
namespace {

void EnterTrap(Thread& thread, std::uint64_t mcause, std::uint64_t mtval) {
  thread.mepc = thread.pc;
  thread.mcause = mcause;
  thread.mtval = mtval;
  thread.status.mpie = thread.status.mie;
  thread.status.mie = false;
  const bool vectored = (thread.mtvec & 1) != 0 && (mcause & cause::kInterrupt) != 0;
  thread.pc = (thread.mtvec & ~3ULL) + (vectored ? 4 * (mcause & ~cause::kInterrupt) : 0);
}

void Dispatch(Group group, Execution& x) {
  switch (group) {
    case Group::kInteger:
      return ExecuteInteger(x);
    case Group::kControl:
      return ExecuteControl(x);
    case Group::kLoad:
      return ExecuteLoad(x);
    case Group::kStore:
      return ExecuteStore(x);
    case Group::kAtomic:
      return ExecuteAtomic(x);
    case Group::kFloat:
      return ExecuteFloat(x);
    case Group::kCsr:
      return ExecuteCsr(x);
    case Group::kSystem:
      return ExecuteSystem(x);
    case Group::kCustom:
      return ExecuteCustom(x);
    case Group::kIllegal:
      return x.TrapAsIllegal();
  }
}

void MoveOn(Thread& thread, const Effects& effects, std::uint64_t next_pc) {
  if (effects.kind == Effects::Kind::kRetired) [[likely]] {
    thread.pc = next_pc;
    thread.counters.Count(Event::kRetired);
  } else if (effects.kind == Effects::Kind::kTrapped) {
    EnterTrap(thread, effects.cause, effects.value);
  }
}

}  // namespace

bool Start(Thread& thread, std::uint64_t pc) {
  if (thread.mode != Thread::Mode::kStopped) {
    return false;
  }
  thread.mode = Thread::Mode::kRunning;
  thread.pc = pc & ~3ULL;
  return true;
}

void Boot(State& state, std::uint32_t thread_mask, std::uint64_t pc) {
  for (Thread& thread : state.threads) {
    if ((thread_mask >> thread.id & 1) != 0) {
      Start(thread, pc);
    }
  }
}

Effects TakeInterrupt(Thread& thread) {
  const std::uint32_t due = DueInterrupts(thread);
  Effects effects;
  effects.kind = Effects::Kind::kTrapped;
  effects.pc = thread.pc;
  if ((due & irq::kSoftware) != 0) {
    effects.cause = cause::kSoftwareInterrupt;
  } else if ((due & irq::kTimer) != 0) {
    effects.cause = cause::kTimerInterrupt;
  } else if ((due & irq::kMemoryError) != 0) {
    effects.cause = cause::kMemoryErrorInterrupt;
  } else {
    effects.cause = cause::kDmaFaultInterrupt;
  }
  EnterTrap(thread, effects.cause, 0);
  return effects;
}

Effects Issue(State& state, Thread& thread, VectorOperation& operation) {
  Effects effects;
  effects.pc = thread.pc;
  const std::optional<std::uint32_t> bits = Fetch(state, thread);
  effects.instruction = bits.value_or(0);
  const DecodeCache::Entry& decoded = state.decode_cache.Lookup(thread.pc, effects.instruction);
  Execution x{state, thread, decoded.instruction, effects, thread.pc + 4};
  if (decoded.vector != nullptr) {
    IssueVector(x, *decoded.vector, operation);
  } else if (bits) {
    Dispatch(decoded.group, x);
  } else {
    x.Trap(cause::kFetchFault, thread.pc);
  }
  MoveOn(thread, effects, x.next_pc);
  return effects;
}

Effects Retire(Thread& thread, const VectorOperation& operation, const VectorOutcome& outcome) {
  const Effects effects = ConcludeVector(thread, operation, outcome);
  MoveOn(thread, effects, operation.pc + 4);
  return effects;
}

Effects Execute(State& state, Thread& thread) {
  VectorOperation& operation = state.vector_operation;
  Effects effects = Issue(state, thread, operation);
  if (effects.kind == Effects::Kind::kIssued) {
    SramMemory memory(state.sram);
    const VectorOutcome outcome =
        Perform(operation, thread.vector.registers, memory, state.config.sram_bytes);
    AccrueFlags(thread, outcome);
    effects = Retire(thread, operation, outcome);
  }
  return effects;
}

void CompleteProduct(State& state, std::uint8_t flags) {
  state.mxflags |= flags;
  ++state.semaphores[state.matrix_queue.front().semaphore];
  state.matrix_queue.pop_front();
}

void CompleteDma(State& state, std::uint8_t fault) {
  const unsigned semaphore = state.dma_queue.front().semaphore;
  if (fault != 0 && state.dmafault == 0) {
    state.dmafault = semaphore << 8 | fault;
  }
  ++state.semaphores[semaphore];
  state.dma_queue.pop_front();
}

}  // namespace d1::golden

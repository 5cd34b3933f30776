// The ways in which a node's state advances. The caller chooses their order.
#pragma once

#include <cstdint>
#include <optional>

#include "verif/golden/effects.h"
#include "verif/golden/state.h"
#include "verif/golden/vector/operation.h"

namespace d1::golden {

// Starts the thread at `pc & ~3`, unless it has been started already; then returns false.
bool Start(Thread& thread, std::uint64_t pc);

// Starts at `pc` each thread whose bit is set.
void Boot(State& state, std::uint32_t thread_mask, std::uint64_t pc);

// Ends the sleep that follows wfi, if mip now allows it.
inline void WakeIfDue(Thread& thread) {
  if (thread.mode == Thread::Mode::kAfterWfi && (thread.mip & thread.mie) != 0) {
    thread.mode = Thread::Mode::kRunning;
  }
}

// The thread's mip, but for the memory error, which the model never has.
inline std::uint32_t PendingInterrupts(const State& state, const Thread& thread) {
  return state.timer.Pending(thread.id) | (state.dmafault != 0 ? irq::kDmaFault : 0);
}

// The interrupts that are both pending and enabled.
inline std::uint32_t DueInterrupts(const Thread& thread) {
  return thread.status.mie ? thread.mip & thread.mie : 0;
}

// Takes the most urgent of the DueInterrupts, of which there must be one.
Effects TakeInterrupt(Thread& thread);

// Executes the instruction at the PC of a running thread. A command only joins its queue.
Effects Execute(State& state, Thread& thread);

// As Execute, but a legal vector instruction other than vset* only makes VS and FS dirty and fills
// in `operation`, and its effects are kIssued. The thread's next step must then be Retire.
Effects Issue(State& state, Thread& thread, VectorOperation& operation);

// Retires an issued operation, or takes its fault: sets the PC, rd, vl and vstart. An operation
// that can change neither rd nor vl, and cannot fault, may retire with an empty outcome before
// Perform.
Effects Retire(Thread& thread, const VectorOperation& operation, const VectorOutcome& outcome);

// Adds an operation's flags to fflags, cflags and vxsat, which Retire does not.
inline void AccrueFlags(Thread& thread, const VectorOutcome& outcome) {
  thread.fflags |= outcome.fflags;
  thread.cflags |= outcome.cflags;
  thread.vector.vxsat |= outcome.saturated;
}

// The instruction at the thread's PC; nothing outside SRAM.
inline std::optional<std::uint32_t> Fetch(const State& state, const Thread& thread) {
  if (!state.sram.Contains(thread.pc, 4)) {
    return std::nullopt;
  }
  return state.sram.Load<std::uint32_t>(thread.pc);
}

// Whether the thread's next instruction is a sem.wait or sem.reach that would find too little.
bool WaitsForSemaphore(const State& state, const Thread& thread);

// Whether it is a DMA command that would find the queue full.
bool WaitsForDmaQueue(const State& state, const Thread& thread);

// Removes the oldest matrix command, whose result is in SRAM by now, and posts its semaphore.
void CompleteProduct(State& state, std::uint8_t flags);

// Removes the oldest DMA command, posts its semaphore, and reports its fault unless that is 0.
void CompleteDma(State& state, std::uint8_t fault);

// Counts clock cycles, in mtime and in each mcycle.
inline void AdvanceClock(State& state, std::uint64_t cycles) {
  state.timer.Advance(cycles);
  for (Thread& thread : state.threads) {
    thread.counters.Count(Event::kCycle, cycles);
  }
}

}  // namespace d1::golden

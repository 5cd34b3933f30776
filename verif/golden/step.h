// The ways in which a node's state advances. The caller chooses their order.
#pragma once

#include <cstdint>
#include <optional>

#include "verif/golden/effects.h"
#include "verif/golden/state.h"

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

// The interrupts that are both pending and enabled.
inline std::uint32_t DueInterrupts(const Thread& thread) {
  return thread.status.mie ? thread.mip & thread.mie : 0;
}

// Takes the most urgent of the DueInterrupts, of which there must be one.
Effects TakeInterrupt(Thread& thread);

// Executes the instruction at the PC of a running thread. An mx.mul only joins the matrix queue.
Effects Execute(State& state, Thread& thread);

// The instruction at the thread's PC; nothing outside SRAM.
inline std::optional<std::uint32_t> Fetch(const State& state, const Thread& thread) {
  if (!state.sram.Contains(thread.pc, 4)) {
    return std::nullopt;
  }
  return state.sram.Load<std::uint32_t>(thread.pc);
}

// Whether the thread's next instruction is a sem.wait that would find too little.
bool WaitsForSemaphore(const State& state, const Thread& thread);

// Removes the oldest matrix command, whose result is in SRAM by now, and posts its semaphore.
void CompleteProduct(State& state, std::uint8_t flags);

// Counts clock cycles, in mtime and in each mcycle.
inline void AdvanceClock(State& state, std::uint64_t cycles) {
  state.timer.Advance(cycles);
  for (Thread& thread : state.threads) {
    thread.counters.Count(Event::kCycle, cycles);
  }
}

}  // namespace d1::golden

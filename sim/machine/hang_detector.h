// Finds out that a program can make no more progress, from the events of its threads alone.
//
// A thread is hung if it does nothing, or if it keeps coming back to the same PC with the same
// registers and the same values in all that it wrote. The node is hung when every thread has been
// so for a while in which nothing happened that could free one: no change to a word that two
// threads use, no semaphore, vector, matrix, DMA or host activity, no look at a clock, and no timer
// on its way.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sim/machine/instruction_fields.h"
#include "verif/golden/effects.h"

namespace d1::sim {

class HangDetector {
 public:
  // It watches for a stretch of cycles, then rests for `rest_cycles`, in which it costs little.
  HangDetector(unsigned threads, std::uint64_t rest_cycles);

  void OnStep(std::uint64_t cycle, unsigned thread, const golden::Effects& effects, bool late);
  void OnLateResult(unsigned thread, unsigned rd, std::uint64_t value);
  // Something happened that may change what a thread does next.
  void Disturb(std::uint64_t cycle);

  // Call it every few hundred cycles or more often.
  [[nodiscard]] bool Hung(std::uint64_t cycle);

  // Whether the thread is going round a loop that changes nothing.
  [[nodiscard]] bool Spinning(unsigned thread) const;

 private:
  // Brent's search for a cycle: a mark that moves on after twice as many steps each time.
  struct LoopSearch {
    std::uint64_t marked_pc = 1;  // No instruction is there.
    std::uint64_t marked_state = 0;
    std::uint64_t steps = 0;
    std::uint64_t patience = 1;
    unsigned laps = 0;
  };

  struct Thread {
    std::array<std::uint64_t, 64> registers{};
    std::uint64_t state = 0;  // A hash of all that it has written.
    unsigned late_results = 0;
    std::uint64_t last_step_cycle = 0;
    LoopSearch loop;
    std::uint64_t timer_compare = ~std::uint64_t{0};
    bool timer_enabled = false;
    bool polls_interrupts = false;
  };

  // A word of SRAM, or the operand of a thread's last write to a CSR, since watching began.
  struct Word {
    std::uint64_t value = 0;
    std::uint64_t known = 0;  // The bits of `value` that have been written.
    unsigned users = 0;       // One bit a thread.
  };

  void OnCsrAccess(std::uint64_t cycle, unsigned thread, InstructionFields instruction,
                   bool written);
  void OnTimerAccess(std::uint64_t cycle, const golden::Access& access);
  void Touch(std::uint64_t cycle, unsigned thread, std::uint64_t place, std::uint64_t value,
             std::uint64_t mask);
  void SetRegister(Thread& thread, unsigned rd, std::uint64_t value) const;
  static void SearchLoop(Thread& thread, std::uint64_t pc);
  [[nodiscard]] bool TimerIsComing(const Thread& thread, std::uint64_t cycle) const;

  std::vector<Thread> threads_;
  std::unordered_map<std::uint64_t, Word> words_;
  std::uint64_t rest_cycles_;
  bool watching_ = true;
  std::uint64_t phase_start_ = 0;
  std::uint64_t disturbed_cycle_ = 0;
  // mtime less the cycle. Until mtime is written this is too low, which only delays a verdict.
  std::uint64_t time_offset_ = 0;
};

}  // namespace d1::sim

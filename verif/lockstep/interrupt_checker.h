// One thread's interrupts. The RTL's mip and the moment of each interrupt are inputs; this checks
// that mip follows the timer's registers and dmafault, and that a due interrupt is not put off.
#pragma once

#include <cstdint>
#include <optional>

#include "verif/golden/state.h"
#include "verif/lockstep/reporter.h"

namespace d1::lockstep {

class InterruptChecker {
 public:
  InterruptChecker(const golden::State& state, golden::Thread& thread, const Reporter& reporter)
      : state_(state), thread_(thread), reporter_(reporter) {}

  // Each cycle, before its retirements.
  void Sample(std::uint32_t mip);

  // Some thread stored to the timer.
  void OnTimerStore(std::uint64_t address);
  void OnDmaFaultChange() { Excuse(dma_line_); }

  // The thread is about to execute the instruction at `site` rather than take an interrupt.
  void BeforeInstruction(const Site& site);
  // It retired one after which the privileged manual has interrupts evaluated at once.
  void AfterEvaluationPoint() { must_take_ = true; }

 private:
  // A bit of mip may differ from the golden model's only around an event that changes it.
  struct Line {
    std::uint32_t bit;
    const char* name;
    std::uint64_t excused_until = 0;
    std::optional<std::uint64_t> unexplained_since = std::nullopt;
  };

  void CheckLine(Line& line);
  void Excuse(Line& line) const;

  const golden::State& state_;
  golden::Thread& thread_;
  const Reporter& reporter_;
  Line software_{golden::irq::kSoftware, "mip.MSIP"};
  Line timer_line_{golden::irq::kTimer, "mip.MTIP"};
  Line dma_line_{golden::irq::kDmaFault, "bit 17 of mip"};

  // While an interrupt has been due without a break:
  std::uint64_t due_cycles_ = 0;
  std::uint64_t due_instructions_ = 0;
  bool must_take_ = false;
};

}  // namespace d1::lockstep

#include "verif/lockstep/interrupt_checker.h"

#include <fmt/core.h>

#include "verif/golden/step.h"

namespace d1::lockstep {
namespace {

namespace irq = golden::irq;

// A pipeline may decide on an interrupt this long before the record of the next instruction...
constexpr std::uint64_t kDecisionCycles = 4;
// ...and elsewhere than at an evaluation point, may finish this many instructions first.
constexpr std::uint64_t kInstructionsInFlight = 64;

}  // namespace

void InterruptChecker::Sample(std::uint32_t mip) {
  thread_.mip = mip;
  if (mip != golden::PendingInterrupts(state_, thread_) || software_.unexplained_since ||
      timer_line_.unexplained_since || dma_line_.unexplained_since) [[unlikely]] {
    reporter_.Compare({thread_.id, thread_.pc}, "mip", mip & irq::kAll, mip);
    CheckLine(software_);
    CheckLine(timer_line_);
    CheckLine(dma_line_);
  }

  const bool was_asleep = thread_.mode == golden::Thread::Mode::kAfterWfi;
  golden::WakeIfDue(thread_);
  if (golden::DueInterrupts(thread_) != 0) {
    ++due_cycles_;
    must_take_ |= was_asleep;
  } else {
    due_cycles_ = 0;
    due_instructions_ = 0;
    must_take_ = false;
  }
}

void InterruptChecker::CheckLine(Line& line) {
  const std::uint64_t now = reporter_.now();
  const bool expected = (golden::PendingInterrupts(state_, thread_) & line.bit) != 0;
  const bool differs = expected != ((thread_.mip & line.bit) != 0);
  const auto near = [&](std::uint64_t moment) {
    return state_.timer.mtime() - moment + kSkewCycles <= 2 * kSkewCycles;
  };
  const bool crossing =
      line.bit == irq::kTimer && (near(state_.timer.mtimecmp(thread_.id)) || near(0));
  if (differs && !crossing && now >= line.excused_until && !line.unexplained_since) {
    line.unexplained_since = now;  // The record of what explains it may still come.
  }
  if (line.unexplained_since && now - *line.unexplained_since > kSkewCycles) {
    reporter_.Fail(Site{thread_.id, thread_.pc},
                   fmt::format("{}, {} cycles ago", line.name, now - *line.unexplained_since),
                   expected ? "1" : "0", expected ? "0" : "1");
  }
}

void InterruptChecker::OnTimerStore(std::uint64_t address) {
  const std::uint64_t word = golden::WordOf(address);
  if (address == golden::kMsipAddress + 4 * thread_.id) {
    Excuse(software_);
  } else if (word == golden::kMtimeAddress || word == golden::kMtimecmpAddress + 8 * thread_.id) {
    Excuse(timer_line_);
  }
}

void InterruptChecker::Excuse(Line& line) const {
  line.excused_until = reporter_.now() + kSkewCycles;
  line.unexplained_since.reset();
}

void InterruptChecker::BeforeInstruction(const Site& site) {
  const std::uint32_t due = golden::DueInterrupts(thread_);
  if (due == 0) {
    return;
  }
  if ((must_take_ && due_cycles_ > kDecisionCycles) ||
      ++due_instructions_ > kInstructionsInFlight) {
    reporter_.Fail(site, fmt::format("mip & mie has been {:#x} for {} cycles", due, due_cycles_),
                   "an interrupt", "this instruction");
  }
  must_take_ = false;
}

}  // namespace d1::lockstep

// Steps one golden thread in the order of the RTL's records, and compares what each step did.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "verif/golden/effects.h"
#include "verif/golden/state.h"
#include "verif/lockstep/interrupt_checker.h"
#include "verif/lockstep/memory_checker.h"
#include "verif/lockstep/records.h"
#include "verif/lockstep/reporter.h"
#include "verif/lockstep/vector_checker.h"

namespace d1::lockstep {

class ThreadChecker {
 public:
  ThreadChecker(golden::State& state, golden::Thread& thread, const Reporter& reporter,
                const MemoryChecker& memory, VectorChecker& vectors)
      : state_(state),
        thread_(thread),
        reporter_(reporter),
        memory_(memory),
        vectors_(vectors),
        interrupts_(state, thread, reporter) {}

  // The instruction cache is empty at boot.
  void OnBoot() { code_fresh_at_ = reporter_.now(); }

  // A cycle's calls come in this order. OnRetire leaves accesses and commands to the caller.
  void BeginCycle(const ThreadRecord& record);
  void OnLate(const LateRecord& record);
  golden::Effects OnRetire(const RetireRecord& record, const SystemRecord& system);
  void EndCycle(const ThreadRecord& record, const SystemRecord& system);
  // Returns the instruction that goes to the vector unit.
  const golden::VectorOperation& OnDispatch(const DispatchRecord& record);

  InterruptChecker& interrupts() { return interrupts_; }
  [[nodiscard]] bool Pending() const { return late_mask_ != 0; }

 private:
  struct LateResult {
    Site site;
    std::uint64_t retired_at = 0;
    std::uint64_t value = 0;
    std::uint8_t fflags = 0;
    std::uint8_t cflags = 0;
  };

  golden::Effects TakeInterrupt();
  golden::Effects Execute(const RetireRecord& record, const SystemRecord& system);
  golden::Effects Step();
  void CheckFetch(const RetireRecord& record, std::uint32_t expected) const;
  void TakeInput(golden::Group group, const golden::Instruction& in, const RetireRecord& record);
  void CheckResult(const golden::Instruction& in, const golden::Effects& effects,
                   const RetireRecord& record);
  void CheckCsrInstruction(unsigned number, bool written, const SystemRecord& system);
  void CheckCounter(unsigned number, std::uint64_t actual) const;
  void CheckSystem(const SystemRecord& system) const;
  void CheckActivity(Activity activity);
  void CheckDeadlines();
  [[nodiscard]] bool MayWait() const;
  [[nodiscard]] Site NextSite() const;

  golden::State& state_;
  golden::Thread& thread_;
  const Reporter& reporter_;
  const MemoryChecker& memory_;
  VectorChecker& vectors_;
  InterruptChecker interrupts_;

  Site site_;             // Of the latest record.
  bool stepped_ = false;  // In this cycle.
  bool csr_written_ = false;

  golden::VectorOperation operation_;
  bool undispatched_ = false;  // It has retired, and its dispatch record is due in the same cycle.

  std::uint64_t late_mask_ = 0;  // The registers that await a LateRecord.
  std::array<LateResult, golden::kRegisters> late_{};

  std::uint64_t code_fresh_at_ = 0;  // The cycle of the last fence.i.
  std::uint64_t progress_at_ = 0;    // When the thread last stepped, or had a reason not to.
  std::uint64_t odd_activity_cycles_ = 0;
  std::uint64_t counter_skew_ = kSkewCycles;
};

}  // namespace d1::lockstep

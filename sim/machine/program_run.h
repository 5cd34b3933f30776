// One run of a program, from boot to its end, with all that watches it.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/machine/backend.h"
#include "sim/machine/hang_detector.h"
#include "sim/machine/htif.h"
#include "sim/machine/instruction_trace.h"
#include "sim/machine/machine.h"
#include "sim/machine/thread_history.h"

namespace d1::sim {

class ProgramRun final : EventSink {
 public:
  // All of these must outlive it. `observer` may be null.
  ProgramRun(const MachineOptions& options, const NodeConfig& config, const Program& program,
             Backend* backend, Observer* observer);

  // The backend's run is over when this returns or throws.
  Outcome Run(unsigned threads);

  void FillStatistics(Statistics* statistics) const;

 private:
  using Clock = std::chrono::steady_clock;

  void OnStep(std::uint64_t cycle, unsigned thread, const golden::Effects& effects,
              bool late) override;
  void OnLateResult(std::uint64_t cycle, unsigned thread, unsigned rd,
                    std::uint64_t value) override;
  void OnMxuActivity(std::uint64_t cycle, bool wrote) override;
  void OnVectorActivity(std::uint64_t cycle) override { hang_detector_.Disturb(cycle); }

  Outcome RunToEnd();
  void ShowProgress();
  [[nodiscard]] Outcome Exited(std::uint64_t code) const;
  [[nodiscard]] Outcome Stopped(Outcome::Kind kind, std::string headline) const;
  [[nodiscard]] std::uint64_t Instructions() const;
  [[nodiscard]] double Seconds() const;

  const MachineOptions& options_;
  const NodeConfig& config_;
  const Program& program_;
  Backend* backend_;
  Observer* observer_;

  Htif htif_;
  HangDetector hang_detector_;
  std::vector<ThreadHistory> histories_;
  std::optional<InstructionTrace> trace_;

  Clock::time_point start_ = Clock::now();
  double next_progress_seconds_;
};

}  // namespace d1::sim

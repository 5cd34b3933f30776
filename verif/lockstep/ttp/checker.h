// Holds ttp_engine to the golden endpoint, from its trace alone.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>

#include "verif/golden/ttp/endpoint.h"
#include "verif/lockstep/ttp/output_checker.h"
#include "verif/lockstep/ttp/record.h"
#include "verif/lockstep/ttp/timing_checker.h"
#include "verif/lockstep/ttp/verdicts.h"

namespace d1::lockstep::ttp {

class Checker {
 public:
  // Make a new one at each reset.
  explicit Checker(const golden::ttp::Sizes& sizes);
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;

  // Takes trace_o as it is just before each rising edge out of reset, in the 32-bit words of a
  // Verilated output. Throws Mismatch (verif/lockstep/mismatch.h).
  void Step(std::span<const std::uint32_t> trace) { Step(ReadRecord(trace)); }
  void Step(const Record& record);

  [[nodiscard]] const golden::ttp::Endpoint& golden() const { return golden_; }

 private:
  void CheckStep(const StepRecord& step);
  std::optional<unsigned> RunStep(const StepRecord& step);
  void CompareLink(const golden::ttp::Link& link, const StepRecord& step) const;
  void CheckAccess(const AccessRecord& access);
  void TakeInputs(const Record& record);
  [[nodiscard]] bool FrameWaits() const { return !arrivals_.empty() && arrivals_.front().whole; }

  golden::ttp::Endpoint golden_;
  Verdicts verdicts_;
  OutputChecker outputs_;
  TimingChecker timing_;
  std::deque<Arrival> arrivals_;
};

}  // namespace d1::lockstep::ttp

// A stand-in for faultless RTL: the golden model, paced like a simple pipeline, that emits records.
#pragma once

#include <cstdint>
#include <span>

#include "verif/golden/effects.h"
#include "verif/golden/state.h"
#include "verif/lockstep/records.h"
#include "verif/tests/lockstep/ideal_dma.h"
#include "verif/tests/lockstep/ideal_lines.h"

namespace d1::test {

// The threads take turns, one a cycle. A division or a floating-point operation reports late, on
// the next cycle. The MXU reads one line, writes one line a cycle, and completes.
class IdealNode {
 public:
  explicit IdealNode(const golden::Config& config) : state_(config) {}

  // Takes a cycle for each line.
  void HostWrite(std::uint64_t address, std::span<const std::uint8_t> bytes);
  [[nodiscard]] bool HostBusy() const { return !host_writes_.empty(); }

  lockstep::CycleRecords Tick();

  golden::State& state() { return state_; }

 private:
  void Step(golden::Thread& thread, lockstep::CycleRecords& records);
  void StepMxu(lockstep::CycleRecords& records);

  golden::State state_;
  unsigned turn_ = 0;
  lockstep::LateRecord late_;
  Lines host_writes_;
  bool mxu_busy_ = false;
  Lines mxu_writes_;
  std::uint8_t mxu_flags_ = 0;
  IdealDma dma_{state_};
};

}  // namespace d1::test

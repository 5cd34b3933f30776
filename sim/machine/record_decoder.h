// Turns the RTL's records into the events that the golden model would report. It checks nothing.
#pragma once

#include <array>
#include <cstdint>
#include <deque>

#include "sim/machine/backend.h"
#include "verif/lockstep/records.h"

namespace d1::sim {

class RecordDecoder {
 public:
  void Decode(std::uint64_t cycle, const lockstep::CycleRecords& records, EventSink& sink);

  // Of the matrix commands that have completed.
  [[nodiscard]] std::uint64_t useful_macs() const { return useful_macs_; }
  [[nodiscard]] std::size_t commands_in_flight() const { return queued_macs_.size(); }

 private:
  // Records name no operands, so addresses and matrix shapes come from a copy of the registers.
  struct Thread {
    std::array<std::uint64_t, 64> registers{};
    std::uint64_t shape_macs = 0;
  };

  golden::Effects Retire(const lockstep::RetireRecord& retire,
                         const lockstep::CycleRecords& records);

  std::array<Thread, lockstep::kMaxThreads> threads_{};
  std::deque<std::uint64_t> queued_macs_;
  std::uint64_t useful_macs_ = 0;
};

// Whether the MXU used the SRAM or completed a command.
bool MxuWasActive(const lockstep::CycleRecords& records);

}  // namespace d1::sim

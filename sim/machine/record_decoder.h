// Turns a tile's records into the events that the golden model would report, and keeps its counts.
// It checks nothing.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>

#include "sim/machine/backend.h"
#include "sim/machine/node_model.h"
#include "verif/lockstep/records.h"

namespace d1::sim {

struct CommandsInFlight {
  std::size_t matrix = 0;
  std::size_t dma = 0;

  // Strikes off those that complete in this cycle. Returns whether one may have made progress.
  bool Follow(const lockstep::CycleRecords& records);
};

class RecordDecoder {
 public:
  explicit RecordDecoder(unsigned threads) : thread_count_(threads) {}

  // Takes every cycle of the run.
  void Decode(std::uint64_t cycle, const NodeOutputs& outputs, EventSink& sink);

  [[nodiscard]] const NodeCounts& counts() const { return counts_; }
  [[nodiscard]] CommandsInFlight in_flight() const {
    return {.matrix = queued_macs_.size(), .dma = dma_commands_};
  }
  [[nodiscard]] NodeStatus Status(const NodeOutputs& outputs) const;

 private:
  // Records name no operands, so addresses and matrix shapes come from a copy of the registers.
  struct Thread {
    std::array<std::uint64_t, 64> registers{};
    std::uint64_t shape_macs = 0;
  };

  void Count(const NodeOutputs& outputs);
  golden::Effects Retire(const lockstep::RetireRecord& retire,
                         const lockstep::CycleRecords& records);
  void FollowDma(std::uint64_t cycle, const lockstep::CycleRecords& records, EventSink& sink);
  void FollowRequests(const lockstep::MeshRecords& mesh);

  unsigned thread_count_;
  NodeCounts counts_;
  std::array<Thread, lockstep::kMaxThreads> threads_{};
  Semaphores semaphores_{};
  std::deque<std::uint64_t> queued_macs_;

  std::size_t dma_commands_ = 0;
  std::uint64_t completed_dma_bytes_ = 0;
  std::deque<golden::Header> unanswered_;
  std::array<bool, golden::kFlitClasses> inside_packet_{};
};

// Whether DMA used the SRAM or completed a command, or a flit entered or left the node.
bool DmaWasActive(const lockstep::CycleRecords& records);

CycleUsage UsageOf(const NodeOutputs& outputs);

}  // namespace d1::sim

// What the machine asks of a simulated chip, whichever engine runs it.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/machine/machine_options.h"
#include "sim/machine/node_config.h"
#include "sim/machine/node_model.h"
#include "verif/golden/effects.h"

namespace d1::golden {
class ExternalMemory;
}

namespace d1::sim {

class MeshLayout;
class Statistics;

// What a cycle of the RTL was spent on.
struct CycleUsage {
  // The router's five outputs come first, numbered as its sides are.
  enum Link : std::uint8_t { kFromNode = 5, kFromEdge, kLinks };

  std::bitset<lockstep::kMaxThreads> asleep;
  bool vector_busy = false;
  std::bitset<kLinks> flits;
};

// Hears what one node commits, in order, on the thread that calls the backend. It must not call the
// backend.
class EventSink {
 public:
  virtual ~EventSink() = default;
  // An instruction retired or trapped. If `late`, its register follows in OnLateResult.
  virtual void OnStep(std::uint64_t cycle, unsigned thread, const golden::Effects& effects,
                      bool late) = 0;
  virtual void OnLateResult(std::uint64_t cycle, unsigned thread, unsigned rd,
                            std::uint64_t value) = 0;
  // The MXU used the SRAM or completed a command.
  virtual void OnMxuActivity(std::uint64_t cycle, bool wrote) = 0;
  virtual void OnMxuCompletion(std::uint64_t cycle, std::uint64_t macs) = 0;
  // The vector unit used the SRAM or wrote a register.
  virtual void OnVectorActivity(std::uint64_t cycle) = 0;
  // Data of DMA landed in an SRAM or in external memory. Any one node may hear of it.
  virtual void OnDmaWrite(std::uint64_t cycle) = 0;
  virtual void OnDmaCompletion(std::uint64_t cycle, std::uint64_t bytes) = 0;
  // After the other events of each cycle, on the RTL, if the options ask for a timeline.
  virtual void OnCycle(std::uint64_t cycle, const CycleUsage& usage) = 0;
};

struct ThreadStatus {
  enum class State : std::uint8_t { kStopped, kRunning, kAsleep };
  State state = State::kStopped;
  std::uint64_t resume_pc = 0;  // Of a sleeping thread.
  std::array<std::uint64_t, 64> registers{};
};

using Semaphores = std::array<std::uint32_t, golden::kSemaphores>;

// What a report needs to say what a node waits for.
struct NodeStatus {
  std::vector<ThreadStatus> threads{};
  Semaphores semaphores{};
  std::size_t dma_commands = 0;               // Queued, and not yet complete.
  std::optional<std::uint64_t> unanswered{};  // The address of the oldest request with no response.
};

// The threads' cycles are summed over the threads.
struct NodeCounts {
  std::uint64_t macs = 0;
  std::uint64_t dma_bytes = 0;
  std::uint64_t stall_fetch = 0;
  std::uint64_t stall_operand = 0;
  std::uint64_t stall_serial = 0;
  std::uint64_t stall_unit = 0;
  std::uint64_t stall_blocked = 0;
  std::uint64_t mispredicts = 0;
  std::uint64_t icache_misses = 0;
  std::uint64_t mxu_busy_cycles = 0;
  std::uint64_t vector_busy_cycles = 0;
  std::uint64_t dma_busy_cycles = 0;
  std::uint64_t issue_cycles = 0;
  std::uint64_t asleep_cycles = 0;
  std::uint64_t flits = 0;
  std::uint64_t link_flits = 0;
};

// Nodes are numbered as in the MeshLayout. Any call that takes simulated time may throw Mismatch.
class Backend {
 public:
  virtual ~Backend() = default;

  // The range lies inside the SRAM. On the RTL these take cycles, in which the threads go on.
  virtual void Write(std::size_t node, std::uint64_t address,
                     std::span<const std::uint8_t> bytes) = 0;
  virtual void Read(std::size_t node, std::uint64_t address, std::span<std::uint8_t> bytes) = 0;
  // To every node, before or after the run.
  virtual void WriteAll(std::uint64_t address, std::span<const std::uint8_t> bytes) = 0;

  // Starts the run: from here to Finish or the cycle limit, cycles count and each node's sink hears
  // of them.
  virtual void Boot(std::uint32_t thread_mask, std::uint64_t pc, std::uint64_t tohost,
                    const std::vector<EventSink*>& sinks) = 0;
  // Runs a little, and stops soon after a write to `tohost`. Returns false if time has stopped,
  // because no thread will ever run again.
  virtual bool Advance() = 0;
  // For when no node can go on by itself. Whether external memory or another chip may yet send it
  // something. It may sleep for a moment.
  virtual bool WaitForOutside() = 0;
  // Ends the run. With `settle`, first lets the work in flight complete, without counting it.
  virtual void Finish(bool settle) = 0;

  [[nodiscard]] virtual std::uint64_t cycles() const = 0;
  // Grows whenever DMA gets something done. A flit that only wanders through the mesh does not.
  [[nodiscard]] virtual std::uint64_t traffic() const = 0;
  [[nodiscard]] virtual NodeCounts counts(std::size_t node) const = 0;
  [[nodiscard]] virtual NodeStatus status(std::size_t node) const = 0;
  // A line on what the edge waits for, or nothing.
  [[nodiscard]] virtual std::string DescribeEdge() const = 0;
  virtual void AddEdgeStatistics(Statistics* statistics) const = 0;
};

// All of these outlive the backend.
struct ChipParts {
  const MachineOptions& options;
  const NodeConfig& config;
  const MeshLayout& layout;
  golden::ExternalMemory& external;
};

std::unique_ptr<Backend> MakeRefBackend(const ChipParts& parts);
std::unique_ptr<Backend> MakeRtlBackend(const ChipParts& parts, const NodeModelMaker& make_model);

}  // namespace d1::sim

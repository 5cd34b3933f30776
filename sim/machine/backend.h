// What the machine asks of a simulated node, whichever engine runs it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "sim/machine/machine_options.h"
#include "sim/machine/node_config.h"
#include "verif/golden/effects.h"

namespace d1::sim {

class NodeModel;

// Hears what the node commits, in order. It must not call the backend.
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
  // The vector unit used the SRAM or wrote a register.
  virtual void OnVectorActivity(std::uint64_t cycle) = 0;
};

struct ThreadStatus {
  enum class State : std::uint8_t { kStopped, kRunning, kAsleep };
  State state = State::kStopped;
  std::uint64_t resume_pc = 0;  // Of a sleeping thread.
};

// Where the threads' cycles went, summed over the threads, and what else the pipeline counts.
struct PipelineCounts {
  std::uint64_t stall_fetch = 0;
  std::uint64_t stall_operand = 0;
  std::uint64_t stall_serial = 0;
  std::uint64_t stall_unit = 0;
  std::uint64_t stall_blocked = 0;
  std::uint64_t mispredicts = 0;
  std::uint64_t icache_misses = 0;
  std::uint64_t mxu_busy_cycles = 0;
  std::uint64_t vector_busy_cycles = 0;
  std::uint64_t issue_cycles = 0;
  std::uint64_t asleep_cycles = 0;
};

// Any call that takes simulated time may throw Mismatch.
class Backend {
 public:
  virtual ~Backend() = default;

  // The range lies inside the SRAM. On the RTL these take cycles, in which the threads go on.
  virtual void Write(std::uint64_t address, std::span<const std::uint8_t> bytes) = 0;
  virtual void Read(std::uint64_t address, std::span<std::uint8_t> bytes) = 0;

  // Starts the run: from here to Finish or the cycle limit, cycles count and `sink` hears of them.
  virtual void Boot(std::uint32_t thread_mask, std::uint64_t pc, std::uint64_t tohost,
                    EventSink* sink) = 0;
  // Runs a little, and stops soon after a write to `tohost`. Returns false if time has stopped,
  // because no thread will ever run again.
  virtual bool Advance() = 0;
  // Ends the run. With `settle`, first lets the work in flight complete, without counting it.
  virtual void Finish(bool settle) = 0;

  [[nodiscard]] virtual std::uint64_t cycles() const = 0;
  [[nodiscard]] virtual std::uint64_t useful_macs() const = 0;
  [[nodiscard]] virtual PipelineCounts pipeline_counts() const = 0;
  [[nodiscard]] virtual ThreadStatus thread_status(unsigned thread) const = 0;
};

std::unique_ptr<Backend> MakeRefBackend(const NodeConfig& config, const MachineOptions& options);
std::unique_ptr<Backend> MakeRtlBackend(const NodeConfig& config, const MachineOptions& options,
                                        std::unique_ptr<NodeModel> model);

}  // namespace d1::sim

// A simulated chip with its loader and console: what every d1sim command and system test runs on.
//
//   Machine machine(options);
//   machine.Load(Program::FromFile("prog.elf"));
//   machine.Write(address, bytes);
//   const Outcome outcome = machine.Run();
//   machine.SaveStatistics();
//   outcome.ThrowUnlessExited();
//   const auto result = machine.Read(address, size);
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/machine/machine_options.h"
#include "sim/machine/node_config.h"
#include "sim/machine/program.h"
#include "sim/support/statistics.h"

namespace d1::sim {

class MeshLayout;
class NodeModel;

// How a run ended.
struct Outcome {
  enum class Kind : std::uint8_t { kExited, kMismatch, kCycleLimit, kHang, kInterrupted };

  Kind kind = Kind::kExited;
  std::uint64_t exit_code = 0;  // The program's, in full, if it exited.
  std::uint64_t cycles = 0;
  std::string message;  // Why the run stopped. After an exit, empty or a hint at why it failed.

  [[nodiscard]] bool Succeeded() const { return kind == Kind::kExited && exit_code == 0; }
  // For the process: the program's code, never 0 unless that is 0; otherwise an ExitStatus.
  [[nodiscard]] int ProcessStatus() const;
  // Throws the Error, or the Mismatch, that stands for this outcome.
  void ThrowUnlessExited() const;
};

// Sees events as they are committed, on the thread that calls Run. Cycles count from boot. Under
// Engine::kRef, a cycle is one instruction of each running thread, a matrix command takes no time,
// and the nodes take turns of some cycles, so that a later event may have an earlier cycle.
class Observer {
 public:
  virtual ~Observer() = default;
  // On node (0, 0).
  virtual void OnRetire(std::uint64_t /*cycle*/, unsigned /*thread*/, std::uint64_t /*pc*/) {}
  // Some node's MXU wrote some of its result to SRAM.
  virtual void OnMxuWrite(std::uint64_t /*cycle*/) {}
  // Data of DMA landed in some node's SRAM or in external memory.
  virtual void OnDmaWrite(std::uint64_t /*cycle*/) {}
};

class Machine {
 public:
  // Checks the options and their output paths. Throws BadInput.
  explicit Machine(const MachineOptions& options);
  // The same around models of the caller's own, which have the sizes of `config`.
  Machine(const MachineOptions& options, const NodeConfig& config,
          std::function<std::unique_ptr<NodeModel>(const NodeConfig&)> make_model);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  [[nodiscard]] const NodeConfig& config() const;
  [[nodiscard]] const MeshLayout& layout() const;
  [[nodiscard]] std::uint64_t external_bytes() const;

  // Throws BadInput, which begins with `what`, unless these bytes lie in one memory of the chip.
  void RequireMemory(std::uint64_t address, std::uint64_t size, std::string_view what) const;
  // Throws BadInput if Run would refuse this number.
  void RequireThreads(unsigned threads) const;

  // These three take global addresses of the chip's memories, and throw BadInput for any other.
  // From kSramBase up, a write goes to every node, and a read to node (0, 0). Write and Read work
  // before and after the run, at any alignment.
  void Load(const Program& program);
  void Write(std::uint64_t address, std::span<const std::uint8_t> bytes);
  std::vector<std::uint8_t> Read(std::uint64_t address, std::uint64_t size);

  // Starts threads 0 to `threads` - 1 of every node at the program's entry, and runs to the end.
  // Call it once. Waves and traces are complete when it returns or throws, and if it throws it has
  // saved the statistics.
  Outcome Run(unsigned threads = 1, Observer* observer = nullptr);

  // Filled by Run. A command may add its own figures before it saves them.
  Statistics& statistics();
  // Writes them to the options' stats_path, if there is one.
  void SaveStatistics();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace d1::sim

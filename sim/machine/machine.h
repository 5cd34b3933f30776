// A simulated node with its loader and console: what every d1sim command and system test runs on.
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
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sim/machine/machine_options.h"
#include "sim/machine/node_config.h"
#include "sim/machine/program.h"
#include "sim/support/statistics.h"

namespace d1::sim {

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

// Sees events as they are committed. Cycles count from boot. Under Engine::kRef, a cycle is one
// instruction of each running thread, and a matrix command takes no time.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void OnRetire(std::uint64_t /*cycle*/, unsigned /*thread*/, std::uint64_t /*pc*/) {}
  // The MXU wrote some of its result to SRAM.
  virtual void OnMxuWrite(std::uint64_t /*cycle*/) {}
};

class Machine {
 public:
  // Checks the options and their output paths. Throws BadInput.
  explicit Machine(const MachineOptions& options);
  // The same around a model of the caller's own, which has the sizes of `config`.
  Machine(const MachineOptions& options, const NodeConfig& config,
          std::unique_ptr<NodeModel> model);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  [[nodiscard]] const NodeConfig& config() const;

  // These three take addresses from kSramBase up, and throw BadInput outside the SRAM. Write and
  // Read work before and after the run, at any alignment.
  void Load(const Program& program);
  void Write(std::uint64_t address, std::span<const std::uint8_t> bytes);
  std::vector<std::uint8_t> Read(std::uint64_t address, std::uint64_t size);

  // Starts threads 0 to `threads` - 1 at the program's entry, and runs to the end. Call it once.
  // Waves and the instruction trace are complete when it returns or throws, and if it throws it
  // has saved the statistics.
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

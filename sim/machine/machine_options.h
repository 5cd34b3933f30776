// How to simulate, and the command-line options that say so.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <limits>
#include <string>

namespace d1::sim {

class CommandLine;

enum class Engine : std::uint8_t {
  kLockstep,  // The RTL, checked on every clock against the golden model.
  kRtl,
  kRef,  // The golden model alone.
};

inline constexpr std::uint64_t kNoLimit = std::numeric_limits<std::uint64_t>::max();

// Cycles `first` to `last`, both included.
struct CycleWindow {
  std::uint64_t first = 0;
  std::uint64_t last = kNoLimit;
};

// An empty path asks for no file.
struct MachineOptions {
  std::string config;  // Empty for the default.
  Engine engine = Engine::kLockstep;
  std::uint64_t max_cycles = kNoLimit;
  std::string stats_path;
  std::string waves_path;
  CycleWindow waves_window;
  std::string itrace_path;
  std::ostream* console = nullptr;   // Null drops the program's output.
  std::ostream* progress = nullptr;  // Gets a line now and then on a long run.
  double progress_seconds = 5;
};

// Adds --config, --engine, --max-cycles, --stats, --waves, --waves-window and --itrace, and sends
// the console to standard output and progress to standard error.
void AddMachineOptions(CommandLine& command_line, MachineOptions* options);

}  // namespace d1::sim

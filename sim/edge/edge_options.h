// What lies beyond the chip's edge, and the command-line options that say so.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "sim/ttp/live/wire_options.h"

namespace d1::sim {

class CommandLine;
class Network;

// Global addresses `first` to `last`, both included.
struct AddressRange {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
};

struct ExternalMemoryOptions {
  std::uint64_t bytes = std::uint64_t{4} << 30;
  std::uint64_t latency = 100;          // Cycles from a request to its first data or its response.
  std::uint64_t bytes_per_cycle = 32;   // Of reads and writes together.
  std::optional<AddressRange> fault{};  // A beat that touches it answers SLVERR.
  double stall_chance = 0;              // Of each AXI channel, in each cycle.
  std::uint64_t stall_seed = 1;
};

struct EdgeOptions {
  ExternalMemoryOptions memory{};
  WireOptions wire{};           // Its `node` is this chip's number.
  double timeout_seconds = 60;  // How long a live peer may be silent.
  // Takes the place of a live wire, as one end of a ChipPair does. It needs `wire.node` too.
  std::shared_ptr<Network> network{};

  [[nodiscard]] bool wired() const { return network || wire.kind != WireKind::kNone; }
};

// Adds --ext-size, --ext-latency, --ext-bandwidth and --ext-fault.
void AddExternalMemoryOptions(CommandLine& command_line, ExternalMemoryOptions* options);

// Adds --timeout and those of AddWireOptions.
void AddChipOptions(CommandLine& command_line, EdgeOptions* options);

// Throws BadInput for options that do not go together, such as a wire without the RTL.
void CheckEdgeOptions(const EdgeOptions& options, bool runs_rtl);

}  // namespace d1::sim

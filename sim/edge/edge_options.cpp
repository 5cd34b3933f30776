#include "sim/edge/edge_options.h"

#include <fmt/core.h>

#include <string_view>

#include "sim/support/command_line.h"
#include "sim/support/error.h"
#include "verif/golden/mesh/address.h"

namespace d1::sim {
namespace {

constexpr std::uint64_t kMaxExternalBytes = golden::kNodeBase - golden::kExternalBase;

std::uint64_t ParseExternalSize(std::string_view text) {
  std::string_view digits = text;
  unsigned shift = 0;
  for (const auto& [suffix, bits] :
       {std::pair{"K", 10}, {"KiB", 10}, {"M", 20}, {"MiB", 20}, {"G", 30}, {"GiB", 30}}) {
    if (!text.ends_with(suffix)) continue;
    digits.remove_suffix(std::string_view(suffix).size());
    shift = bits;
  }
  const std::optional<std::uint64_t> count = ParseNumber(digits);
  if (count && *count <= kMaxExternalBytes >> shift) return *count << shift;
  throw BadInput(fmt::format(
      "--ext-size must be a number of bytes such as 4096, 64K, 16M or 8G, at most {}M, not '{}'",
      kMaxExternalBytes >> 20, text));
}

AddressRange ParseFaultRange(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon != std::string_view::npos) {
    const std::optional<std::uint64_t> first = ParseNumber(text.substr(0, colon));
    const std::optional<std::uint64_t> last = ParseNumber(text.substr(colon + 1));
    if (first && last && *first <= *last) return {.first = *first, .last = *last};
  }
  throw BadInput(fmt::format(
      "--ext-fault must be A:B, two addresses with A no higher than B, not '{}'", text));
}

}  // namespace

void AddExternalMemoryOptions(CommandLine& command_line, ExternalMemoryOptions* options) {
  command_line.Custom(
      "ext-size", "BYTES", "the size of external memory, with K, M or G if you like (4G)",
      [options](const std::string& text) { options->bytes = ParseExternalSize(text); });
  command_line.Number("ext-latency", "its latency in cycles (100)", 1, 1'000'000,
                      [options](std::uint64_t cycles) { options->latency = cycles; });
  command_line.Number("ext-bandwidth", "its bytes a cycle, reads and writes together (32)", 1, 1024,
                      [options](std::uint64_t bytes) { options->bytes_per_cycle = bytes; });
  command_line.Custom(
      "ext-fault", "A:B", "make it answer addresses A to B with an error",
      [options](const std::string& text) { options->fault = ParseFaultRange(text); });
}

void AddChipOptions(CommandLine& command_line, EdgeOptions* options) {
  AddWireOptions(command_line, &options->wire);
  command_line.Real("timeout", "S", "give up on a peer that is silent for S seconds (60)", 0.1,
                    86'400, [options](double seconds) {
                      options->timeout_seconds = seconds;
                      options->wire.needs_wire = "--timeout";
                    });
}

void CheckEdgeOptions(const EdgeOptions& options, bool runs_rtl) {
  options.wire.Check();
  if (options.wired() && !runs_rtl) {
    throw BadInput("--wire needs the RTL's TTPoE endpoint: use --engine lockstep or rtl");
  }
  if (options.wired() && options.wire.node.value_or(0) == 0) {
    throw BadInput("--node must be 1 or more: in a global address, chip 0 is the chip itself");
  }
  if (!options.wired() && options.wire.node) throw BadInput("--node needs --wire");
  const std::optional<AddressRange>& fault = options.memory.fault;
  const std::uint64_t past = golden::kExternalBase + options.memory.bytes;
  if (fault && (fault->last < golden::kExternalBase || fault->first >= past)) {
    throw BadInput(
        fmt::format("--ext-fault {:#x}:{:#x} misses external memory, which is {} bytes "
                    "at {:#x}",
                    fault->first, fault->last, options.memory.bytes, golden::kExternalBase));
  }
}

}  // namespace d1::sim

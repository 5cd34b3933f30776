#include "sim/machine/machine_options.h"

#include <fmt/core.h>

#include <iostream>
#include <utility>

#include "sim/machine/node_config.h"
#include "sim/support/command_line.h"
#include "sim/support/error.h"

namespace d1::sim {
namespace {

Engine ParseEngine(const std::string& name) {
  if (name == "lockstep") return Engine::kLockstep;
  if (name == "rtl") return Engine::kRtl;
  if (name == "ref") return Engine::kRef;
  throw BadInput(fmt::format("--engine must be one of lockstep, rtl, ref, not '{}'", name));
}

std::uint64_t ParseCycleLimit(const std::string& text) {
  const std::uint64_t limit = ParseNumber(text).value_or(0);
  if (limit == 0) {
    throw BadInput(fmt::format("--max-cycles must be a whole number above 0, not '{}'", text));
  }
  return limit;
}

CycleWindow ParseWindow(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon != std::string_view::npos) {
    const std::string_view from = text.substr(0, colon);
    const std::string_view to = text.substr(colon + 1);
    const std::optional<std::uint64_t> first = from.empty() ? 0 : ParseNumber(from);
    const std::optional<std::uint64_t> last = to.empty() ? kNoLimit : ParseNumber(to);
    if (first && last && *first <= *last) return {.first = *first, .last = *last};
  }
  throw BadInput(
      fmt::format("--waves-window must be A:B, two cycles with A no later than B, not '{}'", text));
}

// Two numbers that are small enough to be multiplied.
std::optional<std::pair<unsigned, unsigned>> ParsePair(std::string_view text,
                                                       std::string_view separators) {
  constexpr std::uint64_t kLargest = 0xFFFF;
  const std::size_t split = text.find_first_of(separators);
  if (split == std::string_view::npos) return std::nullopt;
  const std::uint64_t first = ParseNumber(text.substr(0, split)).value_or(kNoLimit);
  const std::uint64_t second = ParseNumber(text.substr(split + 1)).value_or(kNoLimit);
  if (first > kLargest || second > kLargest) return std::nullopt;
  return std::pair<unsigned, unsigned>(first, second);
}

MeshSize ParseMesh(std::string_view text) {
  const auto sides = ParsePair(text, "xX");
  if (!sides) throw BadInput(fmt::format("--mesh must be WxH, such as 2x2, not '{}'", text));
  return {.width = sides->first, .height = sides->second};
}

}  // namespace

Position ParsePosition(std::string_view text, std::string_view context) {
  const auto pair = ParsePair(text, ",");
  if (!pair) throw BadInput(fmt::format("{}: a node is X,Y, such as 1,0, not '{}'", context, text));
  return {.x = pair->first, .y = pair->second};
}

std::vector<std::string> ConfigNames() { return {D1_CONFIG_NAMES}; }

void AddRtlOptions(CommandLine& command_line, MachineOptions* options) {
  command_line.Choice("config", ConfigNames(), "the node's configuration; the first by default",
                      &options->config);
  command_line.Custom(
      "max-cycles", "N", "stop with status 124 after this many cycles",
      [options](const std::string& text) { options->max_cycles = ParseCycleLimit(text); });
  command_line.Text("waves", "F.fst", "write the RTL's signals", &options->waves_path);
  command_line.Custom(
      "waves-window", "A:B", "only cycles A to B; either may be left out",
      [options](const std::string& text) { options->waves_window = ParseWindow(text); });
}

void AddMachineOptions(CommandLine& command_line, MachineOptions* options) {
  options->console = &std::cout;
  options->progress = &std::cerr;
  AddRtlOptions(command_line, options);
  command_line.Custom(
      "engine", "lockstep|rtl|ref",
      "the RTL checked on every clock (default), the RTL alone, or the golden model",
      [options](const std::string& name) { options->engine = ParseEngine(name); });
  command_line.Text("stats", "F.json", "write cycles, instructions, stall causes and more",
                    &options->stats_path);
  command_line.Text("itrace", "F.txt", "write each instruction with its results",
                    &options->itrace_path);
}

void AddMeshOptions(CommandLine& command_line, MachineOptions* options) {
  command_line.Custom("mesh", "WxH", "simulate this many nodes (1x1)",
                      [options](const std::string& text) { options->mesh = ParseMesh(text); });
  command_line.Repeated("dead", "X,Y", "leave this node out and route round it; may be repeated",
                        [options](const std::string& text) {
                          options->dead.push_back(ParsePosition(text, "--dead"));
                        });
  command_line.Custom(
      "watch", "X,Y", "the node of --waves and --itrace (0,0)",
      [options](const std::string& text) { options->watched = ParsePosition(text, "--watch"); });
  command_line.Number("host-threads", "share the nodes among this many threads (one for each core)",
                      1, 1024,
                      [options](std::uint64_t threads) { options->host_threads = threads; });
  command_line.Text("trace", "F.json", "write a timeline that Perfetto opens",
                    &options->trace_path);
  AddExternalMemoryOptions(command_line, &options->edge.memory);
}

}  // namespace d1::sim

#include "sim/machine/machine_options.h"

#include <fmt/core.h>

#include <iostream>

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

}  // namespace

std::vector<std::string> ConfigNames() { return {D1_CONFIG_NAMES}; }

void AddMachineOptions(CommandLine& command_line, MachineOptions* options) {
  options->console = &std::cout;
  options->progress = &std::cerr;
  command_line.Choice("config", ConfigNames(), "the node's configuration; the first by default",
                      &options->config);
  command_line.Custom(
      "engine", "lockstep|rtl|ref",
      "the RTL checked on every clock (default), the RTL alone, or the golden model",
      [options](const std::string& name) { options->engine = ParseEngine(name); });
  command_line.Custom(
      "max-cycles", "N", "stop with status 124 after this many cycles",
      [options](const std::string& text) { options->max_cycles = ParseCycleLimit(text); });
  command_line.Text("stats", "F.json", "write cycles, instructions, stall causes and more",
                    &options->stats_path);
  command_line.Text("waves", "F.fst", "write the RTL's signals", &options->waves_path);
  command_line.Custom(
      "waves-window", "A:B", "only cycles A to B; either may be left out",
      [options](const std::string& text) { options->waves_window = ParseWindow(text); });
  command_line.Text("itrace", "F.txt", "write each instruction with its results",
                    &options->itrace_path);
}

}  // namespace d1::sim

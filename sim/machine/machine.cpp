#include "sim/machine/machine.h"

#include <fmt/core.h>

#include <optional>
#include <stdexcept>
#include <utility>

#include "sim/machine/backend.h"
#include "sim/machine/node_model.h"
#include "sim/machine/program_run.h"
#include "sim/support/error.h"
#include "sim/support/files.h"
#include "sim/support/wave_file.h"

namespace d1::sim {
namespace {

void CheckOptions(const MachineOptions& options) {
  if (options.engine == Engine::kRef && !options.waves_path.empty()) {
    throw BadInput("--waves needs the RTL: use --engine lockstep or rtl");
  }
  const CycleWindow& window = options.waves_window;
  if (options.waves_path.empty() && (window.first != 0 || window.last != kNoLimit)) {
    throw BadInput("--waves-window needs --waves");
  }
  for (const std::string* path : {&options.stats_path, &options.itrace_path}) {
    if (!path->empty()) CheckOutputPath(*path);
  }
  RequireDistinctFiles({options.stats_path, options.waves_path, options.itrace_path});
}

ExitStatus StatusOf(Outcome::Kind kind) {
  switch (kind) {
    case Outcome::Kind::kExited:
      return ExitStatus::kSuccess;
    case Outcome::Kind::kMismatch:
      return ExitStatus::kMismatch;
    case Outcome::Kind::kInterrupted:
      return ExitStatus::kInterrupted;
    default:
      return ExitStatus::kNoProgress;
  }
}

}  // namespace

int Outcome::ProcessStatus() const {
  if (kind != Kind::kExited) return static_cast<int>(StatusOf(kind));
  constexpr int kLargestStatus = 255;
  const auto low_byte = static_cast<std::uint8_t>(exit_code);
  return low_byte == 0 && exit_code != 0 ? kLargestStatus : low_byte;
}

void Outcome::ThrowUnlessExited() const {
  if (kind == Kind::kMismatch) throw Mismatch(cycles, message);
  if (kind != Kind::kExited) throw Error(StatusOf(kind), message);
}

struct Machine::State {
  MachineOptions options;
  NodeConfig config;
  std::unique_ptr<NodeModel> model;  // Until the backend takes it.
  std::unique_ptr<Backend> backend;
  std::optional<Program> program;
  bool has_run = false;
  Statistics statistics;

  void RequireInSram(std::uint64_t address, std::uint64_t size, std::string_view what) const {
    if (config.InSram(address, size)) return;
    throw BadInput(fmt::format(
        "{} of {} bytes at {:#x} lies outside memory: {} has SRAM from {:#x} to {:#x}", what, size,
        address, config.name, kSramBase, kSramBase + config.sram_bytes - 1));
  }

  // The node is made on first use, so that bad input is refused before the RTL spends time on
  // reset.
  Backend& Node() {
    if (!backend) {
      backend = options.engine == Engine::kRef ? MakeRefBackend(config, options)
                                               : MakeRtlBackend(config, options, std::move(model));
    }
    return *backend;
  }
};

Machine::Machine(const MachineOptions& options)
    : Machine(options, FindConfig(options.config), nullptr) {}

Machine::Machine(const MachineOptions& options, const NodeConfig& config,
                 std::unique_ptr<NodeModel> model)
    : state_(std::make_unique<State>()) {
  CheckOptions(options);
  state_->options = options;
  if (!options.waves_path.empty()) state_->options.waves_path = PrepareWaveFile(options.waves_path);
  state_->config = config;
  if (options.engine != Engine::kRef) {
    state_->model = model ? std::move(model) : MakeNodeModel(config);
  }
}

Machine::~Machine() = default;

const NodeConfig& Machine::config() const { return state_->config; }

void Machine::Load(const Program& program) {
  for (const Segment& segment : program.segments) {
    state_->RequireInSram(segment.address, segment.size, program.name + ": a segment");
  }
  state_->RequireInSram(program.entry, 4, program.name + ": the first instruction");
  if (program.entry % 4 != 0) {
    throw BadInput(fmt::format("{}: the entry point {:#x} is not a multiple of 4", program.name,
                               program.entry));
  }
  // The rest of each segment is zero since reset.
  for (const Segment& segment : program.segments) Write(segment.address, segment.bytes);
  state_->program = program;
}

void Machine::Write(std::uint64_t address, std::span<const std::uint8_t> bytes) {
  state_->RequireInSram(address, bytes.size(), "a write");
  if (!bytes.empty()) state_->Node().Write(address, bytes);
}

std::vector<std::uint8_t> Machine::Read(std::uint64_t address, std::uint64_t size) {
  state_->RequireInSram(address, size, "a read");
  std::vector<std::uint8_t> bytes(size);
  if (size != 0) state_->Node().Read(address, bytes);
  return bytes;
}

Outcome Machine::Run(unsigned threads, Observer* observer) {
  if (!state_->program || std::exchange(state_->has_run, true)) {
    throw std::logic_error("Machine::Run comes once, after Load");
  }
  if (threads == 0 || threads > config().threads) {
    throw BadInput(fmt::format("cannot start {} threads: {} has {}", threads, config().name,
                               config().threads));
  }
  ProgramRun run(state_->options, config(), *state_->program, &state_->Node(), observer);
  try {
    Outcome outcome = run.Run(threads);
    run.FillStatistics(&state_->statistics);
    return outcome;
  } catch (const Error&) {
    run.FillStatistics(&state_->statistics);
    SaveStatistics();
    throw;
  }
}

Statistics& Machine::statistics() { return state_->statistics; }

void Machine::SaveStatistics() {
  const std::string& path = state_->options.stats_path;
  if (!path.empty()) ReplaceFile(path, state_->statistics.ToJson());
}

}  // namespace d1::sim

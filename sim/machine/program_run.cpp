#include "sim/machine/program_run.h"

#include <fmt/core.h>

#include <ostream>
#include <utility>

#include "sim/support/error.h"
#include "sim/support/interrupt.h"
#include "sim/support/wave_file.h"

namespace d1::sim {
namespace {

// Watching for a hang all the time is free beside the RTL, but would slow the golden model.
constexpr std::uint64_t kRefRestCycles = 1 << 20;
constexpr unsigned kAdvancesPerLookAtClock = 256;

double Ratio(double numerator, double denominator) {
  return denominator == 0 ? 0 : numerator / denominator;
}

}  // namespace

ProgramRun::ProgramRun(const MachineOptions& options, const NodeConfig& config,
                       const Program& program, Backend* backend, Observer* observer)
    : options_(options),
      config_(config),
      program_(program),
      backend_(backend),
      observer_(observer),
      htif_(program, config, backend, options.console),
      hang_detector_(config.threads, options.engine == Engine::kRef ? kRefRestCycles : 0),
      histories_(config.threads),
      next_progress_seconds_(options.progress_seconds) {
  if (!options.itrace_path.empty()) trace_.emplace(options.itrace_path, program, config.threads);
}

Outcome ProgramRun::Run(unsigned threads) {
  Outcome outcome;
  try {
    backend_->Boot((1U << threads) - 1, program_.entry, htif_.tohost(), this);
    outcome = RunToEnd();
    backend_->Finish(/*settle=*/outcome.kind == Outcome::Kind::kExited);
  } catch (const Mismatch& mismatch) {
    backend_->Finish(/*settle=*/false);
    outcome = {
        .kind = Outcome::Kind::kMismatch, .cycles = mismatch.cycle(), .message = mismatch.what()};
  } catch (...) {
    backend_->Finish(/*settle=*/false);
    throw;
  }
  htif_.FlushConsole();
  if (trace_) trace_->Flush();
  if (!options_.waves_path.empty()) RequireWholeWaveFile(options_.waves_path);
  return outcome;
}

Outcome ProgramRun::RunToEnd() {
  for (unsigned advances = 1;; ++advances) {
    const bool alive = backend_->Advance();
    const bool host_busy = htif_.busy();
    if (host_busy) {
      htif_.Serve(alive ? backend_->cycles() : kNoLimit);
      if (const auto code = htif_.exit_code()) return Exited(*code);
      hang_detector_.Disturb(backend_->cycles());
    }

    const std::uint64_t cycle = backend_->cycles();
    if (InterruptRequested()) {
      return Stopped(Outcome::Kind::kInterrupted, fmt::format("interrupted at cycle {}", cycle));
    }
    if (!alive || hang_detector_.Hung(cycle)) {
      return Stopped(Outcome::Kind::kHang,
                     fmt::format("the program can make no more progress at cycle {}", cycle));
    }
    if (cycle >= options_.max_cycles) {
      return Stopped(Outcome::Kind::kCycleLimit,
                     fmt::format("reached the limit of {} cycles", options_.max_cycles));
    }
    if (advances % kAdvancesPerLookAtClock == 0) {
      htif_.FlushConsole();
      ShowProgress();
    }
  }
}

void ProgramRun::OnStep(std::uint64_t cycle, unsigned thread, const golden::Effects& effects,
                        bool late) {
  histories_[thread].OnStep(effects);
  hang_detector_.OnStep(cycle, thread, effects, late);
  if (trace_) trace_->OnStep(cycle, thread, effects, late);
  if (effects.kind != golden::Effects::Kind::kRetired) return;
  htif_.OnAccess(cycle, effects.access);
  if (observer_ != nullptr) observer_->OnRetire(cycle, thread, effects.pc);
}

void ProgramRun::OnLateResult(std::uint64_t cycle, unsigned thread, unsigned rd,
                              std::uint64_t value) {
  hang_detector_.OnLateResult(thread, rd, value);
  if (trace_) trace_->OnLateResult(cycle, thread, rd, value);
}

void ProgramRun::OnMxuActivity(std::uint64_t cycle, bool wrote) {
  hang_detector_.Disturb(cycle);
  if (wrote && observer_ != nullptr) observer_->OnMxuWrite(cycle);
}

void ProgramRun::ShowProgress() {
  const double seconds = Seconds();
  if (options_.progress == nullptr || seconds < next_progress_seconds_) return;
  next_progress_seconds_ = seconds + options_.progress_seconds;
  const std::uint64_t cycles = backend_->cycles();
  *options_.progress << fmt::format(
      "d1sim: running for {:.0f} s: cycle {}, {} instructions, {:.0f} cycles/s\n", seconds, cycles,
      Instructions(), Ratio(cycles, seconds));
}

Outcome ProgramRun::Exited(std::uint64_t code) const {
  Outcome outcome;
  outcome.exit_code = code;
  outcome.cycles = backend_->cycles();
  if (code == 0) return outcome;
  // A C program's code is the 32 bits of an int.
  const std::int64_t shown = code >> 32 == 0 ? std::int64_t{static_cast<std::int32_t>(code)}
                                             : static_cast<std::int64_t>(code);
  outcome.message = fmt::format("the program exited with code {}", shown);
  for (unsigned thread = 0; thread < config_.threads; ++thread) {
    if (const auto trap = histories_[thread].DescribeIllegalInstruction(program_)) {
      outcome.message += fmt::format("\n  thread {}: {}", thread, *trap);
    }
  }
  return outcome;
}

Outcome ProgramRun::Stopped(Outcome::Kind kind, std::string headline) const {
  std::string message = std::move(headline);
  for (unsigned thread = 0; thread < config_.threads; ++thread) {
    const bool spinning = kind == Outcome::Kind::kHang && hang_detector_.Spinning(thread);
    message += fmt::format(
        "\n  thread {}: {}", thread,
        histories_[thread].DescribeState(program_, backend_->thread_status(thread), spinning));
  }
  if (!program_.FindSymbol("tohost")) {
    message += "\n  the program has no symbol 'tohost', so it can neither print nor exit";
  }
  return {.kind = kind, .cycles = backend_->cycles(), .message = std::move(message)};
}

std::uint64_t ProgramRun::Instructions() const {
  std::uint64_t total = 0;
  for (const ThreadHistory& history : histories_) total += history.instructions();
  return total;
}

double ProgramRun::Seconds() const {
  return std::chrono::duration<double>(Clock::now() - start_).count();
}

void ProgramRun::FillStatistics(Statistics* statistics) const {
  const std::uint64_t cycles = backend_->cycles();
  statistics->SetCount("cycles", cycles);
  statistics->SetCount("instructions", Instructions());
  statistics->SetReal("ipc", Ratio(Instructions(), cycles));
  statistics->SetCount("macs", backend_->useful_macs());
  statistics->SetReal("host_seconds", Seconds());

  std::uint64_t traps = 0;
  for (unsigned thread = 0; thread < config_.threads; ++thread) {
    statistics->SetCount(fmt::format("thread{}_instructions", thread),
                         histories_[thread].instructions());
    traps += histories_[thread].traps();
  }
  statistics->SetCount("traps", traps);

  const PipelineCounts counts = backend_->pipeline_counts();
  statistics->SetCount("issue_cycles", counts.issue_cycles);
  statistics->SetCount("asleep_cycles", counts.asleep_cycles);
  statistics->SetCount("stall_fetch", counts.stall_fetch);
  statistics->SetCount("stall_operand", counts.stall_operand);
  statistics->SetCount("stall_serial", counts.stall_serial);
  statistics->SetCount("stall_unit", counts.stall_unit);
  statistics->SetCount("stall_blocked", counts.stall_blocked);
  statistics->SetCount("mispredicts", counts.mispredicts);
  statistics->SetCount("icache_misses", counts.icache_misses);
  statistics->SetCount("mxu_busy_cycles", counts.mxu_busy_cycles);
  statistics->SetCount("vector_busy_cycles", counts.vector_busy_cycles);
}

}  // namespace d1::sim

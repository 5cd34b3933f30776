// The Verilated node as a backend, with or without the lockstep checker.
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "sim/machine/backend.h"
#include "sim/machine/node_model.h"
#include "sim/machine/record_decoder.h"
#include "sim/support/error.h"
#include "sim/support/interrupt.h"
#include "verif/lockstep/checker.h"

namespace d1::sim {
namespace {

constexpr unsigned kResetCycles = 4;
// No wait for a pin of a healthy node comes near these.
constexpr std::uint64_t kClearCycles = 1 << 21;
constexpr std::uint64_t kPatienceCycles = 1 << 12;

class RtlBackend final : public Backend {
 public:
  RtlBackend(const NodeConfig& config, const MachineOptions& options,
             std::unique_ptr<NodeModel> model)
      : line_bytes_(config.line_bytes),
        threads_(config.threads),
        max_cycles_(options.max_cycles),
        waves_path_(options.waves_path),
        waves_window_(options.waves_window),
        model_(std::move(model)) {
    // The harness delays the reset by a cycle, so the last of these edges still resets the node.
    for (unsigned edge = 0; edge <= kResetCycles; ++edge) {
      inputs_.reset = edge < kResetCycles;
      model_->Clock(inputs_, &outputs_);
    }
    if (options.engine == Engine::kLockstep) checker_.emplace(config.ForGoldenModel());
    TickUntil(outputs_.ready, kClearCycles, "become ready after reset");
  }

  void Write(std::uint64_t address, std::span<const std::uint8_t> bytes) override {
    if (checker_) checker_->ExpectHostWrite(address, bytes);
    std::uint32_t offset = address - kSramBase;
    while (!bytes.empty()) {
      const unsigned first = offset % line_bytes_;
      const unsigned count = std::min<std::size_t>(line_bytes_ - first, bytes.size());
      inputs_.host_write = true;
      inputs_.host_offset = offset - first;
      inputs_.host_mask = (~std::uint64_t{0} >> (64 - count)) << first;
      std::ranges::copy(bytes.first(count), inputs_.host_data.begin() + first);
      Tick();
      TickUntil(outputs_.host_write_ready, kPatienceCycles, "accept a host write");
      offset += count;
      bytes = bytes.subspan(count);
    }
    inputs_.host_write = false;
    Tick();
  }

  void Read(std::uint64_t address, std::span<std::uint8_t> bytes) override {
    const std::uint32_t offset = address - kSramBase;
    const std::uint32_t start = offset - (offset % line_bytes_);
    lines_read_.clear();
    for (std::uint32_t line = start; line < offset + bytes.size(); line += line_bytes_) {
      inputs_.host_read = true;
      inputs_.host_offset = line;
      Tick();
      TickUntil(outputs_.host_read_ready, kPatienceCycles, "accept a host read");
    }
    inputs_.host_read = false;
    Tick();
    if (lines_read_.size() < offset - start + bytes.size()) {
      throw Mismatch(cycle_, "the host port granted a read and returned no data");
    }
    std::copy_n(lines_read_.begin() + (offset - start), bytes.size(), bytes.begin());
  }

  void Boot(std::uint32_t thread_mask, std::uint64_t pc, std::uint64_t /*tohost*/,
            EventSink* sink) override {
    if (!waves_path_.empty()) model_->OpenWaves(waves_path_);
    inputs_.boot = true;
    inputs_.boot_threads = thread_mask;
    inputs_.boot_pc = pc;
    Tick();
    inputs_.boot = false;
    if (checker_) checker_->Boot(thread_mask, pc);
    booted_ = true;
    sink_ = sink;
  }

  bool Advance() override {
    Tick();
    return true;
  }

  void Finish(bool settle) override {
    sink_ = nullptr;
    if (settle) Settle();
    // A file with no time step is of no use to a viewer.
    if (!waves_dumped_) model_->DumpWaves(cycle_);
    model_->CloseWaves();
  }

  [[nodiscard]] std::uint64_t cycles() const override { return counted_cycles_; }
  [[nodiscard]] std::uint64_t useful_macs() const override { return decoder_.useful_macs(); }
  [[nodiscard]] PipelineCounts pipeline_counts() const override { return counts_; }

  [[nodiscard]] ThreadStatus thread_status(unsigned thread) const override {
    switch (outputs_.records.threads[thread].activity) {
      case lockstep::Activity::kStopped:
        return {.state = ThreadStatus::State::kStopped};
      case lockstep::Activity::kAsleep:
        return {.state = ThreadStatus::State::kAsleep, .resume_pc = outputs_.resume_pc[thread]};
      default:
        return {.state = ThreadStatus::State::kRunning};
    }
  }

 private:
  void Tick() {
    model_->Clock(inputs_, &outputs_);
    const std::uint64_t cycle = cycle_;
    if (booted_) {
      ++cycle_;
      if (cycle >= waves_window_.first && cycle <= waves_window_.last) {
        model_->DumpWaves(cycle);
        waves_dumped_ = true;
      }
    }
    if (outputs_.host_data_valid) {
      lines_read_.insert(lines_read_.end(), outputs_.host_data.begin(),
                         outputs_.host_data.begin() + line_bytes_);
    }
    // Before the check, so that the instruction trace ends with the step that was wrong.
    if (sink_ != nullptr && cycle < max_cycles_) {
      Count();
      decoder_.Decode(cycle, outputs_.records, *sink_);
    }
    Check(cycle);
  }

  void Check(std::uint64_t cycle) {
    try {
      if (checker_) checker_->Check(outputs_.records);
    } catch (const lockstep::Mismatch& mismatch) {
      checker_.reset();  // It cannot go on, but the caller may still look at the SRAM.
      throw Mismatch(cycle, mismatch.what());
    }
    if (outputs_.assertion_failed) {
      throw Mismatch(cycle, fmt::format("an assertion in the RTL failed at cycle {}", cycle));
    }
  }

  void Count() {
    ++counted_cycles_;
    counts_.mxu_busy_cycles += outputs_.mxu_busy ? 1 : 0;
    counts_.vector_busy_cycles += outputs_.vector_busy ? 1 : 0;
    for (const lockstep::ThreadRecord& thread :
         std::span(outputs_.records.threads).first(threads_)) {
      using enum lockstep::Activity;
      counts_.issue_cycles += thread.activity == kIssued ? 1 : 0;
      counts_.asleep_cycles += thread.activity == kAsleep ? 1 : 0;
      counts_.stall_fetch += thread.activity == kFetch ? 1 : 0;
      counts_.stall_operand += thread.activity == kOperand ? 1 : 0;
      counts_.stall_serial += thread.activity == kSerial ? 1 : 0;
      counts_.stall_unit += thread.activity == kUnit ? 1 : 0;
      counts_.stall_blocked += thread.activity == kBlocked ? 1 : 0;
      counts_.mispredicts += thread.mispredict ? 1 : 0;
      counts_.icache_misses += thread.icache_miss ? 1 : 0;
    }
  }

  void TickUntil(const bool& pin, std::uint64_t patience, std::string_view duty) {
    for (std::uint64_t waited = 0;; ++waited) {
      if (pin) return;  // Each tick may change it.
      if (waited == patience) {
        throw Error(ExitStatus::kNoProgress,
                    fmt::format("the node did not {} within {} cycles", duty, patience));
      }
      Tick();
    }
  }

  // Waits for the vector instructions and matrix commands so far, whose results the ref engine has
  // at once, and gives the checker time to miss what is overdue. Threads that still run may keep it
  // busy for ever.
  void Settle() {
    std::size_t commands = decoder_.commands_in_flight();
    std::uint64_t idle_cycles = 0;
    while (commands != 0 || outputs_.vector_busy || (checker_ && checker_->Pending())) {
      if (idle_cycles == kPatienceCycles || cycle_ >= max_cycles_) return;
      ThrowIfInterrupted();
      Tick();
      idle_cycles = commands != 0 && MxuWasActive(outputs_.records) ? 0 : idle_cycles + 1;
      if (commands != 0 && outputs_.records.completion.valid) --commands;
    }
  }

  unsigned line_bytes_;
  unsigned threads_;
  std::uint64_t max_cycles_;
  std::string waves_path_;
  CycleWindow waves_window_;
  std::unique_ptr<NodeModel> model_;
  std::optional<lockstep::Checker> checker_;

  NodeInputs inputs_;
  NodeOutputs outputs_;
  std::vector<std::uint8_t> lines_read_;
  bool booted_ = false;
  bool waves_dumped_ = false;
  std::uint64_t cycle_ = 0;  // Since boot. It goes on after the run, while results are read.

  EventSink* sink_ = nullptr;
  RecordDecoder decoder_;
  std::uint64_t counted_cycles_ = 0;
  PipelineCounts counts_;
};

}  // namespace

std::unique_ptr<Backend> MakeRtlBackend(const NodeConfig& config, const MachineOptions& options,
                                        std::unique_ptr<NodeModel> model) {
  return std::make_unique<RtlBackend>(config, options, std::move(model));
}

}  // namespace d1::sim

#include "sim/convert/converter_run.h"

#include <fmt/core.h>
#include <verilated_fst_c.h>

#include <memory>
#include <optional>
#include <ostream>

#include "Vd1_converter.h"
#include "sim/support/error.h"
#include "sim/support/interrupt.h"

namespace d1::sim {
namespace {

constexpr std::uint64_t kCyclesPerProgressLine = 1 << 24;
constexpr std::uint64_t kTicksPerCycle = 10;  // The model's timescale is 1ns/100ps.

class ConverterModel {
 public:
  explicit ConverterModel(const MachineOptions& options) : window_(options.waves_window) {
    if (!options.waves_path.empty()) {
      context_.traceEverOn(true);
      waves_ = std::make_unique<VerilatedFstC>();
      model_.trace(waves_.get(), /*levels=*/99);
      waves_->open(options.waves_path.c_str());
    }
    model_.in_valid_i = 0;
    model_.rst_ni = 0;
    Clock(std::nullopt);
    model_.rst_ni = 1;
  }
  ConverterModel(const ConverterModel&) = delete;
  ConverterModel& operator=(const ConverterModel&) = delete;
  ~ConverterModel() {
    model_.final();
    if (waves_) waves_->close();
  }

  // Runs one cycle, and returns what was on the outputs during it.
  std::optional<golden::Converted> Step(std::uint64_t cycle,
                                        const std::optional<ConverterJob>& job) {
    std::optional<golden::Converted> output;
    if (model_.out_valid_o != 0) output = {model_.out_value_o, model_.out_flags_o};
    model_.in_valid_i = job.has_value();
    if (job) Drive(*job);
    const bool traced = waves_ && cycle >= window_.first && cycle <= window_.last;
    Clock(traced ? std::optional(cycle) : std::nullopt);
    return output;
  }

 private:
  void Drive(const ConverterJob& job) {
    const golden::Conversion& conversion = job.conversion;
    model_.in_widen_i = job.widen;
    model_.in_value_i = job.value;
    // The 32-bit words of fp_pkg::conversion_t, lowest first.
    model_.in_conversion_i[0] = conversion.index;
    model_.in_conversion_i[1] = conversion.seed;
    model_.in_conversion_i[2] = (static_cast<unsigned>(conversion.format) << 7) |
                                (conversion.bias << 1) | (conversion.stochastic ? 1 : 0);
  }

  // In the waves, cycle n begins with the rising edge at n ns, as in the node's.
  void Clock(std::optional<std::uint64_t> traced_cycle) {
    if (traced_cycle) {
      model_.eval();
      waves_->dump(*traced_cycle * kTicksPerCycle);
    }
    model_.clk_i = 0;
    model_.eval();
    if (traced_cycle) waves_->dump((*traced_cycle * kTicksPerCycle) + (kTicksPerCycle / 2));
    model_.clk_i = 1;
    model_.eval();
  }

  VerilatedContext context_;
  Vd1_converter model_{&context_};
  std::unique_ptr<VerilatedFstC> waves_;
  CycleWindow window_;
};

}  // namespace

void RunConverter(const ConverterStream& stream, const MachineOptions& options,
                  std::uint64_t* cycles) {
  std::optional<ConverterModel> model;
  if (options.engine != Engine::kRef) model.emplace(options);
  ConverterChecker checker;

  std::uint64_t done = 0;
  for (std::uint64_t& cycle = *cycles = 0; done < stream.size; ++cycle) {
    ThrowIfInterrupted();
    if (cycle >= options.max_cycles || cycle >= stream.size + kConverterLatency) {
      throw Error(ExitStatus::kNoProgress,
                  fmt::format("{} after {} cycles, with {} of {} elements done",
                              cycle >= options.max_cycles ? "reached --max-cycles"
                                                          : "the converter stopped answering",
                              cycle, done, stream.size));
    }
    if (options.progress != nullptr && cycle > 0 && cycle % kCyclesPerProgressLine == 0) {
      *options.progress << fmt::format("{} of {} elements\n", done, stream.size);
    }

    const auto job = cycle < stream.size ? std::optional(stream.job(cycle)) : std::nullopt;
    const auto result = model ? model->Step(cycle, job) : GoldenConversion(*job);
    if (options.engine == Engine::kLockstep) checker.Step(job, result);
    if (result) {
      stream.on_result(*result);
      ++done;
    }
  }
}

}  // namespace d1::sim

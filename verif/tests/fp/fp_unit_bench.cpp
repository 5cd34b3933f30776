#include "verif/tests/fp/fp_unit_bench.h"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace d1::test {
namespace {

using Kind = FpRequest::Kind;

// fp_pkg::fp_op_e lists FpNarrow and FpWiden after the FP32 operations.
int OpNumber(const FpRequest& request) {
  if (request.kind == Kind::kFp32) return static_cast<int>(request.fp.op);
  return request.kind == Kind::kNarrow ? kFpOpCount : kFpOpCount + 1;
}

FpCompletion Expected(const FpRequest& request) {
  if (request.kind == Kind::kFp32) {
    const golden::FpIntResult result = GoldenResult(request.fp);
    return {.request = request, .value = result.value, .fflags = result.flags};
  }
  const golden::Conversion& conversion = request.conversion;
  const golden::Converted result =
      request.kind == Kind::kNarrow
          ? golden::Narrow(request.fp.a, conversion)
          : golden::Widen(request.fp.int_operand, conversion.format, conversion.bias);
  return {.request = request, .value = result.value, .cflags = result.flags};
}

std::string DescribeRequest(const FpRequest& request) {
  if (request.kind == Kind::kFp32) return Describe(request.fp);
  const bool narrow = request.kind == Kind::kNarrow;
  const golden::Conversion& conversion = request.conversion;
  return fmt::format("{} {:#x}, format {}, bias {}, stochastic {}, seed {:#x}, index {:#x}",
                     narrow ? "narrow" : "widen", narrow ? request.fp.a : request.fp.int_operand,
                     static_cast<int>(conversion.format), conversion.bias, conversion.stochastic,
                     conversion.seed, conversion.index);
}

}  // namespace

IdleFpBench::IdleFpBench() {
  dut().unit_valid_i = 0;
  dut().narrow_valid_i = 0;
  dut().widen_valid_i = 0;
  dut().random_valid_i = 0;
  Reset(/*cycles=*/1);
}

FpRequest RandomFpRequest(std::mt19937_64& random) {
  const int op = static_cast<int>(random() % (kFpOpCount + 2));
  FpRequest request{RandomFpCase(static_cast<FpOp>(op % kFpOpCount), random)};
  if (op >= kFpOpCount) request.kind = op == kFpOpCount ? Kind::kNarrow : Kind::kWiden;
  request.conversion = {.format = static_cast<golden::Format>(random() % 5),
                        .bias = static_cast<unsigned>(random() % 64),
                        .stochastic = random() % 2 == 0,
                        .seed = static_cast<std::uint32_t>(random()),
                        .index = static_cast<std::uint32_t>(random())};
  return request;
}

void FpUnitBench::OnCompletion(std::function<void(const FpCompletion&)> listener) {
  listener_ = std::move(listener);
}

bool FpUnitBench::Offer(const FpRequest& request, bool valid) {
  Drive(request, valid);
  bool taken = false;
  if (valid) {
    bench_.Settle();
    CheckReady(request);
    taken = bench_->unit_ready_o != 0;
  }
  if (taken) {
    const std::uint64_t latency = request.UsesDivider() ? kMaxDividerLatency : kLatency;
    const InFlight operation{request, next_tag_++, cycle(), cycle() + latency};
    if (request.UsesDivider()) {
      // The previous result, if still to come, is one cycle from the output.
      if (division_) {
        division_->due = cycle() + 1;
        pipeline_.push_front(*division_);
      }
      division_ = operation;
      slot_forced_ = false;
    } else {
      pipeline_.push_back(operation);
    }
  }
  bench_.Tick();
  CheckOutput();
  return taken;
}

void FpUnitBench::Issue(const FpRequest& request) {
  // CheckReady and the divider's latency limit bound this wait.
  while (!Offer(request)) {
  }
}

void FpUnitBench::Drain() {
  while (!pipeline_.empty() || division_) Offer({}, /*valid=*/false);
  for (std::uint64_t i = 0; i < kLatency; ++i) Offer({}, /*valid=*/false);
}

FpCompletion FpUnitBench::Execute(const FpRequest& request) {
  Issue(request);
  Drain();
  return last_;
}

void FpUnitBench::Reset() {
  bench_.Reset(/*cycles=*/1);
  pipeline_.clear();
  division_.reset();
  CheckOutput();
}

void FpUnitBench::Drive(const FpRequest& request, bool valid) {
  Vfp_bench& dut = bench_.dut();
  dut.unit_valid_i = valid;
  dut.unit_tag_i = next_tag_;
  dut.op_i = OpNumber(request);
  dut.round_i = static_cast<std::uint8_t>(request.fp.mode);
  dut.int_type_i = static_cast<std::uint8_t>(request.fp.int_type);
  dut.a_i = request.fp.a;
  dut.b_i = request.fp.b;
  dut.c_i = request.fp.c;
  dut.int_operand_i = request.fp.int_operand;
  dut.format_i = static_cast<std::uint8_t>(request.conversion.format);
  dut.bias_i = request.conversion.bias;
  dut.stochastic_i = request.conversion.stochastic;
  dut.seed_i = request.conversion.seed;
  dut.index_i = request.conversion.index;
}

void FpUnitBench::CheckReady(const FpRequest& request) {
  const bool ready = bench_->unit_ready_o != 0;
  if (!division_ && !divider_idle()) Fail("the divider is busy with nothing");
  if (request.UsesDivider()) {
    if (ready != divider_idle()) Fail("ready differs from divider_idle for a division");
  } else if (!ready) {
    if (!division_ || slot_forced_) Fail("a pipelined operation was refused without need");
    slot_forced_ = true;
    ++forced_slots_;
  }
}

void FpUnitBench::CheckOutput() {
  const bool valid = bench_->unit_valid_o != 0;
  if (!pipeline_.empty() && cycle() == pipeline_.front().due) {
    if (!valid) Fail("no result for " + DescribeRequest(pipeline_.front().request));
    Complete(pipeline_.front());
    pipeline_.pop_front();
  } else if (valid) {
    if (!division_) Fail("a result that nobody asked for");
    Complete(*division_);
    division_.reset();
  }
  if (division_ && cycle() == division_->due) {
    Fail("no result for " + DescribeRequest(division_->request));
  }
}

void FpUnitBench::Complete(const InFlight& operation) {
  const Vfp_bench& dut = bench_.dut();
  last_ = Expected(operation.request);
  last_.latency = cycle() - operation.cycle;
  if (dut.unit_tag_o != operation.tag || dut.unit_value_o != last_.value ||
      dut.unit_fflags_o != last_.fflags || dut.unit_cflags_o != last_.cflags) {
    Fail(fmt::format(
        "{}\n  expected tag {}, value {:#x}, fflags {:05b}, cflags {:04b}"
        "\n  actual   tag {}, value {:#x}, fflags {:05b}, cflags {:04b}",
        DescribeRequest(operation.request), operation.tag, last_.value, last_.fflags, last_.cflags,
        dut.unit_tag_o, dut.unit_value_o, dut.unit_fflags_o, dut.unit_cflags_o));
  }
  ++completed_;
  if (listener_) listener_(last_);
}

void FpUnitBench::Fail(const std::string& what) const {
  throw std::runtime_error(fmt::format("cycle {}: {}", cycle(), what));
}

}  // namespace d1::test

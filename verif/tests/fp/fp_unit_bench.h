// Drives the FP32 unit, and on every clock checks its outputs and handshake against its contract
// and the golden model. The first breach throws, which fails the test with a description.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <random>
#include <string>

#include "Vfp_bench.h"
#include "verif/golden/formats.h"
#include "verif/tests/support/bench.h"
#include "verif/tests/support/fp_cases.h"

namespace d1::test {

// The bench model after reset, with nothing offered to any of its modules.
class IdleFpBench : public Bench<Vfp_bench> {
 public:
  IdleFpBench();
};

struct FpRequest {
  enum class Kind : std::uint8_t { kFp32, kNarrow, kWiden };

  FpCase fp;  // Also holds a conversion's operand: `a` to narrow, `int_operand` to widen.
  Kind kind = Kind::kFp32;
  golden::Conversion conversion = {};

  [[nodiscard]] bool UsesDivider() const {
    return kind == Kind::kFp32 && (fp.op == FpOp::kDiv || fp.op == FpOp::kSqrt);
  }
};

// Any operation, with random bits in the fields that it ignores.
FpRequest RandomFpRequest(std::mt19937_64& random);

struct FpCompletion {
  FpRequest request;
  std::uint64_t value = 0;
  std::uint8_t fflags = 0;
  std::uint8_t cflags = 0;
  std::uint64_t latency = 0;
};

class FpUnitBench {
 public:
  static constexpr std::uint64_t kLatency = 4;
  // Iterating, shifting the least subnormal, and waiting for a forced slot.
  static constexpr std::uint64_t kMaxDividerLatency = 17 + 23 + 2;

  std::mt19937_64& random() { return bench_.random(); }
  [[nodiscard]] std::uint64_t cycle() const { return bench_.cycle(); }
  [[nodiscard]] std::uint64_t completed() const { return completed_; }
  // Cycles in which the unit refused a pipelined operation.
  [[nodiscard]] std::uint64_t forced_slots() const { return forced_slots_; }
  [[nodiscard]] bool divider_idle() { return bench_->divider_idle_o != 0; }

  // Hears of each result that passed the checks.
  void OnCompletion(std::function<void(const FpCompletion&)> listener);

  // One cycle, in which the request is on the pins. Returns whether the unit took it.
  bool Offer(const FpRequest& request, bool valid = true);
  // Offers the request until it is taken.
  void Issue(const FpRequest& request);
  // Runs until every result has come, and a little longer.
  void Drain();
  // One operation by itself.
  FpCompletion Execute(const FpRequest& request);
  // One cycle of reset, after which no result may appear.
  void Reset();

 private:
  struct InFlight {
    FpRequest request;
    std::uint16_t tag;
    std::uint64_t cycle;
    std::uint64_t due;  // Exactly, in the pipeline; at the latest, in the divider.
  };

  void Drive(const FpRequest& request, bool valid);
  void CheckReady(const FpRequest& request);
  void CheckOutput();
  void Complete(const InFlight& operation);
  [[noreturn]] void Fail(const std::string& what) const;

  IdleFpBench bench_;
  std::deque<InFlight> pipeline_;
  std::optional<InFlight> division_;
  bool slot_forced_ = false;  // For `division_`.
  std::uint16_t next_tag_ = 0;
  std::uint64_t completed_ = 0;
  std::uint64_t forced_slots_ = 0;
  FpCompletion last_;
  std::function<void(const FpCompletion&)> listener_;
};

}  // namespace d1::test

// An MXU with an SRAM that stalls at random, checked against the golden model on every clock: each
// verdict, each line read, each byte written and each completion. A difference throws.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <random>
#include <span>
#include <vector>

#include "verif/golden/matrix.h"
#include "verif/tests/mxu/mxu_model.h"

namespace d1::test {

// The chance, in each cycle, that a port refuses.
struct Stalls {
  double read = 0;
  double write = 0;
  double done = 0;
};

struct Verdict {
  unsigned fault = 0;
  bool full = false;
};

class MxuRig {
 public:
  explicit MxuRig(const MxuSize& size);

  std::mt19937_64& random() { return random_; }
  // Starts as all ones, which is NaN in BF16 and FP32 and the largest magnitude in CFloat8.
  std::span<std::uint8_t> sram() { return sram_; }
  void set_stalls(const Stalls& stalls) { stalls_ = stalls; }
  [[nodiscard]] std::uint64_t cycle() const { return cycle_; }
  [[nodiscard]] std::uint64_t completed() const { return completed_; }
  [[nodiscard]] unsigned flags_seen() const { return flags_seen_; }

  // Runs the six mx instructions that set parameters.
  void Set(unsigned thread, const golden::MatrixRegisters& registers);
  // Runs mx.mul once.
  Verdict TryMultiply(unsigned thread, std::uint64_t mode);
  // Runs mx.mul, again if the queue was full, and throws if it is refused.
  void Multiply(unsigned thread, std::uint64_t mode);
  // Runs until every queued command has completed.
  void Drain();
  void Run(unsigned cycles);
  // Resets the unit for one cycle, and forgets what it was doing.
  void Reset();

 private:
  struct Queued {
    golden::MatrixCommand command;
    unsigned semaphore = 0;
  };

  MxuOutputs Step();
  MxuOutputs Execute(unsigned thread, MxOp kind, std::uint64_t rs1, std::uint64_t rs2);
  void BeginOldest();
  void CheckRead(std::uint32_t offset) const;
  void CheckWrite(const MxuOutputs& outputs);
  void CheckDone(const MxuOutputs& outputs);
  void Require(bool condition, std::string_view what) const;
  bool Chance(double probability);

  MxuSize size_;
  std::unique_ptr<MxuModel> model_;
  std::mt19937_64 random_;
  std::vector<std::uint8_t> sram_;
  Stalls stalls_;
  MxuInputs inputs_;
  MxuOutputs previous_;
  std::vector<golden::MatrixRegisters> registers_;
  std::deque<Queued> queued_;
  golden::MatrixResult expected_;  // Of the oldest command.
  std::vector<bool> written_;      // One for each byte of `expected_.c`.
  std::uint64_t cycle_ = 0;
  std::uint64_t last_access_cycle_ = 0;
  std::uint64_t completed_ = 0;
  unsigned flags_seen_ = 0;
};

}  // namespace d1::test

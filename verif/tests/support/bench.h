// A Verilated model with its clock, reset, random source and waves.
#pragma once

#include <verilated.h>
#if D1_WAVES
#include <verilated_fst_c.h>
#endif

#include <cstdint>
#include <filesystem>
#include <memory>
#include <random>
#include <string>

#include "verif/tests/support/environment.h"

namespace d1::test {

// Drives `clk_i` and `rst_ni` where the model has them. State that reset leaves alone starts with
// random bits; inputs do too, so set them before Reset().
template <typename Model>
class Bench {
 public:
  explicit Bench(std::uint64_t seed = Seed()) : random_(seed) {
    context_->randReset(2);
    context_->randSeed(static_cast<int>(seed % 0x7fff'ffff) + 1);  // Zero would mean "any seed".
    context_->traceEverOn(WavesEnabled());
    dut_ = std::make_unique<Model>(context_.get());
    SetClock(false);
    SetReset(true);
    OpenWaves();
  }
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;
  ~Bench() {
    Verilated::threadContextp(context_.get());  // A model leaves the thread's context, not its own.
    dut_->final();
  }

  Model& dut() { return *dut_; }
  Model* operator->() { return dut_.get(); }
  std::mt19937_64& random() { return random_; }
  [[nodiscard]] std::uint64_t cycle() const { return cycle_; }

  bool Chance(double probability) { return std::bernoulli_distribution{probability}(random_); }

  // Holds reset for `cycles`, then counts cycles from zero.
  void Reset(int cycles = 2) {
    SetReset(true);
    Run(cycles);
    SetReset(false);
    Settle();
    cycle_ = 0;
  }

  // Lets combinational outputs follow the inputs, with no clock edge.
  void Settle() {
    Verilated::threadContextp(context_.get());
    SetClock(false);
    dut_->eval();
  }

  // One rising edge. Afterwards the outputs show the new state.
  void Tick() {
    Settle();
    EndPhase();
    SetClock(true);
    dut_->eval();
    EndPhase();
    ++cycle_;
  }

  void Run(std::uint64_t cycles) {
    for (std::uint64_t i = 0; i < cycles; ++i) Tick();
  }

  // Ticks until `done()` holds. False if it still does not after `max_cycles`.
  template <typename Predicate>
  [[nodiscard]] bool RunUntil(Predicate done, std::uint64_t max_cycles) {
    for (std::uint64_t i = 0; i < max_cycles; ++i) {
      if (done()) return true;
      Tick();
    }
    return done();
  }

 private:
  void SetClock([[maybe_unused]] bool high) {
    if constexpr (requires { dut_->clk_i; }) dut_->clk_i = high;
  }

  void SetReset([[maybe_unused]] bool active) {
    if constexpr (requires { dut_->rst_ni; }) dut_->rst_ni = !active;
  }

  // A test with several benches gets bench0.fst, bench1.fst and so on.
  void OpenWaves() {
#if D1_WAVES
    if (!WavesEnabled()) return;
    std::filesystem::path path;
    for (int i = 0; path.empty() || std::filesystem::exists(path); ++i) {
      path = ArtifactDir() / ("bench" + std::to_string(i) + ".fst");
    }
    waves_ = std::make_unique<VerilatedFstC>();
    dut_->trace(waves_.get(), /*levels=*/99);
    waves_->open(path.c_str());
#endif
  }

  void EndPhase() {
#if D1_WAVES
    if (waves_) waves_->dump(context_->time());
#endif
    context_->timeInc(1);
  }

  std::unique_ptr<VerilatedContext> context_ = std::make_unique<VerilatedContext>();
  std::unique_ptr<Model> dut_;
#if D1_WAVES
  std::unique_ptr<VerilatedFstC> waves_;
#endif
  std::mt19937_64 random_;
  std::uint64_t cycle_ = 0;
};

}  // namespace d1::test

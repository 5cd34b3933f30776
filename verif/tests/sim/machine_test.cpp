// The machine as a library.
#include "sim/machine/machine.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <sstream>

#include "sim/support/error.h"
#include "verif/tests/sim/harness.h"
#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

sim::MachineOptions Options(const std::string& config, sim::Engine engine) {
  sim::MachineOptions options;
  options.config = config;
  options.engine = engine;
  return options;
}

TEST(SimMachine, HostPortMovesAnyBytesAndNoOthers) {
  std::mt19937_64 random(Seed());
  for (const std::string& config : RtlConfigs()) {
    sim::Machine machine(Options(config, sim::Engine::kLockstep));
    std::vector<std::uint8_t> expected(320);
    const std::uint64_t end = sim::kSramBase + machine.config().sram_bytes;
    const std::uint64_t base = end - expected.size();
    for (int round = 0; round < 40; ++round) {
      const std::size_t first = random() % expected.size();
      const std::span piece =
          std::span(expected).subspan(first, random() % (expected.size() - first + 1));
      std::ranges::generate(piece, [&] { return static_cast<std::uint8_t>(random()); });
      machine.Write(base + first, piece);
      ASSERT_THAT(machine.Read(base + first, piece.size()),
                  testing::ElementsAreArray(piece.data(), piece.size()));
      ASSERT_EQ(machine.Read(base, expected.size()), expected) << config;
    }
    EXPECT_THROW(machine.Read(end - 1, 2), sim::BadInput);
    EXPECT_THROW(machine.Read(sim::kSramBase - 1, 2), sim::BadInput);
    EXPECT_THROW(machine.Read(sim::kSramBase + 1, ~std::uint64_t{0}), sim::BadInput);
  }
}

TEST(SimMachine, ObserverSeesAProductsWritesBetweenItsCommandAndItsSemaphore) {
  struct Timeline : sim::Observer {
    void OnRetire(std::uint64_t cycle, unsigned /*thread*/, std::uint64_t pc) override {
      retired.emplace(pc, cycle);
    }
    void OnMxuWrite(std::uint64_t cycle) override { writes.push_back(cycle); }
    std::map<std::uint64_t, std::uint64_t> retired;
    std::vector<std::uint64_t> writes;
  } timeline;
  const sim::Program program = sim::Program::FromFile(Assemble(R"(
    object a, 128; object c, 256
    multiply a, a, c, 8
    queued: li t0, 1
    waited: sem_wait zero, t0
    exit 0)"));
  sim::Machine machine(Options(RtlConfigs().at(0), sim::Engine::kRtl));
  machine.Load(program);
  ASSERT_TRUE(machine.Run(1, &timeline).Succeeded());
  ASSERT_FALSE(timeline.writes.empty());
  EXPECT_GT(timeline.writes.front(),
            timeline.retired.at(program.RequireSymbol("queued").address - 4));
  EXPECT_LT(timeline.writes.back(), timeline.retired.at(program.RequireSymbol("waited").address));
}

TEST(SimMachine, AThreadAsleepThroughALongProductHasNotHung) {
  sim::Machine machine(Options(RtlConfigs().at(0), sim::Engine::kRtl));
  const unsigned size = machine.config().mxu_cols > 8 ? 96 : 56;
  machine.Load(sim::Program::FromFile(Assemble(
      "object a, 2 * N * N; object c, 4 * N * N; multiply a, a, c, N; li t0, 1; sem_wait zero, t0\n"
      "exit 0",
      {"-DN=" + std::to_string(size)})));
  const sim::Outcome outcome = machine.Run();
  EXPECT_TRUE(outcome.Succeeded()) << outcome.message;
  EXPECT_GT(machine.statistics().Count("asleep_cycles"), 2048);
}

TEST(SimMachine, ProgressComesOnlyWhenARunIsLong) {
  const sim::Program program = sim::Program::FromFile(Assemble("1: addi s0, s0, 1; j 1b"));
  const auto progress_after = [&](double seconds) {
    std::ostringstream progress;
    sim::MachineOptions options = Options("", sim::Engine::kRef);
    options.max_cycles = 100'000;
    options.progress = &progress;
    options.progress_seconds = seconds;
    sim::Machine machine(options);
    machine.Load(program);
    EXPECT_EQ(machine.Run().kind, sim::Outcome::Kind::kCycleLimit);
    return progress.str();
  };
  EXPECT_THAT(progress_after(0), testing::ContainsRegex("cycle [0-9]+, [0-9]+ instructions"));
  EXPECT_EQ(progress_after(1e6), "");
}

}  // namespace
}  // namespace d1::test

// The machine as a library.
#include "sim/machine/machine.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <sstream>

#include "sim/support/error.h"
#include "sim/support/worker_pool.h"
#include "verif/golden/mesh/address.h"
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

TEST(SimMachine, ObserverSeesDataLandInAnotherNodeOrInExternalMemory) {
  struct Timeline : sim::Observer {
    void OnRetire(std::uint64_t cycle, unsigned /*thread*/, std::uint64_t pc) override {
      EXPECT_TRUE(retired.emplace(pc, cycle).second || pc > waited) << "only one node retires";
    }
    void OnDmaWrite(std::uint64_t cycle) override { last_write = cycle; }
    std::uint64_t waited = 0;
    std::map<std::uint64_t, std::uint64_t> retired;
    std::uint64_t last_write = 0;
  };
  for (const std::string destination : {"NODE(1, 0) + 0x8000", "EXTERNAL"}) {
    const sim::Program program = sim::Program::FromFile(Assemble("li s0, " + destination + R"(
      unless_node 0, 0, 1f
      la s1, _start; copy s0, s1, 4096; queued: take 0; waited: nop
      1: exit 0)"));
    sim::MachineOptions options = Options(RtlConfigs().at(0), sim::Engine::kRtl);
    options.mesh.width = 2;
    options.edge.memory.latency = 10;
    sim::Machine machine(options);
    machine.Load(program);
    Timeline timeline;
    timeline.waited = program.RequireSymbol("waited").address;
    ASSERT_TRUE(machine.Run(1, &timeline).Succeeded());
    EXPECT_LT(timeline.last_write, timeline.retired.at(timeline.waited));
    EXPECT_GT(timeline.last_write + 50, timeline.retired.at(timeline.waited)) << destination;
  }
}

TEST(SimMachine, AGlobalAddressNamesEveryNodeOrOneOrExternalMemory) {
  using Bytes = std::vector<std::uint8_t>;
  sim::MachineOptions options = Options("fpga", sim::Engine::kRef);
  options.mesh = {.width = 2, .height = 2};
  options.dead = {{.x = 1, .y = 1}};
  options.edge.memory.bytes = 4096;
  sim::Machine machine(options);
  const std::uint64_t east = golden::NodeAddress({.x = 1});
  machine.Write(sim::kSramBase, Bytes{1, 2});
  machine.Write(east + 1, Bytes{3});
  machine.Write(golden::kExternalBase + 4095, Bytes{4});
  EXPECT_EQ(machine.Read(sim::kSramBase, 2), (Bytes{1, 2}));
  EXPECT_EQ(machine.Read(east, 2), (Bytes{1, 3}));
  EXPECT_EQ(machine.Read(golden::NodeAddress({.y = 1}), 2), (Bytes{1, 2}));
  EXPECT_EQ(machine.Read(golden::kExternalBase + 4094, 2), (Bytes{0, 4}));
  for (const std::uint64_t address :
       {golden::kExternalBase + 4095, east + machine.config().sram_bytes - 1,
        golden::NodeAddress({.x = 1, .y = 1}), golden::NodeAddress({.x = 2}), golden::kDeviceBase,
        golden::kChipBytes + east}) {
    EXPECT_THROW(machine.Read(address, 2), sim::BadInput) << std::hex << address;
  }
}

TEST(SimMachine, AMeshBeyondTheHostsMemoryIsRefused) {
  sim::NodeConfig config = sim::FindConfig("fpga");
  config.mesh_side = 32;
  config.sram_bytes = 0xFFFF'0000;
  sim::MachineOptions options;
  options.mesh = {.width = 32, .height = 32};
  EXPECT_THAT([&] { sim::Machine(options, config, nullptr); },
              testing::ThrowsMessage<sim::BadInput>(testing::HasSubstr("MiB of memory")));
}

TEST(SimMachine, WorkersRunEachJobOnceARoundAndPassOnTheFirstFailure) {
  for (const unsigned threads : {1, 2, 7}) {
    std::vector<unsigned> runs(5);
    sim::WorkerPool pool(threads, runs.size());
    for (unsigned round = 1; round <= 2000; ++round) {
      std::size_t failed = runs.size();
      try {
        pool.RunRound([&](std::size_t job) {
          ++runs[job];
          if (round % 7 == 0 && job >= round % 5) throw std::size_t{job};
        });
      } catch (const std::size_t& job) {
        failed = job;
      }
      ASSERT_EQ(failed, round % 7 == 0 ? round % 5 : runs.size());
      ASSERT_EQ(runs, std::vector(runs.size(), round)) << threads << " threads";
    }
  }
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

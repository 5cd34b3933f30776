// Random programs: on the RTL in lockstep, and against QEMU.
#include "verif/tests/isa/generator/random_program.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <set>

#include "sim/machine/machine.h"
#include "verif/golden/encoding.h"
#include "verif/golden/node.h"
#include "verif/tests/isa/program_runs.h"

namespace d1::test {
namespace {

// How often each instruction retired. It reads the program as that was loaded, which is right for
// all but the few addi instructions that a program writes itself.
class RetirementCounter : public sim::Observer {
 public:
  void Follow(const RandomProgram& program) { program_ = &program; }

  void OnRetire(std::uint64_t /*cycle*/, unsigned /*thread*/, std::uint64_t pc) override {
    std::uint32_t bits = 0;
    if (const std::uint64_t offset = pc - golden::kSramBase; offset < program_->memory.size()) {
      std::memcpy(&bits, &program_->memory[offset], sizeof bits);
    }
    ++counts_[static_cast<unsigned>(golden::Decode(bits).op)];
  }

  void ExpectEveryKind() const {
    std::uint64_t total = 0;
    std::uint64_t rarest = ~0ULL;
    for (const golden::Encoding& encoding : golden::Encodings()) {
      const std::uint64_t count = counts_[static_cast<unsigned>(encoding.op)];
      total += count;
      if (encoding.op != golden::Op::kEcall && encoding.op != golden::Op::kEbreak) {
        EXPECT_GT(count, 0) << encoding.name << " never retired";
        rarest = std::min(rarest, count);
      }
    }
    fmt::print("{} instructions; all {} kinds that can retire did, {} times or more\n", total,
               golden::kOpCount - 2, rarest);
  }

 private:
  const RandomProgram* program_ = nullptr;
  std::array<std::uint64_t, golden::kOpCount + 1> counts_{};
};

struct TrapCollector : golden::Node::Listener {
  void OnStep(std::uint64_t /*cycle*/, unsigned /*thread*/, const golden::Effects& step) override {
    if (step.kind == golden::Effects::Kind::kTrapped) {
      causes.insert(step.cause);
      if (step.cause == golden::cause::kMatrixRefused) {
        refusals.insert(step.value);
      } else if (step.cause == golden::cause::kDmaRefused) {
        dma_refusals.insert(step.value);
      }
    }
  }

  std::set<std::uint64_t> causes;
  std::set<std::uint64_t> refusals;
  std::set<std::uint64_t> dma_refusals;
};

void CompareWithQemu(const std::string& config, sim::Engine engine, unsigned programs,
                     unsigned blocks) {
  for (unsigned index = 0; index < programs && !testing::Test::HasFailure(); ++index) {
    const RandomProgram program =
        GenerateProgram({.seed = ProgramSeed(index), .blocks = blocks, .portable = true});
    ExpectQemusChecksums(SaveElf(program, index), blocks, config, engine);
  }
}

TEST(GoldenModel, GivesQemusResults) { CompareWithQemu("", sim::Engine::kRef, 8, 300); }

TEST(Generator, ReachesEveryTrapAndEveryRefusal) {
  TrapCollector traps;
  for (unsigned index = 0; index < 40; ++index) {
    const ProgramOptions options{.seed = ProgramSeed(index), .threads = 4, .blocks = 64};
    const RandomProgram program = GenerateProgram(options);
    golden::Node node({.threads = options.threads, .sram_bytes = options.sram_bytes, .vlen = 128});
    node.Write(golden::kSramBase, program.memory);
    node.Watch(program.tohost);
    node.Boot((1 << program.boot_threads) - 1, golden::kSramBase);
    ASSERT_EQ(node.Run(kMaxCycles, &traps), golden::Node::Stop::kWatchedWrite)
        << SaveElf(program, index);
  }
  EXPECT_EQ(traps.causes, (std::set<std::uint64_t>{
                              0, 1, 2, 3, 4, 5, 6, 7, 11, 24, 25, golden::cause::kSoftwareInterrupt,
                              golden::cause::kTimerInterrupt, golden::cause::kDmaFaultInterrupt}));
  EXPECT_EQ(traps.refusals, (std::set<std::uint64_t>{0x01, 0x02, 0x11, 0x12, 0x13, 0x21, 0x22, 0x23,
                                                     0x31, 0x32, 0x33, 0x34, 0x41, 0x43}));
  EXPECT_EQ(traps.dma_refusals, (std::set<std::uint64_t>{0x01, 0x11, 0x21, 0x31, 0x41, 0x51}));
}

class RandomPrograms : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!config_.has_rtl) {
      GTEST_SKIP() << "this build has no RTL model of " << config_.name;
    }
  }

  const sim::NodeConfig config_ = sim::FindConfig(GetParam());
};

TEST_P(RandomPrograms, PassInLockstepOnAllThreads) {
  RetirementCounter counter;
  for (unsigned index = 0; index * config_.threads < 48; ++index) {
    const unsigned threads = index % 4 == 3 ? 1 : config_.threads;  // One gets all the lanes.
    const RandomProgram program = GenerateProgram(
        {.seed = ProgramSeed(index), .threads = threads, .sram_bytes = config_.sram_bytes});
    counter.Follow(program);
    RunToExit(SaveElf(program, index), config_.name, sim::Engine::kLockstep, program.boot_threads,
              &counter);
    ASSERT_FALSE(HasFailure());
  }
  counter.ExpectEveryKind();
}

TEST_P(RandomPrograms, GiveQemusResultsOnOneThread) {
  CompareWithQemu(config_.name, sim::Engine::kLockstep, 2, 16);
}

INSTANTIATE_TEST_SUITE_P(Isa, RandomPrograms, testing::ValuesIn(sim::ConfigNames()),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace d1::test

// The runtime and d1.h, through C programs in lockstep. The programs assert most claims themselves.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "sim/machine/node_config.h"
#include "sim/machine/program.h"
#include "verif/tests/sim/process.h"
#include "verif/tests/sw/chip_run.h"

namespace d1::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;
using testing::UnorderedElementsAreArray;

constexpr int kAborted = 134;
constexpr std::size_t kLoops = 14;  // In loops.c.

std::string LibcOutput() {
  return "-7 text 0x10000000000 1.4142 7.389e+00\n" + std::string(299, '0') +
         "1\nout err raw\n1 2 3\natexit\ndestructor";
}

std::vector<std::string> Lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

ProcessResult RunOnQemu(const std::string& name, unsigned vlen) {
  return Process({"qemu-system-riscv64", "-M", "spike", "-cpu",
                  fmt::format("rv64,v=true,vlen={},vext_spec=v1.0", vlen), "-nographic", "-nic",
                  "none", "-bios", "none", "-kernel", BuiltProgram(name)})
      .Wait();
}

class Runtime : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!config_.has_rtl) GTEST_SKIP() << "D1_RTL_CONFIGS leaves this configuration out";
  }

  // The console's text.
  static std::string Run(const std::string& name, int status = 0, const ChipSetup& setup = {}) {
    const ChipResult result =
        RunOnChip(BuiltProgram(name), GetParam(), sim::Engine::kLockstep, setup);
    EXPECT_EQ(result.status, status) << result.console;
    return result.console;
  }

  static std::string Crash(std::uint64_t scenario) {
    return Run("crash", kAborted, {.symbols = {{"scenario", scenario}}});
  }

  const sim::NodeConfig config_ = sim::FindConfig(GetParam());
};

TEST_P(Runtime, RunsPlainCWithItsLibrary) { EXPECT_EQ(Run("libc", 7), LibcOutput()); }

TEST_P(Runtime, KeepsLoadedDataAndSharesTheRestBetweenHeapAndStacks) {
  EXPECT_EQ(Run("memory", 0, {.symbols = {{"in_bss", 0x1234}, {"in_data", 0x1234}}}), "");
}

TEST_P(Runtime, RefusesStacksThatDoNotFit) {
  EXPECT_THAT(Run("no_room", 125), HasSubstr("no room in SRAM for its stacks"));
}

TEST_P(Runtime, ThreadsSynchroniseAllocateAndPrintWholeLines) {
  std::vector<std::string> expected;
  expected.reserve(config_.threads);
  for (unsigned rank = 0; rank < config_.threads; ++rank) expected.emplace_back(20, 'a' + rank);
  EXPECT_THAT(Lines(Run("threads")), UnorderedElementsAreArray(expected));
}

TEST_P(Runtime, EachThreadThatTheHostStartsRunsMain) {
  for (unsigned threads = 1; threads <= config_.threads; ++threads) {
    const int status = threads % 2 == 0 ? 0 : 3;
    EXPECT_EQ(Run("many_mains", status, {threads, {{"last_status", status}}}),
              fmt::format("last of {}", threads));
  }
}

TEST_P(Runtime, HandlersLeaveTheInterruptedCodeUndisturbed) {
  EXPECT_EQ(Run("handlers"), "handler\nhalf a line\n");
}

TEST_P(Runtime, ReportsATrapsPcEvenWithoutAStack) {
  const auto program = sim::Program::FromFile(BuiltProgram("crash"));
  EXPECT_EQ(Crash(0), fmt::format("so far; trap on thread 0 at pc {:#x}: store to unmapped address "
                                  "0x00000008\n",
                                  program.RequireSymbol("culprit").address));
}

TEST_P(Runtime, NamesTheCauseOfEachBadEnd) {
  const std::string march(sim::kMarch.substr(0, sim::kMarch.find(' ')));
  EXPECT_THAT(Crash(1), HasSubstr("load from misaligned address 0x80000001"));
  EXPECT_THAT(Crash(2), ContainsRegex("illegal instruction 0x02007053.*-march=" + march + "\n"));
  EXPECT_THAT(Crash(3), HasSubstr("fetch from unmapped address 0x00000000; ra is 0x8000"));
  EXPECT_THAT(Crash(4), ContainsRegex("thread 1 .*: breakpoint"));
  EXPECT_THAT(Crash(5), HasSubstr("inside a trap handler: breakpoint"));
  EXPECT_THAT(Crash(6), HasSubstr("timer interrupt with no handler"));
  EXPECT_THAT(Crash(11), HasSubstr("no such thread"));
  EXPECT_THAT(Crash(12), HasSubstr("scenario < 12"));
}

TEST_P(Runtime, SaysWhyAMatrixCommandWasRefused) {
  EXPECT_THAT(Crash(7), HasSubstr("matrix command refused: B reaches outside SRAM"));
  EXPECT_THAT(Crash(8), HasSubstr("C has a stride shorter than its rows"));
  EXPECT_THAT(Crash(9), HasSubstr("the mode has an unknown bit or format"));
  EXPECT_THAT(Crash(10), HasSubstr("the bias vector reaches outside SRAM"));
}

TEST_P(Runtime, CountersCountWhatALoopDoes) { EXPECT_EQ(Run("counters"), ""); }
TEST_P(Runtime, ConvertsEveryFormat) { EXPECT_EQ(Run("convert"), ""); }
TEST_P(Runtime, GemmAppliesEachOption) { EXPECT_EQ(Run("gemm"), ""); }
TEST_P(Runtime, ScalarWorkOverlapsTheMxu) { EXPECT_EQ(Run("overlap"), ""); }

TEST_P(Runtime, AMatrixCommandCompletesBesideThreadsThatKeepTheSystemUnitBusy) {
  EXPECT_EQ(Run("busy_neighbours", 0, {.threads = config_.threads}), "");
}

TEST_P(Runtime, StartsWithALegalVtype) { EXPECT_EQ(Run("vector_first"), ""); }
TEST_P(Runtime, WrapsTheCustomVectorInstructions) { EXPECT_EQ(Run("vector_custom"), ""); }
TEST_P(Runtime, HandlersKeepVectorStateAndLoadsResume) { EXPECT_EQ(Run("vector_traps"), ""); }

TEST_P(Runtime, VectorisedLoopsGiveQemusOutput) {
  const ProcessResult qemu = RunOnQemu("loops", config_.vlen);
  ASSERT_EQ(qemu.status, 0) << qemu.out << qemu.err;
  const std::vector<std::string> checksums = Lines(qemu.out);
  EXPECT_EQ(std::set(checksums.begin(), checksums.end()).size(), kLoops) << "each changes memory";
  EXPECT_EQ(Run("loops"), qemu.out);
}

TEST_P(Runtime, RunsTheExamples) {
  const std::string hello = Run("hello", 0, {.threads = config_.threads});
  EXPECT_EQ(Lines(hello).size(), config_.threads);
  EXPECT_THAT(hello, HasSubstr(fmt::format("thread 0 of {}, with {} KiB of SRAM and {} x {}",
                                           config_.threads, config_.sram_bytes / 1024,
                                           config_.mxu_rows, config_.mxu_cols)));
  EXPECT_THAT(Run("primes"), HasSubstr("46 primes below 200"));
  EXPECT_THAT(Run("dense_layer"), StartsWith("y[0] starts 28 25 18 15\n"));
  EXPECT_THAT(Run("timer"), ContainsRegex("^tick 1.*tick 2.*tick 3"));
}

INSTANTIATE_TEST_SUITE_P(, Runtime, testing::Values("d1", "fpga"),
                         [](const auto& test) { return test.param; });

TEST(PlainC, EachOfTheLoopsIsVectorised) {
  const ProcessResult result = Process({BuildFolder() / "bin/d1cc", "-O3", "-fno-math-errno", "-S",
                                        "-Rpass=loop-vectorize", D1_LOOPS_SOURCE})
                                   .Wait();
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(Lines(result.err),
              testing::Contains(HasSubstr("remark: vectorized loop")).Times(kLoops));
}

TEST(PlainC, RunsUnchangedOnQemu) {
  const ProcessResult result = RunOnQemu("libc", 128);
  EXPECT_EQ(result.status, 7) << result.err;
  EXPECT_EQ(result.out, LibcOutput());
}

}  // namespace
}  // namespace d1::test

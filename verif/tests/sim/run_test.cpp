// The command line of `d1sim run`, its limits, and the files that it writes.
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>

#include "sim/machine/node_config.h"
#include "sim/support/command_line.h"
#include "sim/support/error.h"
#include "sim/support/wave_file.h"
#include "verif/tests/sim/harness.h"
#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

const std::string kCountForEver = "1: addi s0, s0, 1; j 1b";

// An FST file starts with a block type and a length, then its first and last time, all big-endian.
// The writer fills them in when it closes the file. Ten ticks make a cycle.
std::pair<std::uint64_t, std::uint64_t> WaveCycles(const std::string& name) {
  const std::string file = ReadArtifact(name);
  const auto cycle_at = [&](std::size_t offset) {
    std::uint64_t ticks = 0;
    for (const char byte : file.substr(offset, 8))
      ticks = ticks << 8 | static_cast<std::uint8_t>(byte);
    return ticks / 10;
  };
  return {cycle_at(9), cycle_at(17)};
}

TEST(SimCommandLine, HelpAndVersionGoToStandardOutput) {
  EXPECT_THAT(D1sim({"--help"}).out,
              AllOf(HasSubstr("run"), HasSubstr("matmul"), HasSubstr("convert")));
  EXPECT_THAT(D1sim({"--version"}).out, ContainsRegex("^d1sim [0-9]"));
  for (const char* command : {"run", "matmul", "convert"}) {
    const ProcessResult result = D1sim({command, "--help"});
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.out, HasSubstr(std::string("Usage: d1sim ") + command));
  }
}

TEST(SimCommandLine, MistakesGetOneLine) {
  Assemble("putc 'x'; exit 0");
  EXPECT_TRUE(Refused(D1sim({}), "no command"));
  EXPECT_TRUE(Refused(D1sim({"walk"}), "unknown command 'walk'"));
  EXPECT_TRUE(Refused(D1sim({"run"}), "PROG.elf is missing"));
  EXPECT_TRUE(Refused(D1sim({"run", "prog.elf", "--engine", "fast"}), "lockstep, rtl, ref"));
  const std::vector<std::pair<Words, std::string>> cases = {
      {{"more.elf"}, "unexpected argument 'more.elf'"},
      {{"--thread", "1"}, "--thread"},
      {{"--threads"}, "--threads"},
      {{"--threads", "0"}, "--threads must be"},
      {{"--threads", "99"}, "cannot start 99 threads"},
      {{"--config", "asic"}, "not 'asic'"},
      {{"--max-cycles=-5"}, "--max-cycles must be"},
      {{"--max-cycles", "10k"}, "--max-cycles must be"},
      {{"--waves", "w.fst"}, "--waves needs the RTL"},
      {{"--waves-window", "1:2"}, "needs --waves"},
      {{"--waves-window", "9:2"}, "must be A:B"},
      {{"--stats", ""}, "empty"},
      {{"--stats", "."}, "Is a directory"},
      {{"--stats", "absent/s.json"}, "cannot write absent/s.json"},
      {{"--itrace", "prog.elf"}, "named for two purposes"},
      {{"--itrace", "f", "--stats", "./f"}, "named for two purposes"},
  };
  for (const auto& [options, cause] : cases) {
    Words args = {"run", "prog.elf", "--engine", "ref"};
    args.insert(args.end(), options.begin(), options.end());
    EXPECT_TRUE(Refused(D1sim(args), cause));
  }
}

TEST(SimCommandLine, AShellReadsAQuotedCommandBackWordForWord) {
  const std::string command =
      sim::ShellCommand({"printf", "[%s]", "a b", "it's", "", "$HOME`id`", "x:f32=*", "\\\n"});
  EXPECT_EQ(Process({"sh", "-c", command}).Wait().out, "[a b][it's][][$HOME`id`][x:f32=*][\\\n]");
}

TEST(SimRun, EveryEngineAndConfigurationRunsAllItsThreads) {
  // Each thread adds its number plus one; the last to arrive exits with the sum.
  Assemble(R"(
    object sum, 8; object arrived, 8
    csrr t0, mhartid; addi t0, t0, 1; la s0, sum; amoadd.d zero, t0, (s0)
    li t0, 1; la s1, arrived; amoadd.d t0, t0, (s1); addi t0, t0, 1
    csrr t1, 0xCC0; beq t0, t1, 1f
    thread_stop
    1: ld a0, (s0); exit_with a0)");
  for (const std::string& config : RtlConfigs()) {
    const unsigned threads = sim::FindConfig(config).threads;
    std::vector<double> cycles;
    for (const char* engine : {"lockstep", "rtl", "ref"}) {
      const ProcessResult result =
          D1sim({"run", "prog.elf", "--config", config, "--engine", engine, "--threads",
                 std::to_string(threads), "--stats", "stats.json"});
      EXPECT_EQ(result.status, threads * (threads + 1) / 2)
          << config << ' ' << engine << result.err;
      cycles.push_back(Statistic("cycles"));
    }
    EXPECT_EQ(cycles[0], cycles[1]) << "the checker must not change the timing";
  }
}

TEST(SimRun, EachCycleOfARunningThreadHasOneCause) {
  Assemble("li s0, 7; 1: div s1, s0, s0; add s0, s0, s1; j 1b");
  ASSERT_EQ(RunOnRtl({"--max-cycles", "1000", "--stats", "stats.json"}).status, 124);
  double accounted = 0;
  for (const char* cause : {"issue_cycles", "asleep_cycles", "stall_fetch", "stall_operand",
                            "stall_serial", "stall_unit", "stall_blocked"}) {
    accounted += Statistic(cause);
  }
  EXPECT_NEAR(accounted, 1000, 3) << "the thread takes a cycle or two to start";
  EXPECT_GT(Statistic("stall_operand"), 500);
  EXPECT_GT(Statistic("icache_misses"), 0);
}

TEST(SimRun, WavesCoverTheirWindowHoweverTheRunEnds) {
  using Cycles = std::pair<std::uint64_t, std::uint64_t>;
  Assemble(kCountForEver);
  const auto waves = [](const std::string& window) {
    EXPECT_EQ(RunOnRtl({"--max-cycles", "60", "--waves", "w.fst", "--waves-window", window}).status,
              124);
    return WaveCycles("w.fst");
  };
  EXPECT_EQ(waves("20:30"), Cycles(20, 30));
  EXPECT_EQ(waves(":"), Cycles(0, 59));
  EXPECT_EQ(waves("500:"), Cycles(60, 60)) << "only the final state";
}

TEST(SimRun, WavesReplaceNeitherALinkNorAPipe) {
  Assemble("exit 0");
  std::filesystem::create_symlink("real.fst", ArtifactDir() / "link.fst");
  EXPECT_EQ(RunOnRtl({"--waves", "link.fst"}).status, 0);
  EXPECT_GT(WaveCycles("real.fst").second, 0);
  ASSERT_EQ(mkfifo((ArtifactDir() / "pipe").c_str(), DEFFILEMODE), 0);
  EXPECT_TRUE(Refused(RunOnRtl({"--waves", "pipe"}), "ordinary file"));

  const std::string whole = ReadArtifact("real.fst");
  WriteArtifact("cut.fst", whole.substr(0, whole.size() - 1));
  EXPECT_THROW(sim::RequireWholeWaveFile(ArtifactDir() / "cut.fst"), sim::Error);
}

// A race is the one mismatch that a healthy node can be made to show.
TEST(SimRun, AMismatchEndsWithACommandThatReplaysIt) {
  Assemble("object a, 512; object c, 1024; la s0, a; multiply a, a, c, 16; sd s0, (s0); exit 0");
  const ProcessResult first = RunOnRtl({"--stats", "it's a $name.json", "--waves", "w.fst"});
  EXPECT_EQ(first.status, 123);
  EXPECT_THAT(ReadArtifact("it's a $name.json"), HasSubstr("cycles"));
  EXPECT_GT(WaveCycles("w.fst").second, 0);

  const std::string marker = "\nreplay: ";
  ASSERT_THAT(first.err, HasSubstr(marker));
  const std::string replay = first.err.substr(first.err.find(marker) + marker.size());
  const ProcessResult second = Process({"sh", "-c", replay}).Wait();
  EXPECT_EQ(second.status, 123);
  EXPECT_EQ(second.err, first.err);
}

using Files = EngineTest;
D1_INSTANTIATE_FOR_ENGINES(Files);

TEST_P(Files, CycleLimitIsExactAndLeavesStatistics) {
  const ProcessResult result = Run(kCountForEver, {"--max-cycles", "777", "--stats", "stats.json"});
  EXPECT_EQ(result.status, 124);
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("limit of 777 cycles"), HasSubstr("thread 0: at 0x8000000")));
  EXPECT_EQ(Statistic("cycles"), 777);
}

TEST_P(Files, StatisticsCountInstructionsTrapsAndUsefulMacs) {
  Run(R"(
    object a, 50; object c, 100
    la t0, 1f; csrw mtvec, t0; ecall
    1: multiply a, a, c, 5
    li t0, 1; sem_wait zero, t0
    end: thread_stop)",
      {"--stats", "stats.json"});
  EXPECT_EQ(Statistic("macs"), 125);
  EXPECT_EQ(Statistic("traps"), 1);
  EXPECT_EQ(Statistic("instructions"), 25);
  EXPECT_EQ(Statistic("thread0_instructions"), 25);
  EXPECT_GT(Statistic("host_seconds"), 0);
}

TEST_P(Files, InstructionTraceShowsResultsAccessesAndTraps) {
  Run(R"(
    li a0, 42; li a1, 5; la s0, data; sh a0, 2(s0); lw a2, (s0); divu a3, a0, a1
    la t0, handler; csrw mtvec, t0; ebreak
    handler: exit 0
    object data, 8)",
      {"--itrace", "trace.txt"});
  EXPECT_THAT(
      ReadArtifact("trace.txt"),
      AllOf(ContainsRegex("t0 +80000000 02a00513  addi a0, zero, 42 +a0 = 0x2a\n"),
            ContainsRegex("sh a0, 2\\(s0\\) +\\[0x8[0-9a-f]+2\\] = 0x002a\n"),
            ContainsRegex("lw a2, 0\\(s0\\) +a2 = 0x2a0000  from \\[0x8"), HasSubstr("a3 = 0x8\n"),
            ContainsRegex("ebreak +trap: breakpoint"), HasSubstr("<handler>\n")));
}

TEST_P(Files, CtrlCStopsTheRunAndClosesItsFiles) {
  Assemble("putc 'x'; putc 10; " + kCountForEver);
  Words options = {"--stats", "stats.json", "--itrace", "trace.txt"};
  const bool waves = GetParam() != std::string("ref");
  if (waves) options.insert(options.end(), {"--waves", "w.fst"});
  Process process(D1simCommand(RunArgs(options)));
  process.WaitForOutput();
  process.Signal(SIGINT);
  const ProcessResult result = process.Wait();
  EXPECT_EQ(result.status, 130);
  EXPECT_THAT(result.err, HasSubstr("interrupted at cycle"));
  EXPECT_THAT(ReadArtifact("trace.txt"), testing::EndsWith("\n"));
  EXPECT_GT(Statistic("cycles"), 0);
  if (waves) {
    EXPECT_EQ(WaveCycles("w.fst").second + 1, Statistic("cycles"));
  }
}

TEST_P(Files, AFailedWriteIsStatus122) {
  Assemble("object x, 8; putc 'x'; exit 0");
  for (const Words& options : {Words{"--stats", "/dev/full"}, Words{"--itrace", "/dev/full"},
                               Words{"--dump", "x=/dev/full"}}) {
    const ProcessResult result = D1sim(RunArgs(options));
    EXPECT_EQ(result.status, 122);
    EXPECT_THAT(result.err, HasSubstr("cannot write /dev/full: No space left"));
  }
  EXPECT_EQ(Process(D1simCommand(RunArgs({"--stats", "stats.json"})), "/dev/full").Wait().status,
            122);
  EXPECT_GT(Statistic("cycles"), 0);
}

TEST(SimRun, AResultThatDoesNotFitLeavesTheOldFileAndNoOther) {
  Assemble("object x, 65536; exit 0");
  std::filesystem::create_directory(ArtifactDir() / "out");
  WriteArtifact("out/x.npy", "old");
  const Words command =
      D1simCommand({"run", "prog.elf", "--engine", "ref", "--dump", "x=out/x.npy"});
  EXPECT_EQ(Process({"sh", "-c", "ulimit -f 8; " + sim::ShellCommand(command)}).Wait().status, 122);
  EXPECT_EQ(ReadArtifact("out/x.npy"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(ArtifactDir() / "out"), {}), 1);
}

TEST(SimRun, WavesThatDoNotFitAreAFailedWrite) {
  Assemble("exit 0");
  const Words command = D1simCommand({"run", "prog.elf", "--config", "fpga", "--waves", "w.fst"});
  const ProcessResult result =
      Process({"sh", "-c", "ulimit -f 8; " + sim::ShellCommand(command)}).Wait();
  EXPECT_EQ(result.status, 122);
  EXPECT_THAT(result.err, HasSubstr("cannot write"));
}

TEST(SimRun, FilesSentToStandardOutputJoinTheConsole) {
  Assemble("putc '@'; exit 0");
  const ProcessResult result = D1sim(
      {"run", "prog.elf", "--engine", "ref", "--stats", "/dev/stdout", "--itrace", "/dev/stdout"});
  EXPECT_THAT(result.out, AllOf(HasSubstr("@"), HasSubstr("<_start>"), HasSubstr("host_seconds")));
}

TEST(SimRun, AResultKeepsItsLinkAndItsPermissions) {
  namespace fs = std::filesystem;
  Assemble("exit 0");
  WriteArtifact("stats.json", "old");
  fs::permissions(ArtifactDir() / "stats.json", fs::perms::owner_all);
  fs::create_symlink("stats.json", ArtifactDir() / "link.json");
  ASSERT_EQ(D1sim({"run", "prog.elf", "--engine", "ref", "--stats", "link.json"}).status, 0);
  EXPECT_GT(Statistic("cycles"), 0);
  EXPECT_TRUE(fs::is_symlink(ArtifactDir() / "link.json"));
  EXPECT_EQ(fs::status(ArtifactDir() / "stats.json").permissions(), fs::perms::owner_all);
}

}  // namespace
}  // namespace d1::test

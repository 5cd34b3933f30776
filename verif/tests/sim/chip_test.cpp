// `d1sim run` on a mesh, and with external memory.
#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <sstream>
#include <tuple>

#include "sim/npy/npy.h"
#include "verif/tests/sim/harness.h"
#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

// Each node adds its place to `own` and sends that to its slot of `all` on (0, 0), which waits for
// PEERS of them. All print a line and a half, a character at a time.
const std::string kGather = R"(
  object own, 8; object all, 8 * 16
  place s0; andi s1, s0, 0xFF; srli s2, s0, 8; slli s2, s2, 2; add s1, s1, s2; slli s1, s1, 3
  la s3, own; ld t0, (s3); add t0, t0, s0; sd t0, (s3)
  li s4, NODE(0, 0); on_node s5, s4, all; add s5, s5, s1; li s6, NODE(0, 0) + SEMAPHORE(1)
  copy s5, s3, 8, s6
  putc 'a'; putc 'b'; putc 10; putc 'c'
  unless_node 0, 0, 1f
  li t0, 1; li t1, PEERS; sem_reach t0, t1
  1: exit 0)";

std::vector<double> Dumped(const std::string& name) {
  return Values(sim::ReadNpy(ArtifactDir() / name));
}

void SaveWord(const std::string& name, std::int64_t value) {
  WriteArtifact(name,
                sim::EncodeNpy(sim::MakeNpyArray(sim::DType::kInt64, {1}, std::vector{value})));
}

Words SortedLines(const std::string& text) {
  Words lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  std::ranges::sort(lines);
  return lines;
}

using Chip = EngineTest;
D1_INSTANTIATE_FOR_ENGINES(Chip);

TEST_P(Chip, EveryNodeRunsTheProgramAndPrintsWholeLines) {
  Assemble(kGather, {"-DPEERS=4"});
  SaveWord("all.npy", 1000);
  SaveWord("one.npy", 5000);
  const ProcessResult result = D1sim(
      RunArgs({"--mesh", "2x2", "--load", "own@1,0=one.npy", "--load", "own=all.npy", "--dump",
               "all:i64=all_0.npy", "--dump", "own@1,1=own_3.npy", "--stats", "stats.json"}));
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(Dumped("all_0.npy"),
              ElementsAre(1000, 5001, 0, 0, 1256, 1257, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
  EXPECT_THAT(Dumped("own_3.npy"), ElementsAre(1257));
  EXPECT_THAT(SortedLines(result.out), ElementsAre("[0,1] ab", "[0,1] c", "[1,0] ab", "[1,0] c",
                                                   "[1,1] ab", "[1,1] c", "ab", "c"));

  EXPECT_EQ(Statistic("nodes"), 4);
  EXPECT_EQ(Statistic("node_1_1_dma_bytes"), 8 + 4);
  EXPECT_EQ(Statistic("dma_bytes"), 4 * (8 + 4));
  EXPECT_EQ(Statistic("instructions"),
            Statistic("node_0_0_instructions") + Statistic("node_1_0_instructions") +
                Statistic("node_0_1_instructions") + Statistic("node_1_1_instructions"));
  if (GetParam() == std::string("ref")) return;
  // Each node sends two writes, and gets two responses, over 0, 1, 1 or 2 links.
  EXPECT_EQ(Statistic("node_1_1_flits"), 2);
  EXPECT_EQ(Statistic("flits"), 4 * 4);
  EXPECT_EQ(Statistic("link_flits"), 4 * 4);
  EXPECT_GT(Statistic("node_1_1_dma_busy_cycles"), 0);
}

TEST_P(Chip, TrafficGoesRoundDeadNodesAndTheProgramIsToldOfThem) {
  // The way from (2, 0) to (0, 0) leads through (1, 0), unless the tables change.
  Assemble("object d1_boot, 144; " + kGather, {"-DPEERS=5"});
  const ProcessResult result =
      D1sim(RunArgs({"--mesh", "3x2", "--dead", "1,0", "--dump", "all:i64=all.npy", "--dump",
                     "d1_boot@2,1:u32=boot.npy"}));
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(Dumped("all.npy"), ElementsAre(0, 0, 2, 0, 256, 257, 258, 0, 0, 0, 0, 0, 0, 0, 0, 0));
  std::vector<double> boot(36);
  boot[0] = 0b10;
  EXPECT_EQ(Dumped("boot.npy"), boot);
}

TEST_P(Chip, OneFailureEndsTheRun) {
  const ProcessResult result =
      Run("unless_node 0, 1, 1f; exit 7; 1: addi s0, s0, 1; j 1b", {"--mesh", "1x2"});
  EXPECT_EQ(result.status, 7);
  EXPECT_THAT(result.err, HasSubstr("exited with code 7 on node (0, 1)"));
}

TEST_P(Chip, ANodeThatHasExitedStillServes) {
  const ProcessResult result = Run(R"(
    object word, 8; la s0, word; unless_node 0, 0, 1f
    li t0, 42; sd t0, (s0); exit 0
    1: count_down 300; li s1, NODE(0, 0); on_node s2, s1, word; copy s0, s2, 8; take 0
    ld a0, (s0); exit_with a0)",
                                   {"--mesh", "2x1"});
  EXPECT_EQ(result.status, 42) << result.err;
}

TEST_P(Chip, SegmentsAndArraysMayLieInExternalMemoryAndDmaSettlesAtTheExit) {
  Assemble(R"(
    .section .far, "aw"
    constant: .dword 11
    loaded: .dword 0; .size loaded, 8
    .balign 64
    result: .zero 16; .size result, 16
    .text
    object near, 16; la s0, near; la s1, constant; la s2, result
    copy s0, s1, 16; copy s2, s0, 16; exit 0)",
           {"-Wl,--section-start=.far=0x90000000"});
  SaveWord("in.npy", 22);
  const ProcessResult result = D1sim(RunArgs(
      {"--load", "loaded=in.npy", "--dump", "result:i64=out.npy", "--stats", "stats.json"}));
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(Dumped("out.npy"), ElementsAre(11, 22));
  EXPECT_TRUE(Refused(D1sim(RunArgs({"--ext-size", "64"})), "--ext-size gives 64 bytes"));
  EXPECT_TRUE(Refused(D1sim(RunArgs({"--dump", "result@0,0=out.npy"})), "only SRAM"));
}

TEST_P(Chip, DmaThatCanNeverCompleteDoesNotHoldUpTheExit) {
  const ProcessResult result =
      Run("route 0, 0, 1; li s0, NODE(0, 0) + SEMAPHORE(1); copy zero, zero, 0, s0; exit 3");
  EXPECT_EQ(result.status, 3) << result.err;
}

TEST_P(Chip, CtrlCReportsEveryNode) {
  Assemble("putc 10; 1: addi s0, s0, 1; j 1b");
  Process process(D1simCommand(RunArgs({"--mesh", "2x1", "--host-threads", "2"})));
  process.WaitForOutput();
  process.Signal(SIGINT);
  const ProcessResult result = process.Wait();
  EXPECT_EQ(result.status, 130);
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("node (0, 0) thread 0: at"), HasSubstr("node (1, 0) thread 0: at")));
}

TEST(SimMesh, NothingDependsOnTheHostsThreads) {
  Assemble(kGather, {"-DPEERS=6"});
  const auto outputs = [](const char* threads) {
    const ProcessResult result = RunOnRtl({"--mesh", "3x2", "--host-threads", threads, "--stats",
                                           "stats.json", "--trace", "trace.json", "--watch", "2,1",
                                           "--itrace", "steps.txt", "--dump", "all=all.npy"});
    EXPECT_EQ(result.status, 0) << result.err;
    Words statistics = SortedLines(ReadArtifact("stats.json"));
    std::erase_if(statistics, [](const auto& line) { return line.starts_with("  \"host_"); });
    return std::tuple(result.out, statistics, ReadArtifact("trace.json"), ReadArtifact("steps.txt"),
                      ReadArtifact("all.npy"));
  };
  const auto alone = outputs("1");
  EXPECT_THAT(ReadArtifact("steps.txt"), HasSubstr("s0 = 0x102\n")) << "the watched node's place";
  EXPECT_EQ(outputs("2"), alone);
  EXPECT_EQ(outputs("5"), alone);
}

TEST(SimMesh, WavesAreThoseOfTheWatchedNode) {
  Assemble("unless_node 1, 0, 2f; 1: rdcycle t0; mul s0, t0, t0; j 1b; 2: thread_stop");
  const auto bytes_of_waves = [](const char* node) {
    EXPECT_EQ(
        RunOnRtl({"--mesh", "2x1", "--max-cycles", "1000", "--watch", node, "--waves", "w.fst"})
            .status,
        124);
    return ReadArtifact("w.fst").size();
  };
  EXPECT_GT(bytes_of_waves("1,0"), bytes_of_waves("0,0") + 5000) << "only one node is at work";
}

TEST(SimMesh, AHopTakesOneCycle) {
  // The second lap finds the code in the cache.
  Assemble(R"(
    object word, 8; object cycles, 32; unless_node 0, 0, 3f
    la s0, word; li s5, 2
    1: li s1, NODE(0, 0); la s2, cycles; li s3, 4
    2: rdcycle s4; copy s0, s1, 8; take 0; rdcycle t0; sub t0, t0, s4; sd t0, (s2)
    li t0, 1 << 28; add s1, s1, t0; addi s2, s2, 8; addi s3, s3, -1; bnez s3, 2b
    addi s5, s5, -1; bnez s5, 1b
    3: exit 0)");
  ASSERT_EQ(RunOnRtl({"--mesh", "4x1", "--dump", "cycles:i64=cycles.npy"}).status, 0);
  const std::vector<double> round_trips = Dumped("cycles.npy");
  EXPECT_EQ(round_trips[2] - round_trips[1], 2);
  EXPECT_EQ(round_trips[3] - round_trips[2], 2);
}

TEST(SimMesh, MistakesGetOneLine) {
  Assemble("object x, 8; exit 0");
  const std::vector<std::pair<Words, std::string>> cases = {
      {{"--mesh", "2"}, "must be WxH"},
      {{"--mesh", "2x2x2"}, "must be WxH"},
      {{"--mesh", "4294967297x1"}, "must be WxH"},
      {{"--mesh", "0x2"}, "has 1 to"},
      {{"--mesh", "1x33"}, "has 1 to"},
      {{"--mesh", "2x2", "--dead", "0,0"}, "leads to the edge"},
      {{"--mesh", "2x2", "--dead", "2,0"}, "outside the 2x2 mesh"},
      {{"--mesh", "2x2", "--dead", "1"}, "a node is X,Y"},
      {{"--mesh", "2x2", "--dead", "1,0", "--dead", "0,1"}, "no route leads from node"},
      {{"--mesh", "2x2", "--dead", "1,0", "--watch", "1,0"}, "node (1, 0) is dead"},
      {{"--mesh", "2x2", "--dead", "1,0", "--dump", "x@1,0=x.npy"}, "node (1, 0) is dead"},
      {{"--dump", "x@32,0=x.npy"}, "outside the 1x1 mesh"},
      {{"--host-threads", "0"}, "--host-threads must be"},
      {{"--trace", "absent/t.json"}, "cannot write absent/t.json"},
      {{"--trace", "f", "--stats", "f"}, "named for two purposes"},
      {{"--node", "1", "--wire", "unix:a,f", "--stats", "f"}, "named for two purposes"},
  };
  for (const auto& [options, cause] : cases) EXPECT_TRUE(Refused(RunOnRtl(options), cause));
  Assemble("object d1_boot, 8; exit 0");
  EXPECT_TRUE(Refused(RunOnRtl({}), "d1_boot has 8 bytes"));
}

}  // namespace
}  // namespace d1::test

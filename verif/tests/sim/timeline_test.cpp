// --trace.
#include <gmock/gmock.h>

#include <csignal>
#include <map>
#include <nlohmann/json.hpp>

#include "verif/tests/sim/harness.h"

namespace d1::test {
namespace {

using Json = nlohmann::json;

// The slices of trace.json, by names such as "node (0, 0)/MXU". Perfetto wants each track to have
// an ID of its own, and slices that do not overlap.
class Tracks {
 public:
  Tracks() {
    std::map<int, std::string> names;
    std::map<int, double> ends;
    for (const Json& event : Json::parse(ReadArtifact("trace.json"))) {
      const int id = event.value("tid", event.at("pid").get<int>());
      if (event.at("ph") == "M") {
        const std::string group = event.contains("tid") ? names.at(event["pid"]) + "/" : "";
        EXPECT_TRUE(names.emplace(id, group + event["args"].value("name", "")).second);
        continue;
      }
      EXPECT_EQ(event.at("ph"), "X");
      EXPECT_GE(event.at("ts").get<double>(), ends[id]) << event;
      ends[id] = event["ts"].get<double>() + event.at("dur").get<double>();
      EXPECT_LE(ends[id], Statistic("cycles")) << event;
      slices_[names.at(id)].push_back(event);
    }
  }

  Words Names(const std::string& track) {
    Words names;
    for (const Json& slice : slices_[track]) names.push_back(slice.at("name"));
    return names;
  }

  // Of a detail, over the tracks whose names hold `part`.
  [[nodiscard]] double Sum(const std::string& part, const char* detail) const {
    double sum = 0;
    for (const auto& [track, slices] : slices_) {
      if (track.find(part) == std::string::npos) continue;
      for (const Json& slice : slices) sum += slice.at("args").at(detail).get<double>();
    }
    return sum;
  }

  const Json& Last(const std::string& track) {
    return slices_[track].at(slices_[track].size() - 1);
  }

 private:
  std::map<std::string, std::vector<Json>> slices_;
};

const Words kTraced = {"--mesh", "2x1", "--trace", "trace.json", "--stats", "stats.json"};

using Timeline = EngineTest;
D1_INSTANTIATE_FOR_ENGINES(Timeline);

TEST_P(Timeline, ShowsEachUnitOfEachNodeAndAgreesWithTheStatistics) {
  const ProcessResult result = Run(R"(
    .option arch, +zve32x
    object a, 128; object c, 256
    unless_node 1, 0, waiter
    li t0, 0x200; csrs mstatus, t0; vsetivli zero, 4, e32, m1, tu, mu; vid.v v1
    multiply a, a, c, 8; take 0; count_down 100
    "odd\"name\\": la s0, c; li s1, EXTERNAL; li s2, NODE(0, 0) + SEMAPHORE(1)
    copy s0, s1, 200; copy s1, s0, 100, s2; take 0; take 0; count_down 50; exit 0
    waiter: take 1; count_down 50; exit 0)",
                                   kTraced);
  ASSERT_EQ(result.status, 0) << result.err;
  Tracks tracks;
  EXPECT_THAT(tracks.Names("node (0, 0)/thread 0"),
              testing::ElementsAre("_start", "waiter", "asleep", "waiter"));
  EXPECT_THAT(tracks.Names("node (1, 0)/thread 0"), testing::Contains("odd\"name\\"));
  EXPECT_THAT(tracks.Names("node (1, 0)/DMA"), testing::ElementsAre("dma.copy", "dma.copy"));
  EXPECT_EQ(tracks.Sum("node (1, 0)/DMA", "bytes"), 200 + 100 + 4);
  EXPECT_EQ(tracks.Sum("node (1, 0)/MXU", "macs"), 8 * 8 * 8);
  EXPECT_GT(tracks.Sum("node (1, 0)/vector unit", "busy_cycles"), 0);
  EXPECT_THAT(tracks.Names("node (0, 0)/MXU"), testing::IsEmpty());
  if (GetParam() == std::string("ref")) return;

  const auto busy = [&](const char* part) { return tracks.Sum(part, "busy_cycles"); };
  EXPECT_EQ(busy("vector unit"), Statistic("vector_busy_cycles"));
  EXPECT_EQ(busy("link from node"), Statistic("flits"));
  EXPECT_EQ(busy("link east") + busy("link west"), Statistic("link_flits"));
  EXPECT_EQ(busy("node (0, 0)/link east"), busy("node (1, 0)/link to node"));
  EXPECT_EQ(busy("link from edge") + busy("node (0, 0)/link from node"), busy("link east"));
  EXPECT_GT(busy("link from edge"), 0);
}

TEST_P(Timeline, IsWholeAfterADeadlock) {
  const char* const code =
      "route 1, 0, 1; li s0, NODE(1, 0); la s1, _start; copy s0, s1, 8; take 0";
  ASSERT_EQ(Run(code, kTraced).status, 124);
  Tracks tracks;
  EXPECT_EQ(tracks.Last("node (0, 0)/DMA")["args"], Json({{"unfinished", true}}));
  EXPECT_EQ(tracks.Last("node (1, 0)/thread 0")["name"], "asleep");
}

TEST_P(Timeline, IsWholeAfterCtrlCOrAnotherOutputsFailure) {
  Assemble("putc 10; spin: addi s0, s0, 1; j spin");
  Process process(D1simCommand(RunArgs(kTraced)));
  process.WaitForOutput();
  process.Signal(SIGINT);
  EXPECT_EQ(process.Wait().status, 130);
  EXPECT_THAT(Tracks().Names("node (0, 0)/thread 0"), testing::Contains("spin"));

  EXPECT_EQ(Process(D1simCommand(RunArgs(kTraced)), "/dev/full").Wait().status, 122);
  EXPECT_THAT(Tracks().Names("node (0, 0)/thread 0"), testing::Contains("_start"));
  Assemble("exit 0");
  EXPECT_EQ(D1sim(RunArgs({"--trace", "/dev/full"})).status, 122);
}

}  // namespace
}  // namespace d1::test

// The digits example, run as its manual says. One epoch runs in lockstep, and the rest on the
// golden model alone.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "verif/tests/sim/process.h"

namespace d1::test {
namespace {

using testing::HasSubstr;

ProcessResult RunExample(std::vector<std::string> words) {
  words.insert(words.begin(), {D1_ROOT "/sw/examples/digits.py", "--bin=" D1_BIN});
  return Process(words).Wait();
}

// The last number with this label in a recipe's last epoch.
double LastHeldOut(const std::string& output, const std::string& recipe, const std::string& label) {
  const std::size_t start = output.find(recipe + "\n");
  EXPECT_NE(start, std::string::npos) << output;
  return std::stod(
      output.substr(output.rfind(label, output.find(" cycles", start)) + label.size()));
}

std::string WeightsOf(const std::vector<std::string>& words) {
  const ProcessResult run = RunExample(words);
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  return run.out.substr(run.out.find("SHA-256"));
}

class Digits : public testing::Test {
 protected:
  void SetUp() override {
    const char* no_install = std::getenv("NO_INSTALL");
    if (no_install != nullptr && std::string_view(no_install) == "1" &&
        !std::filesystem::exists(D1_ROOT "/.tools/digits.csv.gz")) {
      GTEST_SKIP() << "NO_INSTALL is set, and the images have not been downloaded";
    }
  }
};

TEST_F(Digits, LearnsInOneEpochInLockstep) {
  const ProcessResult run = RunExample({"--recipe=cf8-stochastic", "--epochs=1", "--config=d1"});
  ASSERT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_GT(LastHeldOut(run.out, "CFloat8, stochastic", "accuracy "), 85) << run.out;
}

TEST_F(Digits, ReachesItsAccuracyInNarrowFormats) {
  const ProcessResult run =
      RunExample({"--engine=ref", "--plot=curves.svg", "--recipe", "bf16", "cf8-stochastic"});
  ASSERT_EQ(run.status, 0) << run.out << run.err;
  const double bf16 = LastHeldOut(run.out, "BF16", "accuracy ");
  EXPECT_GE(bf16, 95) << run.out;
  EXPECT_NEAR(LastHeldOut(run.out, "CFloat8, stochastic", "accuracy "), bf16, 1.5) << run.out;
  EXPECT_THAT(ReadArtifact("curves.svg"), HasSubstr("CFloat8, stochastic"));
}

// The whole FP32 recipe takes too long for this suite.
TEST_F(Digits, Bf16FollowsFp32) {
  const ProcessResult run = RunExample({"--engine=ref", "--epochs=1", "--recipe", "fp32", "bf16"});
  ASSERT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_NEAR(LastHeldOut(run.out, "BF16", "loss "), LastHeldOut(run.out, "FP32", "loss "), 0.01)
      << run.out;
}

using ParallelDigits = Digits;

// The program itself fails if any node ends with other weights than the first.
TEST_F(ParallelDigits, AMeshLearnsAsOneNodeDoes) {
  const auto loss = [](std::vector<std::string> words) {
    words.insert(words.end(), {"--engine=ref", "--epochs=1", "--batches=4", "--recipe=bf16"});
    const ProcessResult run = RunExample(words);
    EXPECT_EQ(run.status, 0) << run.out << run.err;
    return LastHeldOut(run.out, "BF16", "loss ");
  };
  const double one_node = loss({});
  EXPECT_NEAR(loss({"--mesh=2x2"}), one_node, 0.002);
  EXPECT_NEAR(loss({"--mesh=3x2", "--dead=1,1", "--config=fpga"}), one_node, 0.002);
}

TEST_F(ParallelDigits, AMeshInLockstepGivesTheGoldenModelsWeights) {
  std::vector<std::string> words{"--recipe=bf16", "--epochs=1", "--batches=1", "--mesh=2x2"};
  const std::string in_lockstep = WeightsOf(words);
  words.emplace_back("--engine=ref");
  EXPECT_EQ(in_lockstep, WeightsOf(words));
}

// Two nodes of one chip add in the same order, and lose nothing. A run this short needs more loss
// than 1% to be sure of meeting any.
TEST_F(ParallelDigits, TwoChipsOnALossyWireGiveTheWeightsOfTwoNodes) {
  const ProcessResult run =
      RunExample({"--recipe=bf16", "--epochs=1", "--batches=1", "--chips=2", "--wire-loss=5%"});
  ASSERT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_THAT(run.out, testing::ContainsRegex("lost [1-9][0-9]* frames"));
  EXPECT_THAT(run.out, testing::EndsWith(WeightsOf({"--recipe=bf16", "--epochs=1", "--batches=1",
                                                    "--mesh=2x1", "--engine=ref"})));
}

TEST_F(Digits, RefusesOtherData) {
  WriteArtifact("other.csv.gz", "1,2,3\n");
  const ProcessResult run = RunExample({"--data=other.csv.gz"});
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.err, "error: other.csv.gz is not scikit-learn's digits.csv.gz\n");
}

}  // namespace
}  // namespace d1::test

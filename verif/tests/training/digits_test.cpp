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

TEST_F(Digits, RefusesOtherData) {
  WriteArtifact("other.csv.gz", "1,2,3\n");
  const ProcessResult run = RunExample({"--data=other.csv.gz"});
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.err, "error: other.csv.gz is not scikit-learn's digits.csv.gz\n");
}

}  // namespace
}  // namespace d1::test

// The entry point of every test executable.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

// Keeps the files and the seed of a test that fails, and clears away those of one that passes.
class ArtifactKeeper : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& /*test*/) override {
    std::filesystem::remove_all(ArtifactPath());
  }

  void OnTestEnd(const testing::TestInfo& test) override {
    if (test.result()->Failed()) {
      std::ofstream{ArtifactDir() / "seed"} << Seed() << '\n';
      fmt::print("Files kept in {}\n", ArtifactPath().string());
    } else if (!WavesEnabled()) {
      std::filesystem::remove_all(ArtifactPath());
    }
  }
};

}  // namespace
}  // namespace d1::test

int main(int argc, char** argv) {
  try {
    d1::test::Seed();
  } catch (const std::invalid_argument& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
  testing::InitGoogleMock(&argc, argv);
  testing::UnitTest::GetInstance()->listeners().Append(new d1::test::ArtifactKeeper);
  return RUN_ALL_TESTS();
}

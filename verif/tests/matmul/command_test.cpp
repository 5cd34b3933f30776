#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>
#include <string>
#include <vector>

#include "sim/machine/node_config.h"
#include "sim/matmul/matmul_command.h"
#include "sim/npy/npy.h"
#include "sim/support/error.h"
#include "sim/support/files.h"
#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

using sim::NpyArray;
using sim::Shape;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::string>;

std::string PathOf(const std::string& name) { return ArtifactDir() / name; }

void Save(const std::string& name, const Shape& shape, const std::vector<double>& values) {
  std::ofstream(PathOf(name), std::ios::binary)
      << sim::EncodeNpy(sim::MakeNpyArray(sim::DType::kFloat64, shape, values));
}

std::vector<double> Values(const NpyArray& array) {
  std::vector<double> values(array.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = array.Value(i);
  }
  return values;
}

std::vector<double> Transposed(const std::vector<double>& values, std::size_t rows) {
  std::vector<double> result(values.size());
  const std::size_t columns = values.size() / rows;
  for (std::size_t i = 0; i < values.size(); ++i) {
    result[(i % columns * rows) + (i / columns)] = values[i];
  }
  return result;
}

class MatmulCommand : public testing::Test {
 protected:
  // Multiplies a.npy and b.npy, and keeps what the command printed.
  NpyArray Run(const Words& options) {
    Words args{PathOf("a.npy"), PathOf("b.npy"), "-o", PathOf("c.npy"), "--stats", PathOf("stats")};
    args.insert(args.end(), options.begin(), options.end());
    testing::internal::CaptureStderr();
    try {
      EXPECT_EQ(sim::MatmulCommand(args), 0);
    } catch (...) {
      printed = testing::internal::GetCapturedStderr();
      throw;
    }
    printed = testing::internal::GetCapturedStderr();
    return sim::ReadNpy(PathOf("c.npy"));
  }

  // The one line with which the command refuses, having left the old result alone.
  std::string Refusal(const Words& options = {}) {
    std::ofstream(PathOf("c.npy")) << "old";
    try {
      Run(options);
    } catch (const sim::BadInput& error) {
      EXPECT_EQ(sim::ReadFile(PathOf("c.npy")), "old");
      EXPECT_EQ(printed, "");
      return error.what();
    }
    return "";
  }

  static std::uint64_t Figure(const std::string& name) {
    return nlohmann::json::parse(sim::ReadFile(PathOf("stats"))).at(name);
  }

  template <typename Distribution>
  std::vector<double> Draw(std::size_t count, Distribution distribution) {
    std::vector<double> values(count);
    for (double& value : values) {
      value = distribution(random);
    }
    return values;
  }

  std::mt19937_64 random{Seed()};
  std::string printed;
};

// Integers up to 8 are exact in every format, so the host's own product is the reference.
TEST_F(MatmulCommand, MultipliesInEveryFormatAndTranspose) {
  constexpr std::size_t kM = 5;
  constexpr std::size_t kN = 19;
  constexpr std::size_t kK = 23;
  const auto a = Draw(kM * kK, std::uniform_int_distribution(-8, 8));
  const auto b = Draw(kK * kN, std::uniform_int_distribution(-3, 3));
  std::vector<double> expected(kM * kN);
  for (std::size_t at = 0; at < expected.size(); ++at) {
    for (std::size_t k = 0; k < kK; ++k) {
      expected[at] += a[(at / kN * kK) + k] * b[(k * kN) + (at % kN)];
    }
  }
  for (const std::string format : {"bf16", "cf8_143", "cf8_152"}) {
    for (int transposes = 0; transposes < 4; ++transposes) {
      Words options{"--format", format};
      Save("a.npy", {kM, kK}, a);
      Save("b.npy", {kK, kN}, b);
      if ((transposes & 1) != 0) {
        Save("a.npy", {kK, kM}, Transposed(a, kM));
        options.emplace_back("--transpose-a");
      }
      if ((transposes & 2) != 0) {
        Save("b.npy", {kN, kK}, Transposed(b, kK));
        options.emplace_back("--transpose-b");
      }
      SCOPED_TRACE(testing::PrintToString(options));
      const NpyArray c = Run(options);
      EXPECT_EQ(c.dtype, sim::DType::kFloat32);
      EXPECT_EQ(c.shape, (Shape{kM, kN}));
      EXPECT_EQ(Values(c), expected);
      EXPECT_EQ(Figure("macs"), kM * kN * kK);
    }
  }
}

TEST_F(MatmulCommand, EveryConfigurationAndEngineGivesTheSameBits) {
  Save("a.npy", {9, 530}, Draw(9 * 530, std::normal_distribution()));
  Save("b.npy", {530, 18}, Draw(530 * 18, std::lognormal_distribution()));
  const NpyArray expected = Run({"--engine", "ref"});
  for (const std::string& config : sim::ConfigNames()) {
    for (const std::string engine : {"lockstep", "rtl"}) {
      EXPECT_EQ(Run({"--config", config, "--engine", engine}).bytes, expected.bytes)
          << config << ", " << engine;
    }
  }
}

// Too large for the SRAM of fpga, and ragged in every dimension.
TEST_F(MatmulCommand, StreamsAndSplitsWithTheSameBits) {
  const auto a = Draw(150 * 601, std::normal_distribution());
  const auto b = Draw(601 * 83, std::lognormal_distribution());
  Save("a.npy", {150, 601}, a);
  Save("b.npy", {601, 83}, b);
  const NpyArray expected = Run({"--engine=ref", "--config=d1"});
  const auto expect_same = [&](Words options) {
    options.emplace_back("--engine=ref");
    EXPECT_TRUE(Run(options).bytes == expected.bytes) << testing::PrintToString(options);
    EXPECT_EQ(Figure("macs"), 150U * 601 * 83);
  };
  expect_same({"--config=fpga"});
  expect_same({"--config=d1", "--mesh=3x1"});
  Save("a.npy", {601, 150}, Transposed(a, 150));
  Save("b.npy", {83, 601}, Transposed(b, 601));
  expect_same({"--config=fpga", "--mesh=3x3", "--dead=1,1", "--transpose-a", "--transpose-b"});
}

TEST_F(MatmulCommand, AMeshGivesTheSameBitsInLockstep) {
  Save("a.npy", {35, 270}, Draw(35 * 270, std::normal_distribution()));
  Save("b.npy", {270, 9}, Draw(270 * 9, std::normal_distribution()));
  const NpyArray expected = Run({"--engine=ref", "--format=cf8_143"});
  EXPECT_EQ(Run({"--format=cf8_143", "--mesh=1x2"}).bytes, expected.bytes);
  EXPECT_EQ(Figure("ext_bytes_read"), 0U);
  EXPECT_EQ(
      Run({"--format=cf8_143", "--mesh=2x2", "--dead=1,0", "--config=fpga", "--external"}).bytes,
      expected.bytes);
  EXPECT_GT(Figure("ext_bytes_read"), 35U * 270);
}

TEST_F(MatmulCommand, EmptyProductsWorkInExternalMemory) {
  const Words options{"--engine=ref", "--mesh=2x2", "--external"};
  Save("a.npy", {2, 0}, {});
  Save("b.npy", {0, 3}, {});
  EXPECT_THAT(Values(Run(options)), ElementsAre(0, 0, 0, 0, 0, 0));
  Save("b.npy", {0, 0}, {});
  EXPECT_EQ(Run(options).shape, (Shape{2, 0}));
}

TEST_F(MatmulCommand, AMemoryErrorLeavesNoResult) {
  Save("a.npy", {1, 1}, {3});
  Save("b.npy", {1, 1}, {3});
  EXPECT_THAT([&] { Run({"--engine=ref", "--external", "--ext-fault=0x90000000:0x90000000"}); },
              testing::ThrowsMessage<sim::Error>(HasSubstr("failed with status 134")));
  EXPECT_FALSE(std::filesystem::exists(PathOf("c.npy")));
}

TEST_F(MatmulCommand, EmptyDimensionsAndVectorsBehaveAsInNumPy) {
  Save("a.npy", {2, 0}, {});
  Save("b.npy", {0, 3}, {});
  EXPECT_THAT(Values(Run({})), ElementsAre(0, 0, 0, 0, 0, 0));
  Save("a.npy", {1ULL << 40, 0}, {});
  Save("b.npy", {0, 0}, {});
  EXPECT_EQ(Run({}).shape, (Shape{1ULL << 40, 0}));

  Save("a.npy", {0, 2}, {});
  Save("b.npy", {2, 3}, {1, 2, 3, 4, 5, 6});
  EXPECT_EQ(Run({}).shape, (Shape{0, 3}));
  EXPECT_EQ(Figure("kernel_cycles"), 0U);
  Save("a.npy", {2}, {1, 10});
  const NpyArray row = Run({"--transpose-a"});
  EXPECT_EQ(row.shape, Shape{3});
  EXPECT_THAT(Values(row), ElementsAre(41, 52, 63));
  Save("b.npy", {2}, {2, 3});
  const NpyArray dot = Run({});
  EXPECT_EQ(dot.shape, Shape{});
  EXPECT_THAT(Values(dot), ElementsAre(32));
}

TEST_F(MatmulCommand, ReportsBiasesAndLostInputs) {
  Save("a.npy", {1, 3}, {1000, NAN, 1e-9});
  Save("b.npy", {3, 1}, {1, 0.5, 1});
  EXPECT_THAT(Values(Run({"--format", "cf8_143", "--bias-a", "7"})), ElementsAre(720));
  EXPECT_THAT(printed, HasSubstr("A: cf8_143, bias 7; of 3 values, 2 saturated (1 from NaN) and 1 "
                                 "became zero\nB: cf8_143, bias 15; of 3 values, 0 saturated"));
  EXPECT_EQ(Figure("bias_b"), 15U);
  EXPECT_EQ(Figure("saturated_a"), 2U);
  EXPECT_EQ(Figure("zeroed_a"), 1U);
  EXPECT_THAT(Values(Run({"--bias-a", "7"})), ElementsAre(testing::IsNan()));
  EXPECT_THAT(printed, HasSubstr("bf16 has a fixed bias"));
}

TEST_F(MatmulCommand, RefusesBadShapesAndOptions) {
  Save("a.npy", {2, 3}, std::vector(6, 1.0));
  Save("b.npy", {3, 2}, std::vector(6, 1.0));
  EXPECT_THAT(Refusal({"--transpose-b"}), HasSubstr("(3, 2) transposed has K = 2"));
  EXPECT_THAT(Refusal({"--format", "cf8_143", "--bias-b", "64"}), HasSubstr("bias-b"));
  EXPECT_THAT(Refusal({"--format", "shp"}), HasSubstr("shp"));
  for (const char* name : {"a.npy", "b.npy", "c.npy", "stats"}) {
    EXPECT_THAT(Refusal({"--itrace", PathOf(name)}), HasSubstr("two purposes")) << name;
  }
  Save("b.npy", {3, 2, 1}, std::vector(6, 1.0));
  EXPECT_THAT(Refusal(), HasSubstr("3 dimensions"));
  Save("b.npy", {}, {1});
  EXPECT_THAT(Refusal(), HasSubstr("0 dimensions"));
  Save("b.npy", {3, 2}, {1});
  EXPECT_THAT(Refusal(), HasSubstr("truncated"));
}

TEST_F(MatmulCommand, RefusesWhatDoesNotFitFromTheHeadersAlone) {
  for (const Shape& mnk : {Shape{4096, 1, 4096}, Shape{4096, 4096, 0}, Shape{1ULL << 32, 1, 0},
                           Shape{INT64_MAX, INT64_MAX, INT64_MAX}}) {
    Save("a.npy", {mnk[0], mnk[2]}, {});
    Save("b.npy", {mnk[2], mnk[1]}, {});
    EXPECT_THAT(Refusal({"--ext-size=16M"}), HasSubstr("do not fit")) << sim::ShapeText(mnk);
  }
  Save("a.npy", {1 << 15, 0}, {});
  Save("b.npy", {0, 1 << 14}, {});
  EXPECT_THAT(Refusal(), HasSubstr("C would be larger than 1 GiB"));
}

TEST_F(MatmulCommand, AResultMayFillSramUpToTheStacks) {
  Save("a.npy", {1, 1}, {3});
  Save("b.npy", {1, 1 << 30}, {});
  const std::string refusal = Refusal();
  const std::uint64_t free_bytes = std::stoull(refusal.substr(refusal.find("has ") + 4));
  // A takes a line. B and C take 6 bytes a column, and up to a line of padding.
  const std::uint64_t columns = (free_bytes - (2 * sim::FindConfig("").line_bytes)) / 6;
  Save("b.npy", {1, columns}, std::vector(columns, 2.0));
  EXPECT_THAT(Values(Run({"--engine", "ref", "--ext-size=0"})), Each(6));
}

TEST_F(MatmulCommand, ACycleLimitLeavesStatisticsButNoResult) {
  Save("a.npy", {1, 1}, {3});
  Save("b.npy", {1, 1}, {3});
  EXPECT_THAT([&] { Run({"--max-cycles", "10"}); },
              testing::Throws<sim::Error>(
                  testing::Property(&sim::Error::status, sim::ExitStatus::kNoProgress)));
  EXPECT_FALSE(std::filesystem::exists(PathOf("c.npy")));
  EXPECT_EQ(Figure("cycles"), 10U);
}

}  // namespace
}  // namespace d1::test

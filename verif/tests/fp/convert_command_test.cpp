// `d1sim convert`, from its arguments to its files.
#include "sim/convert/convert_command.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <random>
#include <string>
#include <vector>

#include "sim/convert/converter_checker.h"
#include "sim/npy/npy.h"
#include "sim/support/error.h"
#include "sim/support/files.h"
#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

using sim::DType;
using sim::ExitStatus;
using testing::AllOf;
using testing::ContainsRegex;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Words = std::vector<std::string>;

class ConvertCommand : public testing::Test {
 protected:
  static std::string Path(const std::string& name) { return ArtifactDir() / name; }

  template <typename Element>
  static void Save(DType dtype, const std::vector<Element>& elements) {
    Save(sim::MakeNpyArray(dtype, {elements.size()}, elements));
  }

  static void Save(const sim::NpyArray& array) {
    sim::OutputFile(Path("in.npy")).Commit(sim::EncodeNpy(array));
  }

  // Leaves the standard error, and any failure's message, in `log`.
  ExitStatus Run(Words args) {
    args.insert(args.end(), {Path("in.npy"), "-o", Path("out.npy")});
    testing::internal::CaptureStderr();
    try {
      const int status = sim::ConvertCommand(args);
      log = testing::internal::GetCapturedStderr();
      return static_cast<ExitStatus>(status);
    } catch (const sim::Error& error) {
      log = testing::internal::GetCapturedStderr() + error.what();
      return error.status();
    }
  }

  // The output's values.
  std::vector<double> Convert(const Words& args) {
    EXPECT_EQ(Run(args), ExitStatus::kSuccess) << log;
    output = sim::ReadNpy(Path("out.npy"));
    std::vector<double> values(output.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = output.Value(i);
    return values;
  }

  void ExpectRefused(const Words& args, const std::string& cause) {
    EXPECT_EQ(Run(args), ExitStatus::kBadInput) << cause;
    EXPECT_THAT(log, HasSubstr(cause));
    EXPECT_FALSE(std::filesystem::exists(Path("out.npy")));
  }

  std::string log;
  sim::NpyArray output;
};

TEST_F(ConvertCommand, RoundTripsWithTheDefaultBiasAndCountsFlags) {
  Save(DType::kFloat32, std::vector<float>{1.0625F, -0x1p-7F, 1000, -1e9F, NAN, 1e-40F});
  EXPECT_THAT(Convert({"--to", "cf8_143"}), ElementsAre(0x38, 0x87, 0x7F, 0xFF, 0x7F, 0));
  EXPECT_EQ(output.dtype, DType::kUint8);
  EXPECT_THAT(log, HasSubstr("bias 7 (default)"));
  EXPECT_THAT(log, HasSubstr("1 invalid, 1 denormal, 2 overflow, 2 underflow"));
  Save(output);
  EXPECT_THAT(Convert({"--from", "cf8_143"}), ElementsAre(1, -0x7p-10, 480, -480, 480, 0));
  EXPECT_EQ(output.dtype, DType::kFloat32);
}

TEST_F(ConvertCommand, EnginesAgreeInEveryFormatAndDirection) {
  std::mt19937_64 random(Seed());
  std::vector<float> values(2000);
  for (float& value : values) value = std::normal_distribution<float>()(random);
  for (const char* format : {"bf16", "cf8_143", "cf8_152", "shp", "uhp"}) {
    Save(DType::kFloat32, values);
    for (const char* direction : {"--to", "--from"}) {
      std::vector<std::string> files;
      for (const char* engine : {"lockstep", "rtl", "ref"}) {
        Convert({direction, format, "--bias", "9", "--round", "stochastic", "--engine", engine});
        files.push_back(sim::ReadFile(Path("out.npy")));
      }
      EXPECT_THAT(files, Each(files[0])) << direction << ' ' << format;
      Save(output);
    }
  }
}

TEST_F(ConvertCommand, KeepsAnyShape) {
  for (const sim::Shape& shape : {sim::Shape{}, {0}, {3, 0, 2}, {2, 1, 3, 2}}) {
    std::size_t size = 1;
    for (const std::uint64_t extent : shape) size *= extent;
    Save(sim::MakeNpyArray(DType::kInt16, shape, std::vector<std::int16_t>(size, -2)));
    EXPECT_EQ(Convert({"--to", "bf16"}), std::vector<double>(size, 0xC000));
    EXPECT_EQ(output.shape, shape);
    EXPECT_EQ(output.dtype, DType::kUint16);
  }
}

TEST_F(ConvertCommand, RoundsFloat64Once) {
  // Rounded to nearest in FP32 first, both would be ties, and go the other way.
  Save(DType::kFloat64, std::vector<double>{1.0625 + 0x1p-40, 1.1875 - 0x1p-40});
  EXPECT_THAT(Convert({"--to", "cf8_143"}), ElementsAre(0x39, 0x39));

  // Enough of them that some draw the greatest random bits.
  Save(DType::kFloat64, std::vector<double>(500'000, 1e300));
  Convert({"--to", "bf16", "--round", "stochastic", "--engine", "ref"});
  EXPECT_THAT(log, HasSubstr(" 500000 overflow"));
}

TEST_F(ConvertCommand, StochasticBitsFollowTheSeedAndTheIndex) {
  Save(DType::kFloat32, std::vector<float>(200, 1.06F));
  const Words args = {"--to", "cf8_143", "--round", "stochastic", "--seed", "4294967295"};
  const std::vector<double> whole = Convert(args);
  for (std::uint32_t i = 0; i < whole.size(); ++i) {
    const golden::Conversion conversion{golden::Format::kCf8143, 7, true, 4294967295, i};
    ASSERT_EQ(whole[i], golden::Narrow(std::bit_cast<std::uint32_t>(1.06F), conversion).value);
  }

  Save(DType::kFloat32, std::vector<float>(120, 1.06F));
  Words tail_args = args;
  tail_args.insert(tail_args.end(), {"--first-index", "80"});
  EXPECT_EQ(Convert(tail_args), std::vector(whole.begin() + 80, whole.end()));
}

TEST_F(ConvertCommand, FitsTheBiasToTheBiggestFiniteValue) {
  Save(DType::kFloat32, std::vector<float>{1, -480, INFINITY});
  EXPECT_THAT(Convert({"--to", "cf8_143", "--bias", "auto"}), ElementsAre(0x38, 0xFF, 0x7F));
  EXPECT_THAT(log, HasSubstr("bias 7 (fitted"));
  Save(DType::kFloat32, std::vector<float>{481});
  Convert({"--to", "cf8_143", "--bias", "auto"});
  EXPECT_THAT(log, HasSubstr("bias 6 (fitted"));
  Convert({"--to", "uhp", "--bias", "auto"});
  EXPECT_THAT(log, HasSubstr("bias 31 (fixed; --bias has no effect)"));
}

TEST_F(ConvertCommand, ReadsCodesInAnyTypeThatHoldsThem) {
  Save(DType::kInt64, std::vector<std::int64_t>{0xBF80});
  EXPECT_THAT(Convert({"--from", "bf16"}), ElementsAre(-1));
  for (const DType dtype : {DType::kInt16, DType::kBfloat16}) {
    Save(dtype, std::vector<std::uint16_t>{0xBF80});
    EXPECT_THAT(Convert({"--from", "bf16"}), ElementsAre(-1));
  }
}

TEST_F(ConvertCommand, RefusesBadInputByName) {
  Save(DType::kFloat32, std::vector<float>{1});
  ExpectRefused({}, "exactly one of --to and --from");
  ExpectRefused({"--to", "shp", "--from", "shp"}, "exactly one of --to and --from");
  ExpectRefused({"--to", "fp8"}, "fp8");
  ExpectRefused({"--to", "shp", "--bias", "64"}, "0 to 63");
  ExpectRefused({"--to", "shp", "--seed", "4294967296"}, "--seed");
  ExpectRefused({"--from", "shp", "--bias", "auto"}, "do not record their bias");
  ExpectRefused({"--to", "shp", "--itrace", Path("trace.txt")}, "no instructions");
  ExpectRefused({"--to", "shp", "--engine", "ref", "--waves", Path("waves.fst")}, "--waves");
  ExpectRefused({"--to", "shp", "--waves", Path("absent/waves.fst")}, "absent");
  ExpectRefused({"--to", "shp", "--stats", Path("in.npy")}, "two purposes");
  ExpectRefused({"--to", "shp", "--waves", Path("out.npy")}, "two purposes");
  ExpectRefused({"--from", "shp"}, "holds float32");
  Save(DType::kInt32, std::vector<std::int32_t>{255, 256});
  ExpectRefused({"--from", "cf8_152"}, "element 1 is 256");
  Save(DType::kInt32, std::vector<std::int32_t>{-1});
  ExpectRefused({"--from", "uhp"}, "element 0 is -1");
  Save(DType::kUint8, std::vector<std::uint8_t>{1});
  ExpectRefused({"--from", "uhp"}, "16-bit codes");
}

TEST_F(ConvertCommand, ACycleLimitKeepsTheOldResultAndLeavesStatisticsAndWaves) {
  Save(DType::kFloat32, std::vector<float>(100, 1));
  Convert({"--to", "bf16", "--stats", Path("stats.json"), "--max-cycles", "103"});
  EXPECT_THAT(sim::ReadFile(Path("stats.json")), ContainsRegex("\"cycles\": *103"));
  const std::string old_result = sim::ReadFile(Path("out.npy"));

  EXPECT_EQ(Run({"--to", "uhp", "--stats", Path("stats.json"), "--max-cycles", "50", "--waves",
                 Path("waves.fst")}),
            ExitStatus::kNoProgress);
  EXPECT_EQ(sim::ReadFile(Path("out.npy")), old_result);
  EXPECT_THAT(sim::ReadFile(Path("stats.json")), ContainsRegex("\"elements\": *47"));

  Convert({"--to", "uhp", "--waves", Path("window.fst"), "--waves-window", "10:12"});
  EXPECT_GT(std::filesystem::file_size(Path("waves.fst")),
            std::filesystem::file_size(Path("window.fst")) + 100);
}

// Narrows 1.0 in cycle 0, and shows the checker `output` in cycle `arrival`.
void CheckOneResult(golden::Converted output, std::uint64_t arrival) {
  sim::ConverterChecker checker;
  checker.Step(sim::ConverterJob{.value = 0x3F80'0000, .conversion = {}}, std::nullopt);
  for (std::uint64_t cycle = 1; cycle < 8; ++cycle) {
    checker.Step(std::nullopt, cycle == arrival ? std::optional(output) : std::nullopt);
  }
}

TEST(ConverterChecker, StopsAtAWrongEarlyOrLateResult) {
  const auto reports = [](const std::string& where, const std::string& what) {
    return ThrowsMessage<sim::Mismatch>(AllOf(HasSubstr(where), HasSubstr(what)));
  };
  EXPECT_NO_THROW(CheckOneResult({0x3F80, 0}, 3));
  EXPECT_THAT([] { CheckOneResult({0x3F81, 0}, 3); }, reports("element 0", "gave 0x3f81"));
  EXPECT_THAT([] { CheckOneResult({0x3F80, 1}, 3); }, reports("cycle 3", "cflags 0x1"));
  EXPECT_THAT([] { CheckOneResult({0x3F80, 0}, 2); }, reports("cycle 2", "expected no result"));
  EXPECT_THAT([] { CheckOneResult({0x3F80, 0}, 4); }, reports("cycle 3", "gave no result"));
}

}  // namespace
}  // namespace d1::test

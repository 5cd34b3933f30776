// The files in samples/ were written by NumPy and ml_dtypes, through make_samples.py.
#include "sim/npy/npy.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include "sim/support/error.h"
#include "verif/golden/formats.h"
#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

namespace fs = std::filesystem;
using sim::DType;
using sim::MakeNpyArray;
using sim::NpyArray;
using sim::ReadNpy;
using sim::Shape;
using testing::HasSubstr;

fs::path Sample(const std::string& name) { return fs::path(D1_NPY_SAMPLES) / (name + ".npy"); }

std::string Contents(const fs::path& path) {
  std::ifstream in(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

fs::path FileOf(const std::string& contents) {
  fs::path path = ArtifactDir() / "input.npy";
  fs::remove(path);  // Some file systems sync a file that is truncated and rewritten.
  std::ofstream(path, std::ios::binary) << contents;
  return path;
}

fs::path FileWithHeader(const std::string& header, const std::string& data = "") {
  return FileOf("\x93NUMPY" + std::string{1, 0, static_cast<char>(header.size()), 0} + header +
                data);
}

fs::path FileWithShape(const std::string& shape) {
  return FileWithHeader("{'descr': '<f4', 'fortran_order': False, 'shape': " + shape + "}");
}

// The message, which must be one line that starts with the file's name; empty if the file is read.
std::string Refusal(const fs::path& path, std::uint64_t max_bytes = sim::kMaxNpyBytes) {
  try {
    ReadNpy(path, max_bytes);
    return "";
  } catch (const sim::BadInput& error) {
    const std::string message = error.what();
    EXPECT_THAT(message, testing::StartsWith(path.string() + ": "));
    EXPECT_THAT(message, testing::Not(HasSubstr("\n")));
    return message.substr(path.string().size());
  }
}

TEST(Npy, ReadsEveryTypeOrderAndVersionThatNumPyWrites) {
  for (const std::string name : {"bool",
                                 "int8",
                                 "int16",
                                 "int32",
                                 "int64",
                                 "uint8",
                                 "uint16",
                                 "uint32",
                                 "uint64",
                                 "float16",
                                 "bfloat16",
                                 "float32",
                                 "float64",
                                 "int16_big_fortran",
                                 "uint64_big_fortran",
                                 "float16_big_fortran",
                                 "bfloat16_big_fortran",
                                 "float32_big_fortran",
                                 "float64_big_fortran",
                                 "bfloat16_resaved",
                                 "float32_version2",
                                 "float32_version3"}) {
    SCOPED_TRACE(name);
    const NpyArray array = ReadNpy(Sample(name));
    EXPECT_EQ(array.dtype, sim::DTypeFromName(name.substr(0, name.find('_'))));
    EXPECT_EQ(array.shape, (Shape{2, 3, 4}));
    ASSERT_EQ(array.size(), 24U);
    for (int i = 0; i < 24; ++i) {
      const int ramp = name.starts_with('u') ? i : i - 12;
      EXPECT_EQ(array.Value(i), name == "bool" ? int{i % 3 == 0} : ramp) << "element " << i;
    }
  }
}

TEST(Npy, ReadsScalarsEmptyArraysAndSpecialHalves) {
  const NpyArray scalar = ReadNpy(Sample("scalar"));
  EXPECT_EQ(scalar.shape, Shape{});
  EXPECT_EQ(scalar.Value(0), 2.5);
  const NpyArray empty = ReadNpy(Sample("empty"));
  EXPECT_EQ(empty.shape, (Shape{3, 0, 2}));
  EXPECT_EQ(empty.size(), 0U);
  const NpyArray halves = ReadNpy(Sample("vector"));
  EXPECT_EQ(halves.Value(0), 0x1p-24);
  EXPECT_EQ(halves.Value(1), 65504);
  EXPECT_EQ(halves.Value(2), -INFINITY);
  EXPECT_TRUE(std::isnan(halves.Value(3)));
  EXPECT_EQ(halves.Fp32RoundedToOdd(4), 0x8000'0000);
}

TEST(Npy, WritesTheSameBytesAsNumPy) {
  for (const std::string name : {"bool", "int8", "uint8", "uint16", "int64", "bfloat16", "float32",
                                 "scalar", "vector", "empty"}) {
    EXPECT_EQ(sim::EncodeNpy(ReadNpy(Sample(name))), Contents(Sample(name))) << name;
  }
}

TEST(Npy, ReadsHeadersFromOtherWritersAndIgnoresTrailingBytes) {
  const NpyArray array =
      ReadNpy(FileWithHeader(R"({"shape":(1L,2L),"fortran_order":False,"descr":"u1"})", "abc"));
  EXPECT_EQ(array.shape, (Shape{1, 2}));
  EXPECT_THAT(array.bytes, testing::ElementsAre('a', 'b'));
}

TEST(Npy, NamesWhatItCannotUse) {
  EXPECT_THAT(Refusal(Sample("complex")), HasSubstr("complex"));
  EXPECT_THAT(Refusal(Sample("object")), HasSubstr("objects"));
  EXPECT_THAT(Refusal(Sample("structured")), HasSubstr("structured"));
  EXPECT_THAT(Refusal(Sample("string")), HasSubstr("strings"));
  EXPECT_THAT(Refusal(Sample("datetime")), HasSubstr("dates"));
  EXPECT_THAT(Refusal(Sample("longdouble")), HasSubstr("long double"));
  EXPECT_THAT(Refusal(Sample("float8_e4m3fn")), HasSubstr("8-bit floats"));
  EXPECT_THAT(Refusal(Sample("float8_e5m2")), HasSubstr("8-bit floats"));
  EXPECT_THAT(Refusal(Sample("archive").replace_extension("npz")), HasSubstr(".npz"));
  EXPECT_THAT(Refusal(Sample("absent")), HasSubstr("No such file"));
  EXPECT_THAT(Refusal(ArtifactDir()), HasSubstr("directory"));
  EXPECT_THAT(Refusal(FileOf("1,2\n3,4\n")), HasSubstr("not a .npy"));
  EXPECT_THAT(Refusal(FileOf(Contents(Sample("int8")).replace(6, 1, "\4"))),
              HasSubstr("version 4.0"));
}

TEST(Npy, NoticesTruncationAtEveryByte) {
  const std::string whole = Contents(Sample("float32_version2"));
  EXPECT_THAT(Refusal(FileOf("")), HasSubstr("empty"));
  for (std::size_t size = 1; size < whole.size(); ++size) {
    ASSERT_THAT(Refusal(FileOf(whole.substr(0, size))), HasSubstr("truncated")) << size;
  }
}

TEST(Npy, RefusesOversizedArraysFromTheHeaderAlone) {
  EXPECT_EQ(Refusal(Sample("float32"), 96), "");
  EXPECT_THAT(Refusal(Sample("float32"), 95), HasSubstr("too large"));
  EXPECT_THAT(Refusal(FileWithShape("(100000, 100000)")), HasSubstr("too large"));
  EXPECT_THAT(Refusal(FileWithShape("(4294967296, 4294967296)")), HasSubstr("too large"));
  EXPECT_EQ(Refusal(FileWithShape("(4294967296, 4294967296, 0)")), "");
}

TEST(Npy, RefusesDamagedHeaders) {
  for (const std::string shape : {"(-1,)", "(1.5,)", "(1 2)", "3", "(99999999999999999999,)",
                                  "(1,), 'x\n': 1", "(1,), 'shape': (1,)", "(1,)} x"}) {
    EXPECT_THAT(Refusal(FileWithShape(shape)), HasSubstr("header is damaged")) << shape;
  }
  EXPECT_THAT(Refusal(FileWithHeader("{'descr': '<f4', 'shape': ()}")), HasSubstr("fortran_order"));
}

TEST(Npy, AChangedByteIsReadConsistentlyOrRefusedInOneLine) {
  std::mt19937_64 random(Seed());
  const std::string whole = Contents(Sample("float64_big_fortran"));
  for (int i = 0; i < 2000; ++i) {
    std::string changed = whole;
    changed[random() % 80] = static_cast<char>(random());
    const fs::path path = FileOf(changed);
    if (Refusal(path).empty()) {
      const NpyArray array = ReadNpy(path);
      std::uint64_t elements = 1;
      for (const std::uint64_t dimension : array.shape) {
        elements *= dimension;
      }
      ASSERT_EQ(array.size(), elements);
    }
  }
}

std::uint32_t ToBf16(const NpyArray& array, std::size_t index) {
  return golden::Narrow(array.Fp32RoundedToOdd(index), {.format = golden::Format::kBf16}).value;
}

// Rounded to nearest FP32 first, those just off a BF16 tie would land on it and go the wrong way.
TEST(Npy, WideElementsAreRoundedOnlyOnce) {
  const NpyArray doubles = MakeNpyArray<double>(
      DType::kFloat64, {5},
      {0x1.01p0 + 0x1p-40, 0x1.03p0 - 0x1p-40, 0x1.01p0, -0x1p-134 - 0x1p-170, 1e-300});
  EXPECT_EQ(ToBf16(doubles, 0), 0x3F81U);
  EXPECT_EQ(ToBf16(doubles, 1), 0x3F81U);
  EXPECT_EQ(ToBf16(doubles, 2), 0x3F80U);
  EXPECT_EQ(ToBf16(doubles, 3), 0x8001U);
  EXPECT_EQ(ToBf16(doubles, 4), 0U);
  EXPECT_EQ(MakeNpyArray<double>(DType::kFloat64, {}, {-1e300}).Fp32RoundedToOdd(0), 0xFF7F'FFFF);

  const NpyArray integers = MakeNpyArray<std::int64_t>(
      DType::kInt64, {3}, {0x4040'0000'0000'0001, -0x40BF'FFFF'FFFF'FFFF, INT64_MIN});
  EXPECT_EQ(ToBf16(integers, 0), 0x5E81U);
  EXPECT_EQ(ToBf16(integers, 1), 0xDE81U);
  EXPECT_EQ(ToBf16(integers, 2), 0xDF00U);
  EXPECT_EQ(ToBf16(MakeNpyArray<std::uint64_t>(DType::kUint64, {}, {UINT64_MAX}), 0), 0x5F80U);
}

}  // namespace
}  // namespace d1::test

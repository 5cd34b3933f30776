// --load and --dump.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "sim/npy/npy.h"
#include "sim/run/cast_array.h"
#include "sim/support/error.h"
#include "verif/tests/sim/harness.h"
#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

using sim::DType;
using sim::NpyArray;
using sim::Shape;
using testing::ElementsAre;

template <typename Element>
NpyArray Vector(DType dtype, const std::vector<Element>& elements) {
  return sim::MakeNpyArray(dtype, {elements.size()}, elements);
}

void Save(const std::string& name, const NpyArray& array) {
  WriteArtifact(name, sim::EncodeNpy(array));
}

NpyArray Open(const std::string& name) { return sim::ReadNpy(ArtifactDir() / name); }

using Arrays = EngineTest;
D1_INSTANTIATE_FOR_ENGINES(Arrays);

TEST_P(Arrays, AProgramSeesWhatWasLoadedAndItsResultIsDumped) {
  Save("x.npy",
       sim::MakeNpyArray(DType::kInt64, {2, 3}, std::vector<std::int64_t>{1, 2, 3, 4, 5, -6}));
  const ProcessResult result = Run(
      "object x, 24; la s0, x; lw t0, 4(s0); lw t1, 20(s0); mul t0, t0, t1; sw t0, (s0); exit 2",
      {"--load", "x:int32=x.npy", "--dump", "x=same.npy", "--dump", "x:i32:3x2=shaped.npy",
       "--dump", "x:uint16=flat.npy", "--dump", "x:int32:(6,)=x.npy"});
  ASSERT_EQ(result.status, 2) << result.err;
  EXPECT_EQ(Open("same.npy").dtype, DType::kInt32);
  EXPECT_EQ(Open("same.npy").shape, (Shape{2, 3}));
  EXPECT_THAT(Values(Open("same.npy")), ElementsAre(-12, 2, 3, 4, 5, -6));
  EXPECT_EQ(Open("shaped.npy").shape, (Shape{3, 2}));
  EXPECT_EQ(Open("flat.npy").shape, Shape{12});
  EXPECT_EQ(Open("x.npy").bytes, Open("same.npy").bytes);
}

TEST_P(Arrays, AProductStillInFlightAtTheExitIsDumpedWhole) {
  Save("a.npy", Vector(DType::kFloat64, std::vector<double>(24 * 24, 1.5)));
  const ProcessResult result =
      Run("object a, 2 * 576; object c, 4 * 576; multiply a, a, c, 24; exit 0",
          {"--load", "a:bf16=a.npy", "--dump", "c:f32:24,24=c.npy", "--dump", "a=back.npy"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(Values(Open("c.npy")), testing::Each(1.5 * 1.5 * 24));
  EXPECT_EQ(Open("back.npy").dtype, DType::kFloat32);
  EXPECT_THAT(Values(Open("back.npy")), testing::Each(1.5));
}

TEST(SimArrays, MistakesAreRefusedBeforeTheRun) {
  Assemble("object x, 8; putc 'x'; label: exit 0");
  Save("two.npy", Vector<double>(DType::kFloat64, {1, 2.5}));
  Save("one.npy", Vector<double>(DType::kFloat64, {1}));
  WriteArtifact("old.npy", "old");
  const std::vector<std::pair<Words, std::string>> cases = {
      {{"--load", "y=two.npy"}, "no symbol 'y'"},
      {{"--dump", "y=out.npy"}, "no symbol 'y'"},
      {{"--load", "x=two.npy"}, "x has 8 bytes, but float64 of shape (2,) takes 16; SYMBOL:DTYPE"},
      {{"--load", "x:f16=two.npy"}, "wrong size"},
      {{"--load", "x:i32=two.npy"}, "element 1 is 2.5, which int32 cannot hold"},
      {{"--load", "x:real=two.npy"}, "'real' is none of"},
      {{"--load", "x=absent.npy"}, "absent.npy"},
      {{"--load", "x=prog.S"}, "prog.S"},
      {{"--load", "x=one.npy", "--load", "x=one.npy"}, "loaded twice"},
      {{"--load", "x=one.npy", "--stats", "one.npy"}, "named for two purposes"},
      {{"--load", "x"}, "the form is SYMBOL[@X,Y][:DTYPE]=F.npy"},
      {{"--load", "x:f32:2=two.npy"}, "the form is"},
      {{"--dump", "x:f32:3=out.npy"}, "wrong size"},
      {{"--dump", "x:f32:2xx=out.npy"}, "not a shape"},
      {{"--dump", "x:f32:4294967296x4294967296=out.npy"}, "too large"},
      {{"--dump", "label=out.npy"}, "needs a SHAPE"},
      {{"--dump", "label:f32:100000000=out.npy"}, "outside memory"},
      {{"--dump", "x=absent/out.npy"}, "cannot write absent/out.npy"},
      {{"--dump", "x=./old.npy"}, "named for two purposes"},
      {{"--dump", "x=prog.elf"}, "named for two purposes"},
  };
  for (const auto& [options, cause] : cases) {
    Words args = {"run", "prog.elf", "--engine", "ref", "--dump", "x=old.npy"};
    args.insert(args.end(), options.begin(), options.end());
    EXPECT_TRUE(Refused(D1sim(args), cause));
  }
  EXPECT_EQ(ReadArtifact("old.npy"), "old");
}

TEST(SimArrays, ARunThatDoesNotExitLeavesTheOldDump) {
  Assemble("object x, 8; wfi");
  WriteArtifact("old.npy", "old");
  EXPECT_EQ(D1sim({"run", "prog.elf", "--engine", "ref", "--dump", "x=old.npy"}).status, 124);
  EXPECT_EQ(ReadArtifact("old.npy"), "old");
}

TEST(SimCast, Float32MatchesTheHostsConversion) {
  std::mt19937_64 random(Seed());
  std::vector<double> values = {0.0, -0.0, 0x1p-150, 0x1.8p-149, 0x1.ffffffp127, 1e300, -INFINITY};
  for (int i = 0; i < 100'000; ++i) {
    // Short significands make many ties.
    const auto significand =
        static_cast<double>(static_cast<std::int64_t>(random()) >> (random() % 48));
    values.push_back(std::ldexp(significand, static_cast<int>(random() % 340) - 220));
  }
  const NpyArray cast = sim::CastArray(Vector(DType::kFloat64, values), DType::kFloat32, "");
  for (std::size_t i = 0; i < values.size(); ++i) {
    ASSERT_EQ(cast.Bits(i), std::bit_cast<std::uint32_t>(static_cast<float>(values[i])))
        << values[i];
  }
}

TEST(SimCast, HalfWidthFormatsRoundOnceToNearestEven) {
  const auto bits = [](double value, DType dtype) {
    return sim::CastArray(Vector<double>(DType::kFloat64, {value}), dtype, "").Bits(0);
  };
  EXPECT_EQ(bits(1 + 0x1p-8, DType::kBfloat16), 0x3F80);
  EXPECT_EQ(bits(1 + 0x1p-8 + 0x1p-40, DType::kBfloat16), 0x3F81);
  EXPECT_EQ(bits(NAN, DType::kBfloat16), 0x7FC0);
  EXPECT_EQ(bits(65519, DType::kFloat16), 0x7BFF);
  EXPECT_EQ(bits(65520, DType::kFloat16), 0x7C00);
  EXPECT_EQ(bits(-0x1p-24, DType::kFloat16), 0x8001);
}

TEST(SimCast, IntegersConvertExactlyOrNotAtAll) {
  const auto cast = [](std::int64_t value, DType dtype) {
    return sim::CastArray(Vector<std::int64_t>(DType::kInt64, {value}), dtype, "").Bits(0);
  };
  constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();
  EXPECT_EQ(cast(-128, DType::kInt8), 0x80);
  EXPECT_EQ(cast(255, DType::kUint8), 0xFF);
  EXPECT_EQ(cast(kLargest, DType::kUint64), kLargest);
  EXPECT_THROW(cast(-129, DType::kInt8), sim::BadInput);
  EXPECT_THROW(cast(128, DType::kInt8), sim::BadInput);
  EXPECT_THROW(cast(256, DType::kUint8), sim::BadInput);
  EXPECT_THROW(cast(-1, DType::kUint64), sim::BadInput);
  EXPECT_THROW(cast(2, DType::kBool), sim::BadInput);
  EXPECT_THROW(sim::CastArray(Vector<double>(DType::kFloat64, {NAN}), DType::kInt32, ""),
               sim::BadInput);
}

}  // namespace
}  // namespace d1::test

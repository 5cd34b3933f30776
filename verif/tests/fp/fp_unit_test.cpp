// The FP32 unit's timing and handshake. FpUnitBench checks each result and its cycle.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>

#include "verif/tests/fp/fp_unit_bench.h"

namespace d1::test {
namespace {

constexpr std::uint32_t kOne = 0x3F80'0000;
constexpr std::uint32_t kThree = 0x4040'0000;

FpRequest PipelinedRequest(std::mt19937_64& random) {
  FpRequest request = RandomFpRequest(random);
  while (request.UsesDivider()) request = RandomFpRequest(random);
  return request;
}

TEST(FpUnit, TakesAnyMixOfPipelinedOperationsAtOneACycle) {
  FpUnitBench bench;
  constexpr int kCount = 200'000;
  for (int i = 0; i < kCount; ++i) ASSERT_TRUE(bench.Offer(PipelinedRequest(bench.random())));
  bench.Drain();
  EXPECT_EQ(bench.completed(), kCount);
}

TEST(FpUnit, IgnoresRequestsThatItDoesNotTake) {
  FpUnitBench bench;
  std::uint64_t taken = 0;
  for (int i = 0; i < 200'000; ++i) {
    const bool busy_phase = (i / 1000) % 2 == 0;
    const bool valid = bench.random()() % 16 < (busy_phase ? 15 : 5);
    taken += bench.Offer(RandomFpRequest(bench.random()), valid) ? 1 : 0;
  }
  bench.Drain();
  EXPECT_EQ(bench.completed(), taken);
  EXPECT_GT(bench.forced_slots(), 0);
}

TEST(FpUnit, DividerLatencyFollowsItsOperands) {
  FpUnitBench bench;
  EXPECT_EQ(bench.Execute({{.op = FpOp::kDiv, .a = kOne, .b = kThree}}).latency, 17);
  EXPECT_EQ(bench.Execute({{.op = FpOp::kSqrt, .a = kThree}}).latency, 17);
  EXPECT_EQ(bench.Execute({{.op = FpOp::kDiv, .a = 1, .b = 3}}).latency, 17 + 23);
  EXPECT_EQ(bench.Execute({{.op = FpOp::kDiv, .a = kOne, .b = 0}}).latency, 3);
}

TEST(FpUnit, AFullPipelineDelaysADivisionByTwoCyclesAndLosesOneSlot) {
  FpUnitBench bench;
  std::uint64_t latency = 0;
  bench.OnCompletion([&](const FpCompletion& done) {
    if (done.request.UsesDivider()) latency = done.latency;
  });
  bench.Issue({{.op = FpOp::kDiv, .a = kOne, .b = kThree}});
  for (int i = 0; i < 100; ++i) bench.Issue(PipelinedRequest(bench.random()));
  EXPECT_EQ(latency, 17 + 2);
  EXPECT_EQ(bench.forced_slots(), 1);
}

TEST(FpUnit, OneCycleOfResetDropsEverythingInFlight) {
  FpUnitBench bench;
  for (int round = 0; round < 500; ++round) {
    for (int i = 0; i <= round % 20; ++i) bench.Offer(RandomFpRequest(bench.random()));
    bench.Reset();
    ASSERT_TRUE(bench.divider_idle());
    if (round % 2 == 0) bench.Drain();
  }
}

// The mean of the codes' values, with the unit's own random bits.
TEST(FpUnit, StochasticNarrowingIsUnbiased) {
  using golden::Format;
  struct Case {
    Format format;
    unsigned bias;
    float value, lower, upper;
  };
  const Case cases[] = {
      {Format::kBf16, 0, 1.001F, 1.0F, 0x1.02p0F},
      {Format::kUhp, 0, 1.0007F, 1.0F, 0x1.004p0F},
      {Format::kCf8143, 7, -1.03F, -1.0F, -1.125F},
      {Format::kCf8143, 0, 0.001F, 0.0F, 0.125F},  // Under the least denormal.
      {Format::kCf8143, 0, 0.3F, 0.25F, 0.375F},
      {Format::kCf8143, 0, 0.9F, 0.875F, 2.0F},  // The rest are in the gap.
      {Format::kCf8143, 0, 1.9F, 0.875F, 2.0F},
      {Format::kCf8152, 0, 0.8F, 0.75F, 2.0F},
      {Format::kCf8152, 1, -0.5F, -0.375F, -1.0F},
      {Format::kShp, 0, 1.3F, 0x1.ff8p-1F, 2.0F},
  };
  constexpr int kSamples = 1 << 15;
  FpUnitBench bench;
  for (const Case& test : cases) {
    double sum = 0;
    bench.OnCompletion([&](const FpCompletion& done) {
      sum += std::bit_cast<float>(golden::Widen(done.value, test.format, test.bias).value);
    });
    FpRequest request{{.a = std::bit_cast<std::uint32_t>(test.value)},
                      FpRequest::Kind::kNarrow,
                      {test.format, test.bias, true, static_cast<std::uint32_t>(bench.random()())}};
    for (; request.conversion.index < kSamples; ++request.conversion.index) bench.Issue(request);
    bench.Drain();
    const double variance = double{test.value - test.lower} * (test.upper - test.value);
    EXPECT_NEAR(sum / kSamples, test.value, 5 * std::sqrt(variance / kSamples));
  }
}

}  // namespace
}  // namespace d1::test

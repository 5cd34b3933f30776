// The golden node by itself: what QEMU cannot judge, and lockstep does not use.
#include "verif/golden/node.h"

#include <gtest/gtest.h>

#include <stdexcept>

#include "verif/golden/csr_numbers.h"
#include "verif/golden/state.h"
#include "verif/tests/isa/generator/assembler.h"

namespace d1::test {
namespace {

namespace csr = golden::csr;
using enum golden::Op;
using golden::kSramBase;
using golden::Node;

constexpr Reg kA = 10;
constexpr Reg kB = 11;
constexpr Reg kC = 12;
constexpr std::uint64_t kData = kSramBase + 0x800;

class GoldenNode : public testing::Test {
 protected:
  Node::Stop Run(std::uint64_t cycles = 1000, std::uint32_t thread_mask = 1) {
    code_.R(kThreadStop);
    node_.Write(kSramBase, code_.Finish());
    node_.Boot(thread_mask, kSramBase);
    return node_.Run(cycles);
  }

  [[nodiscard]] std::uint64_t Register(Reg reg, unsigned thread = 0) const {
    return node_.state().threads[thread].registers[reg];
  }

  void SleepUntil(std::uint64_t time) {
    code_.LoadImmediate(kA, golden::kMtimecmpAddress);
    code_.LoadImmediate(kB, time);
    code_.S(kSd, kB, kA, 0);
    code_.LoadImmediate(kA, golden::irq::kTimer);
    code_.I(kCsrrw, kZero, kA, csr::kMie);
    code_.R(kWfi);
  }

  Node node_{{.threads = 2, .sram_bytes = 4096, .line_bytes = 16}};
  Assembler code_;
};

TEST_F(GoldenNode, SleepsStraightToTheTimer) {
  constexpr std::uint64_t kLate = 1ULL << 50;
  SleepUntil(kLate);
  code_.I(kCsrrs, kA, kZero, csr::kTime);
  EXPECT_EQ(Run(2 * kLate), Node::Stop::kStuck);
  EXPECT_EQ(Register(kA), kLate);
  EXPECT_EQ(node_.activity(0), Node::Activity::kStopped);
}

TEST_F(GoldenNode, LowersTheTimerInterruptWhenTimeWraps) {
  code_.LoadImmediate(kA, golden::kMtimeAddress);
  code_.LoadImmediate(kB, -2);
  code_.S(kSd, kB, kA, 0);
  for (const Reg reg : {kA, kB}) code_.I(kCsrrs, reg, kZero, csr::kMip);
  Run();
  EXPECT_EQ(Register(kA), golden::irq::kTimer) << "mtime is all ones, as mtimecmp is";
  EXPECT_EQ(Register(kB), 0);
}

TEST_F(GoldenNode, ReachesACountAcrossTheWrap) {
  code_.LoadImmediate(kB, -2);
  code_.R(kSemPost, kZero, kZero, kB);
  code_.R(kSemReach, kZero, kZero, kB);
  code_.LoadImmediate(kC, 1);
  code_.R(kSemReach, kZero, kZero, kC);
  EXPECT_EQ(Run(), Node::Stop::kStuck);
  EXPECT_EQ(Register(kC), 1);
  EXPECT_EQ(node_.activity(0), Node::Activity::kAsleep);
  node_.Post(0, 3);
  node_.Run(10);
  EXPECT_EQ(node_.activity(0), Node::Activity::kStopped);
  EXPECT_EQ(node_.state().semaphores[0], 1);
}

TEST_F(GoldenNode, KeepsTheCycleLimitInItsSleep) {
  SleepUntil(5000);
  EXPECT_EQ(Run(1000), Node::Stop::kLimit);
  EXPECT_EQ(node_.cycles(), 1000);
  EXPECT_EQ(node_.activity(0), Node::Activity::kAsleep);
}

TEST_F(GoldenNode, IsStuckOnASemaphoreThatNobodyPosts) {
  code_.LoadImmediate(kA, 1);
  code_.R(kSemWait, kZero, kZero, kA);
  EXPECT_EQ(Run(), Node::Stop::kStuck);
  EXPECT_EQ(node_.activity(0), Node::Activity::kAsleep);
  EXPECT_EQ(node_.pc(0), kSramBase + 4);
  EXPECT_EQ(node_.instructions(0), 1);
}

TEST_F(GoldenNode, ReturnsAfterAWriteToTheWatchedWord) {
  code_.LoadImmediate(kA, kData);
  code_.S(kSb, kA, kA, 8);
  code_.S(kSb, kA, kA, 7);
  const std::uint64_t after = code_.pc();
  node_.Watch(kData);
  EXPECT_EQ(Run(), Node::Stop::kWatchedWrite);
  EXPECT_EQ(node_.pc(0), after);
}

TEST_F(GoldenNode, LetsOneOfTwoStoreConditionalsSucceed) {
  code_.LoadImmediate(kA, kData);
  code_.R(kLrW, kB, kA);
  code_.R(kScW, kC, kA, kB);
  Run(1000, 0b11);
  EXPECT_EQ(Register(kC, 0), 0);
  EXPECT_EQ(Register(kC, 1), 1);
}

TEST_F(GoldenNode, PutsACounterWriteInPlaceOfTheIncrement) {
  code_.I(kCsrrwi, kZero, 20, csr::kMinstret);
  code_.I(kCsrrs, kA, kZero, csr::kMinstret);
  code_.I(kCsrrwi, kZero, 4, csr::kMcountinhibit);  // Still counted.
  code_.I(kCsrrs, kB, kZero, csr::kMinstret);
  code_.I(kCsrrwi, kZero, 0, csr::kMcountinhibit);  // Not yet counted.
  code_.I(kCsrrs, kC, kZero, csr::kInstret);
  Run();
  EXPECT_EQ(Register(kA), 20);
  EXPECT_EQ(Register(kB), 22);
  EXPECT_EQ(Register(kC), 22);
}

TEST_F(GoldenNode, WrapsAPerformanceCounterAtFortyBits) {
  code_.I(kCsrrwi, kZero, static_cast<Reg>(golden::Event::kStore), csr::kMhpmevent3);
  code_.LoadImmediate(kB, -1);
  code_.I(kCsrrw, kZero, kB, csr::kMhpmcounter3);
  code_.I(kCsrrs, kB, kZero, csr::kHpmcounter3);
  code_.LoadImmediate(kA, kData);
  code_.S(kSd, kZero, kA, 0);
  code_.I(kLd, kZero, kA, 0);
  code_.R(kAmoorD, kZero, kA);
  code_.I(kCsrrs, kC, kZero, csr::kHpmcounter3);
  Run();
  EXPECT_EQ(Register(kB), (1ULL << 40) - 1);
  EXPECT_EQ(Register(kC), 1);
}

TEST_F(GoldenNode, RefusesAHostAccessOutsideSram) {
  EXPECT_EQ(node_.Read(kSramBase + 4088, 8).size(), 8);
  EXPECT_THROW(static_cast<void>(node_.Read(kSramBase + 4089, 8)), std::out_of_range);
  EXPECT_THROW(node_.Write(kSramBase - 1, std::vector<std::uint8_t>(1)), std::out_of_range);
}

}  // namespace
}  // namespace d1::test

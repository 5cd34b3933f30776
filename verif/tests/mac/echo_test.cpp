// The bench of rtl/ttp/example: a peer that talks TTPoE to it through its RGMII pins.
#include <gtest/gtest.h>

#include "Vttp_echo.h"
#include "verif/tests/mac/line.h"
#include "verif/tests/support/bench.h"

namespace d1::test {
namespace {

using golden::ttp::Frame;
using golden::ttp::Opcode;

constexpr std::uint32_t kEchoNode = 7;
constexpr std::uint32_t kOwnNode = 9;
constexpr std::uint32_t kEchoStart = 0x1234'5678;
constexpr std::uint32_t kOwnStart = 500;
constexpr std::uint64_t kMicrosecond = 125;  // In bytes on the line.

class Echo : public testing::Test {
 protected:
  void SetUp() override {
    bench->node_i = kEchoNode;
    bench->seed_i = kEchoStart;
    bench->rgmii_rx_ctl_i = false;
    bench->rgmii_rx_clk_i = bench->tx_clk_i = bench->tx_pin_clk_i = false;
    clocks.Every(20'011, 0, [this] { bench.Tick(); });
    clocks.Every(kLinePeriod / 2, 100, [this] { Toggle(bench->tx_clk_i); });
    clocks.Every(kLinePeriod / 2, 2100, [this] { SampleTxPins(); });
    clocks.Every((kLinePeriod / 2) - 1, 700, [this] { DriveRxPins(); });
    bench.Reset();
    ASSERT_TRUE(clocks.RunUntil([this] { return bench->running_o; }, 10 * kMicrosecond));
    sink = {};
    source.Queue(Burst(Opcode::kOpen, kOwnStart, 0));
    Expect(Opcode::kOpenAck, kEchoStart + 1, kOwnStart);
  }

  static Bytes Burst(Opcode opcode, std::uint32_t tx_id, std::uint32_t rx_id, Bytes payload = {}) {
    return OnTheLine(
        Encode(Frame{kEchoNode, kOwnNode, opcode, 2, tx_id, rx_id, std::move(payload)}));
  }

  bool Hears(std::uint64_t microseconds) {
    return clocks.RunUntil([this] { return !sink.bursts.empty(); }, microseconds * kMicrosecond);
  }

  void Expect(Opcode opcode, std::uint32_t tx_id, std::uint32_t rx_id, Bytes payload = {}) {
    const Frame frame{kOwnNode, kEchoNode, opcode, 2, tx_id, rx_id, std::move(payload)};
    ASSERT_TRUE(Hears(100)) << Describe(frame);
    EXPECT_EQ(sink.bursts.front(), OnTheLine(Encode(frame))) << Describe(frame);
    sink.bursts.erase(sink.bursts.begin());
  }

  Bench<Vttp_echo> bench;
  Clocks clocks;
  LineSource source;
  LineSink sink;

 private:
  void Toggle(std::uint8_t& clock) {
    clock = !clock;
    bench->eval();
  }

  void SampleTxPins() {
    Toggle(bench->tx_pin_clk_i);
    if (bench->rgmii_tx_clk_o) {
      sent_ = {bench->rgmii_txd_o, bench->rgmii_tx_ctl_o != 0};
    } else {
      sink.Take(sent_.data | (bench->rgmii_txd_o << 4), sent_.valid && bench->rgmii_tx_ctl_o);
    }
  }

  void DriveRxPins() {
    const bool rises = !bench->rgmii_rx_clk_i;
    if (rises) arriving_ = source.Next();
    bench->rgmii_rxd_i = rises ? arriving_.data & 0xf : arriving_.data >> 4;
    bench->rgmii_rx_ctl_i = arriving_.valid != (!rises && arriving_.error);
    Toggle(bench->rgmii_rx_clk_i);
  }

  Symbol sent_;
  Symbol arriving_;
};

TEST_F(Echo, SendsPayloadsBackAndCloses) {
  std::uint32_t count = 0;
  for (const std::size_t size : {1, 4, 5, 12, 13, 1024}) {
    const Bytes payload = RandomBytes(size, bench.random());
    ++count;
    source.Queue(Burst(Opcode::kPayload, kOwnStart + count, 0, payload));
    Expect(Opcode::kAck, 0, kOwnStart + count);
    Expect(Opcode::kPayload, kEchoStart + count, 0, payload);
    source.Queue(Burst(Opcode::kAck, 0, kEchoStart + count));
  }
  source.Queue(Burst(Opcode::kClose, kOwnStart + count + 1, kEchoStart + count));
  Expect(Opcode::kCloseAck, 0, kOwnStart + count + 1);
  EXPECT_FALSE(bench->failed_o);
}

TEST_F(Echo, AnswersNeitherABadFcsNorAnErrorFromThePhy) {
  const Bytes payload = RandomBytes(200, bench.random());
  const Bytes sound = Burst(Opcode::kPayload, kOwnStart + 1, 0, payload);
  Bytes flipped = sound;
  flipped[100] ^= 1;
  source.Queue(flipped);
  source.Queue(sound, kGapBytes, 100);
  EXPECT_FALSE(Hears(20));

  source.Queue(sound);
  Expect(Opcode::kAck, 0, kOwnStart + 1);
  Expect(Opcode::kPayload, kEchoStart + 1, 0, payload);
}

TEST_F(Echo, ResendsAfterAMillisecondAndShowsALostLink) {
  source.Queue(Burst(Opcode::kPayload, kOwnStart + 1, 0, {42}));
  Expect(Opcode::kAck, 0, kOwnStart + 1);
  Expect(Opcode::kPayload, kEchoStart + 1, 0, {42});
  EXPECT_FALSE(Hears(990));
  Expect(Opcode::kPayload, kEchoStart + 1, 0, {42});

  EXPECT_FALSE(bench->failed_o);
  source.Queue(Burst(Opcode::kNackNoLink, 0, kEchoStart + 1));
  EXPECT_FALSE(Hears(10));
  EXPECT_TRUE(bench->failed_o);
}

}  // namespace
}  // namespace d1::test

// The MAC at its GMII pins, with three unrelated clocks, against zlib's CRC.
#include <gtest/gtest.h>

#include <bit>
#include <cstring>
#include <string>

#include "Vmac_bench.h"
#include "verif/tests/mac/line.h"
#include "verif/tests/support/bench.h"

namespace d1::test {
namespace {

constexpr std::size_t kShortest = 60;
constexpr std::size_t kLongest = 4156;
constexpr std::size_t kBufferBytes = 8192;

struct Shape {
  unsigned width;  // As mac_bench numbers them.
  std::size_t data_bytes;
  std::uint64_t core_period;
};

struct Received {
  Bytes bytes;
  bool damaged = false;

  bool operator==(const Received&) const = default;
};

class Mac : public testing::TestWithParam<Shape> {
 protected:
  struct Beat {
    Bytes bytes;
    bool last;
  };

  void SetUp() override {
    bench.dut().width_i = GetParam().width;
    bench->tx_tvalid_i = false;
    bench->gmii_rx_dv_i = false;
    auto& random = bench.random();
    clocks.Every(GetParam().core_period, random() % kLinePeriod, [this] { CoreCycle(); });
    clocks.Every(kLinePeriod + 1, random() % kLinePeriod, [this] { TxCycle(); });
    clocks.Every(kLinePeriod - 1, random() % kLinePeriod, [this] { RxCycle(); });
    Reset();
  }

  // For a single cycle. Whatever was under way is forgotten.
  void Reset() {
    beats.clear();
    bench->tx_tvalid_i = false;
    bench.Reset(1);
    partial.clear();
    received.clear();
    taking = 0;
    clocks.Run(400);
    taking = 1;
    sink = {};
  }

  Bytes Frame(std::size_t size) { return RandomBytes(size, bench.random()); }

  void Send(const Bytes& frame, bool empty_last_beat = false) {
    const std::size_t width = GetParam().data_bytes;
    for (std::size_t at = 0; at < frame.size(); at += width) {
      const std::size_t end = std::min(at + width, frame.size());
      beats.push_back(
          {{frame.begin() + at, frame.begin() + end}, end == frame.size() && !empty_last_beat});
    }
    if (empty_last_beat) beats.push_back({{}, true});
  }

  // Until both directions have been quiet for a while.
  void Drain() {
    const auto quiet = [this] {
      return beats.empty() && source.idle() && sink.current.empty() &&
             (taking == 0 || !bench->rx_tvalid_o);
    };
    do {
      ASSERT_TRUE(clocks.RunUntil(quiet, 1'000'000));
    } while (clocks.RunUntil([&] { return !quiet(); }, 500));
  }

  void ExpectToWork() {
    const Bytes frame = Frame(100);
    sink = {};
    received.clear();
    Send(frame);
    source.Queue(OnTheLine(frame));
    Drain();
    EXPECT_EQ(sink.bursts, std::vector(1, OnTheLine(frame)));
    EXPECT_EQ(received, std::vector(1, Received{frame}));
  }

  static std::vector<std::size_t> Sizes(std::size_t from) {
    std::vector<std::size_t> sizes{1514, 1515, kLongest - 1, kLongest};
    for (std::size_t size = from; size <= 200; ++size) sizes.push_back(size);
    return sizes;
  }

  Bench<Vmac_bench> bench;
  Clocks clocks;
  LineSource source;
  LineSink sink;
  std::deque<Beat> beats;
  std::vector<Received> received;
  Bytes partial;
  double offering = 1;  // Chances in each cycle.
  double taking = 1;
  bool line_clocks_run = true;

 private:
  void CoreCycle() {
    if (!bench->tx_tvalid_i && !beats.empty() && bench.Chance(offering)) {
      const Beat& beat = beats.front();
      std::memset(bench->tx_tdata_i.data(), 0xa5, sizeof bench->tx_tdata_i);
      std::ranges::copy(beat.bytes, reinterpret_cast<std::uint8_t*>(bench->tx_tdata_i.data()));
      bench->tx_tkeep_i = beat.bytes.empty() ? 0 : ~std::uint64_t{0} >> (64 - beat.bytes.size());
      bench->tx_tlast_i = beat.last;
      bench->tx_tvalid_i = true;
    }
    bench->rx_tready_i = bench.Chance(taking);
    const bool sent = bench->tx_tvalid_i && bench->tx_tready_o;
    if (bench->rx_tvalid_o && bench->rx_tready_i) {
      const auto* data = reinterpret_cast<const std::uint8_t*>(bench->rx_tdata_o.data());
      partial.insert(partial.end(), data, data + std::countr_one(bench->rx_tkeep_o));
      if (bench->rx_tlast_o) {
        received.push_back({std::exchange(partial, {}), bench->rx_tuser_o != 0});
      }
    }
    bench.Tick();
    if (sent) {
      beats.pop_front();
      bench->tx_tvalid_i = false;
    }
  }

  void Pulse(std::uint8_t& clock) {
    if (!line_clocks_run) return;
    for (const bool level : {false, true}) {
      clock = level;
      bench->eval();
    }
  }

  void TxCycle() {
    Pulse(bench->gmii_tx_clk_i);
    sink.Take(bench->gmii_txd_o, line_clocks_run && bench->gmii_tx_en_o);
  }

  void RxCycle() {
    const Symbol symbol = source.Next();
    bench->gmii_rxd_i = symbol.data;
    bench->gmii_rx_dv_i = symbol.valid;
    bench->gmii_rx_er_i = symbol.error;
    Pulse(bench->gmii_rx_clk_i);
  }
};

TEST_P(Mac, SendsEveryLengthWithPreamblePaddingAndFcsHoweverTheUserPauses) {
  offering = 0.3;
  std::vector<Bytes> expected;
  for (const std::size_t size : Sizes(0)) {
    Bytes frame = Frame(size);
    Send(frame, size == 0 || size == 128);
    frame.resize(std::max(size, kShortest));
    expected.push_back(OnTheLine(frame));
  }
  Drain();
  EXPECT_EQ(sink.bursts, expected);
  EXPECT_GE(std::ranges::min(sink.gaps), kGapBytes);
  EXPECT_EQ(bench->tx_dropped_o, 0);
}

TEST_P(Mac, FillsTheLineInBothDirections) {
  std::vector<Bytes> bursts;
  std::vector<Received> frames;
  for (int i = 0; i < 60; ++i) {
    const Bytes frame = Frame(i % 3 == 0 ? 1084 : 64);
    Send(frame);
    source.Queue(bursts.emplace_back(OnTheLine(frame)));
    frames.push_back({frame});
  }
  Drain();
  EXPECT_EQ(sink.bursts, bursts);
  EXPECT_EQ(sink.gaps, std::vector(bursts.size() - 1, kGapBytes));
  EXPECT_EQ(received, frames);
}

TEST_P(Mac, DropsAndCountsFramesTooLongToSend) {
  for (const std::size_t size : {kLongest + 1, 3 * kBufferBytes}) Send(Frame(size));
  Drain();
  EXPECT_TRUE(sink.bursts.empty());
  EXPECT_EQ(bench->tx_dropped_o, 2);
  ExpectToWork();
}

TEST_P(Mac, ReceivesEveryLengthAfterShortGapsAndPreamblesAndFlagsRunts) {
  taking = 0.9;
  std::vector<Received> expected;
  for (const std::size_t size : Sizes(0)) {
    const Bytes frame = Frame(size);
    const Bytes burst = OnTheLine(frame);
    source.Queue({burst.begin() + (size % kPreambleBytes), burst.end()}, 1 + (size % kGapBytes));
    expected.push_back({frame, size < kShortest});
    if (size < kShortest) Drain();  // A wide, slow user cannot keep up with runts.
  }
  Drain();
  EXPECT_EQ(received, expected);
  EXPECT_EQ(bench->rx_dropped_o, 0);
}

TEST_P(Mac, FlagsAFlippedBitOrAnErrorInAnyByte) {
  const Bytes sound = OnTheLine(Frame(kShortest + 1));
  for (std::size_t at = 0; at < sound.size(); ++at) {
    source.Queue(sound, kGapBytes, at);
    Bytes flipped = sound;
    flipped[at] ^= 1 << (bench.random()() % 7);  // The top bit tells the start byte from preamble.
    if (at != kPreambleBytes - 1) source.Queue(flipped);
  }
  Drain();
  EXPECT_EQ(received.size(), (2 * sound.size()) - 1);
  EXPECT_TRUE(std::ranges::all_of(received, &Received::damaged));
  ExpectToWork();
}

TEST_P(Mac, CutsAndFlagsGiantsEvenIfTheyBeginWithASoundFrame) {
  const Bytes frame = Frame(kLongest);
  for (const std::size_t extra : {std::size_t{1}, 2 * kBufferBytes}) {
    Bytes burst = OnTheLine(frame);
    burst.resize(burst.size() + extra);
    source.Queue(burst);
  }
  Drain();
  EXPECT_EQ(received, std::vector(2, Received{frame, true}));
  ExpectToWork();
}

TEST_P(Mac, IgnoresAFalseCarrierAndAPreambleAlone) {
  source.Queue(Bytes(20, 0x55));
  source.Push({.data = 0x0e, .error = true});
  ExpectToWork();
}

TEST_P(Mac, DropsAndCountsWholeFramesWhenItsUserFallsBehind) {
  std::vector<Bytes> frames(80);
  for (Bytes& frame : frames) {
    frame = Frame(kShortest + (bench.random()() % 1000));
    source.Queue(OnTheLine(frame));
  }
  while (!source.idle()) {
    taking = 0;
    clocks.Run(kBufferBytes + 2000);
    taking = 1;
    clocks.Run(bench.random()() % 1000);
  }
  Drain();
  EXPECT_GT(bench->rx_dropped_o, 0);
  EXPECT_GT(received.size(), kBufferBytes / 1100);
  EXPECT_EQ(received.size() + bench->rx_dropped_o, frames.size());
  auto next = frames.begin();
  for (const Received& frame : received) {
    next = std::find(next, frames.end(), frame.bytes);
    ASSERT_NE(next++, frames.end());
    EXPECT_FALSE(frame.damaged);
  }
  ExpectToWork();
}

TEST_P(Mac, ComesCleanFromAResetAtAnyTimeEvenWithThePhysClocksStopped) {
  for (int round = 0; round < 12; ++round) {
    for (int i = 0; i < 3; ++i) {
      Send(Frame(150));
      source.Queue(OnTheLine(Frame(150)));
    }
    taking = 0.1;
    clocks.Run(bench.random()() % 600);
    line_clocks_run = round % 2 == 0;
    source = {};
    Reset();
    line_clocks_run = true;
    clocks.Run(400);
    EXPECT_TRUE(received.empty());
    EXPECT_TRUE(sink.bursts.empty() || sink.bursts.front().size() <= 2);
    ExpectToWork();
  }
}

INSTANTIATE_TEST_SUITE_P(Shapes, Mac,
                         testing::Values(Shape{0, 4, 3'100}, Shape{1, 8, 20'011},
                                         Shape{2, 64, 170'003}),
                         [](const auto& test) { return std::to_string(test.param.data_bytes); });

}  // namespace
}  // namespace d1::test

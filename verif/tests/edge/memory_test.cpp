// External memory through the edge, the AXI model's own limits, and the edge's address map.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <utility>
#include <vector>

#include "verif/golden/edge/service.h"
#include "verif/lockstep/mismatch.h"
#include "verif/tests/edge/edge_bench.h"
#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

using golden::kExternalBase;

class EdgeMemory : public testing::TestWithParam<std::string> {
 protected:
  EdgeBench::Chip& MakeChip(const sim::ExternalMemoryOptions& options = {}) {
    return bench_.Add(1, GetParam(), options);
  }

  // Of 64 packets of 512 B, of which each `writes_every` one is a write.
  double BytesPerCycle(std::uint64_t bandwidth, unsigned writes_every) {
    EdgeBench::Chip& chip = MakeChip({.latency = 20, .bytes_per_cycle = bandwidth});
    constexpr unsigned kPackets = 64;
    for (unsigned i = 0; i < kPackets; ++i) {
      const std::uint64_t address = kExternalBase + 512 * i;
      (i + 1) % writes_every == 0 ? chip.StartWrite(address, Noise(512))
                                  : chip.StartRead(address, 512);
    }
    for (unsigned i = 0; i < kPackets; ++i) chip.Await(i);
    return 512.0 * kPackets / chip.cycles();
  }

 private:
  EdgeBench bench_;
};

INSTANTIATE_TEST_SUITE_P(, EdgeMemory, testing::Values("d1", "fpga"),
                         [](const auto& info) { return info.param; });

TEST_P(EdgeMemory, KeepsEveryAlignmentAndLengthApartUnderStalls) {
  EdgeBench::Chip& chip = MakeChip({.latency = 3, .stall_chance = 0.3, .stall_seed = Seed()});
  chip.stalls().Set(0.2, Seed());
  constexpr std::uint64_t kHigh = 0xf000'0000;  // So that the sum needs more than 32 bits.
  std::vector<std::pair<std::uint64_t, Bytes>> written;
  for (unsigned offset = 0; offset < 64; ++offset) {
    for (const unsigned length : {1U, 64 - offset, 65 - offset, offset == 7 ? 505 : 70 + offset}) {
      const std::uint64_t address = kExternalBase + kHigh + 1024 * written.size() + 64 + offset;
      written.emplace_back(address, Noise(length, address));
      chip.StartWrite(address, written.back().second);
    }
  }
  std::vector<FakeMesh::Ticket> reads;
  for (unsigned i = 0; i < written.size(); ++i) {
    ASSERT_EQ(chip.Await(i).outcome, Outcome::kDone);
    reads.push_back(chip.StartRead(written[i].first, written[i].second.size()));
  }
  for (unsigned i = 0; i < written.size(); ++i) {
    const auto& [address, data] = written[i];
    EXPECT_EQ(chip.Await(reads[i]).data, data);
    Bytes guarded(data.size() + 128);
    std::ranges::copy(data, guarded.begin() + 64);
    EXPECT_EQ(chip.PeekExternal(address - 64, guarded.size()), guarded);
  }
}

TEST_P(EdgeMemory, LatencyIsTheOneThatWasSet) {
  for (const std::uint64_t latency : {1, 100, 5000}) {
    EdgeBench::Chip& chip = MakeChip({.latency = latency});
    std::uint64_t asked = 0;
    std::uint64_t answered = 0;
    chip.on_cycle = [&](const lockstep::edge::Record& record) {
      if (record.master.ar.valid || record.master.aw.valid) asked = chip.cycles();
      if ((record.slave.r_valid || record.slave.b_valid) && answered <= asked)
        answered = chip.cycles();
    };
    chip.Read(kExternalBase, 4);
    EXPECT_EQ(answered - asked, latency);
    chip.Write(kExternalBase, Noise(4));
    EXPECT_EQ(answered - asked, latency);
  }
}

TEST_P(EdgeMemory, ReadsAndWritesShareTheBandwidthAndReachIt) {
  const std::uint64_t bandwidth = GetParam() == "d1" ? 32 : 5;
  for (const unsigned writes_every : {1, 2, 1000}) {
    const double rate = BytesPerCycle(bandwidth, writes_every);
    EXPECT_LE(rate, bandwidth) << writes_every;
    EXPECT_GE(rate, 0.95 * bandwidth) << writes_every;
  }
}

TEST_P(EdgeMemory, MovesAFlitACycleIfMemoryCan) {
  const double width = sim::FindConfig(GetParam()).flit_bytes;
  EXPECT_GE(BytesPerCycle(128, 1), 0.9 * width);
  EXPECT_GE(BytesPerCycle(128, 1000), 0.9 * width);
}

TEST_P(EdgeMemory, AnAxiErrorFailsItsOwnAccessAlone) {
  constexpr std::uint64_t kBad = kExternalBase + 0x1100;
  EdgeBench::Chip& chip = MakeChip({.fault = {{kBad, kBad + 63}}, .stall_chance = 0.2});
  const Bytes data = Noise(256);
  // The bad line is first, in the middle, and last.
  for (const std::uint64_t address : {kBad, kBad - 64, kBad - 192}) {
    ASSERT_EQ(chip.Write(kExternalBase, data), Outcome::kDone);
    const FakeMesh::Ticket bad_write = chip.StartWrite(address, data);
    const FakeMesh::Ticket bad_read = chip.StartRead(address, 256);
    EXPECT_EQ(chip.Read(kExternalBase, 256).data, data);
    EXPECT_EQ(chip.Await(bad_write).outcome, Outcome::kMemoryError);
    EXPECT_EQ(chip.Await(bad_read).outcome, Outcome::kMemoryError);
  }
  EXPECT_EQ(chip.PeekExternal(kBad, 64), Bytes(64));
  EXPECT_EQ(chip.Read(kBad - 1, 1).outcome, Outcome::kDone);
  EXPECT_EQ(chip.Read(kBad + 64, 1).outcome, Outcome::kDone);
}

TEST_P(EdgeMemory, AnswersThatThereIsNothingAtOtherAddresses) {
  constexpr std::uint64_t kSize = 10'000;
  EdgeBench::Chip& chip = MakeChip({.bytes = kSize});
  using golden::kDeviceBase;
  using golden::kStreamBase;
  using golden::edge::kMailbox, golden::edge::kMailboxData, golden::edge::kRoom,
      golden::edge::kStreamClose;
  const std::vector<std::pair<std::uint64_t, unsigned>> nowhere = {
      {0, 4},
      {kExternalBase - 1, 1},
      {kExternalBase + kSize, 1},
      {kExternalBase + kSize - 200, 201},
      {kExternalBase + (1ULL << 32), 8},
      {golden::kChipBytes - 512, 512},
      {kDeviceBase, 3},
      {kDeviceBase + 2, 4},
      {kDeviceBase, 200},
      {kMailbox, 8},
      {kRoom + 4, 4},
      {kMailboxData - 4, 4},
      {kMailboxData + 4096, 4},
      {kDeviceBase + 0x10'0000, 4},
      {kStreamBase + 0x2000, 100},  // Of this chip.
      {OnChip(2, kStreamBase), 100},
      {OnChip(2, kStreamBase + 0x1000), 4},
      {OnChip(2, kStreamBase + 0x2001), 4},
      {OnChip(2, kStreamBase + 0x3000), 4},
      {OnChip(2, kStreamClose), 4},
      {OnChip(2, kStreamClose + 0x3000), 4},
      {OnChip(2, kStreamBase + 0xa000), 4},
      {OnChip(2, kStreamBase + 0x800'2000), 4}};
  for (const auto& [address, length] : nowhere) {
    EXPECT_EQ(chip.Read(address, length).outcome, Outcome::kNoSuchAddress) << std::hex << address;
    EXPECT_EQ(chip.Write(address, Noise(length)), Outcome::kNoSuchAddress) << std::hex << address;
  }
  EXPECT_EQ(chip.Write(kMailboxData, Noise(100)), Outcome::kNoSuchAddress);
  EXPECT_EQ(chip.Read(OnChip(2, kStreamBase + 0x2000), 4).outcome, Outcome::kNoSuchAddress);
  EXPECT_EQ(chip.rig.memory().bytes_written(), 0);
  EXPECT_EQ(chip.Write(kExternalBase + kSize - 200, Noise(200)), Outcome::kDone);
}

// The checker's golden registers judge each value and each error.
TEST_P(EdgeMemory, RegistersHoldTheirListedBitsAndRefuseTheRest) {
  namespace reg = golden::edge::reg;
  EdgeBench::Chip& chip = MakeChip();
  const sim::NodeConfig config = sim::FindConfig(GetParam());
  unsigned readable = 0;
  unsigned writable = 0;
  for (std::uint64_t offset = reg::kControl; offset < reg::kWindows + 0x100; offset += 4) {
    chip.TrySet(offset, ~0U);
    readable += chip.Read(golden::kDeviceBase + offset, 4).outcome == Outcome::kDone;
    writable += chip.TrySet(offset, 0x5a5a'5a59) == Outcome::kDone;
    chip.Read(golden::kDeviceBase + offset, 4);
  }
  EXPECT_EQ(writable, 3 + config.ttp_peers + 4 * config.ttp_windows);
  EXPECT_EQ(readable, writable + 9);
  for (const std::uint64_t offset : {0x0ffc, 0x1400, 0x1900, 0x2000, 0x3000, 0x9100, 0xfffc}) {
    EXPECT_EQ(chip.TrySet(offset, 1), Outcome::kMemoryError) << offset;
    EXPECT_EQ(chip.Read(golden::kDeviceBase + offset, 4).outcome, Outcome::kMemoryError) << offset;
  }
}

class AxiRules : public testing::Test {
 protected:
  static constexpr lockstep::edge::AxiAddress kBurst = {true, 0x1000, 2, 8, 1};
  static constexpr lockstep::edge::AxiSlaveSignals kReady = {
      .aw_ready = true, .w_ready = true, .ar_ready = true};

  // Steps through the signals in turn, and stays with the last.
  static std::string Verdict(const std::vector<lockstep::edge::AxiMasterSignals>& cycles,
                             const lockstep::edge::AxiSlaveSignals& slave, unsigned repeats = 0) {
    lockstep::edge::AxiRules rules(8);
    try {
      for (const auto& master : cycles) rules.Step(master, slave);
      for (unsigned i = 0; i < repeats; ++i) rules.Step(cycles.back(), slave);
    } catch (const lockstep::Mismatch& mismatch) {
      return mismatch.what();
    }
    return "";
  }
};

TEST_F(AxiRules, EachCanBeBroken) {
  using testing::HasSubstr;
  constexpr lockstep::edge::AxiWriteBeat kBeat = {.valid = true};
  constexpr lockstep::edge::AxiWriteBeat kLast = {.valid = true, .last = true};
  EXPECT_EQ(Verdict({{.w = kBeat}, {.w = kLast}, {.aw = kBurst, .ar = kBurst}}, kReady), "");
  EXPECT_EQ(Verdict({{.aw = kBurst, .w = kBeat}}, {}, 5000), "");
  EXPECT_THAT(Verdict({{.ar = kBurst}, {}}, {}), HasSubstr("AR changed"));
  EXPECT_THAT(Verdict({{.aw = kBurst}, {.aw = {true, 0x1008, 2, 8, 1}}}, {}),
              HasSubstr("AW changed"));
  EXPECT_THAT(Verdict({{.w = kBeat}, {.w = {.valid = true, .data = {1}}}}, {}),
              HasSubstr("W changed"));
  EXPECT_THAT(Verdict({{.ar = {true, 0xff8, 2, 8, 1}}}, kReady), HasSubstr("4 KiB"));
  EXPECT_THAT(Verdict({{.ar = {true, 0x1004, 2, 8, 1}}}, kReady), HasSubstr("aligned"));
  EXPECT_THAT(Verdict({{.ar = {true, 0x1000, 2, 8, 2}}}, kReady), HasSubstr("INCR"));
  EXPECT_THAT(Verdict({{.aw = kBurst, .w = kLast}}, kReady), HasSubstr("WLAST came early"));
  EXPECT_THAT(Verdict({{.aw = kBurst, .w = kBeat}, {.w = kBeat}}, kReady),
              HasSubstr("WLAST is missing"));
  EXPECT_THAT(Verdict({{.aw = kBurst}}, {}, 5000), HasSubstr("WVALID waits"));
  EXPECT_THAT(Verdict({{.w = kBeat}}, {}, 5000), HasSubstr("AWVALID waits"));
}

}  // namespace
}  // namespace d1::test

// Captures of Tesla's Linux module, which are no part of this repository: CAPTURES names their
// folder. The endpoint plays one side. It gets the other side's frames, and its user does what made
// the module send; it must then have sent what the module did, and deliver what that acknowledged.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <optional>
#include <ostream>
#include <set>
#include <string>
#include <vector>

#include "sim/support/files.h"
#include "verif/tests/ttp/scripted_peer.h"

namespace d1::test {
namespace {

// Classic little-endian pcap.
std::vector<ttp::Bytes> ReadCapture(const std::filesystem::path& path) {
  constexpr std::size_t kFileHeader = 24;
  constexpr std::size_t kRecordHeader = 16;
  const std::string file = sim::ReadFile(path);
  const auto word = [&](std::size_t offset) {
    std::uint32_t value = 0;
    file.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
    return value;
  };
  EXPECT_EQ(word(0), 0xa1b2c3d4) << path;
  std::vector<ttp::Bytes> frames;
  for (std::size_t at = kFileHeader; at < file.size(); at += kRecordHeader + word(at + 8)) {
    const std::string frame = file.substr(at + kRecordHeader, word(at + 8));
    frames.emplace_back(frame.begin(), frame.end());
  }
  return frames;
}

// What the other side needs of a frame. The module fills in no other ID as the specification asks.
std::string Gist(const ttp::Frame& frame, bool from_module) {
  using enum ttp::Opcode;
  std::string text(Name(frame.opcode));
  if (frame.opcode == kOpen || frame.opcode == kPayload) text += fmt::format(" {:x}", frame.tx_id);
  if (frame.opcode == kOpenAck || frame.opcode == kAck) text += fmt::format(" {:x}", frame.rx_id);
  if (frame.opcode == kNack) text += fmt::format(" {:x}", frame.rx_id + (from_module ? 1 : 0));
  return frame.channel == 0 ? text : fmt::format("{} on {}", text, frame.channel);
}

class Understudy : public ScriptedPeer {
 public:
  Understudy(const char* config, std::uint32_t node, std::string name)
      : ScriptedPeer({.config = config}), node_(node), name_(std::move(name)) {
    peer = 3 - node;
    rig.Write(ttp::reg::kNode, node);
  }

  // "-" marks what only the module did, and "+" what only the endpoint did.
  std::string Play(const std::vector<ttp::Bytes>& capture) {
    if (name_ == "receiver-full" && node_ == 2) LeaveRoomFor(capture);
    for (std::size_t i = 0; i < capture.size(); ++i) {
      if (Get(capture[i], ttp::field::kSource) == node_) {
        Match(capture[i], i > 0 ? capture[i - 1] : ttp::Bytes(ttp::kHeaderBytes));
      } else {
        if (i + 1 < capture.size()) Foresee(ttp::Decode(capture[i + 1]));
        Hear(capture[i]);
      }
    }
    Gather();
    for (const ttp::Bytes& extra : sent_)
      differences_.push_back("+" + Gist(*ttp::Decode(extra), false));
    CompareDeliveries();
    while (const auto status = ports().status.Pop()) {
      if (status->error) differences_.push_back("+" + Brief(*status));
    }
    return fmt::format("{}", fmt::join(differences_, ", "));
  }

 private:
  // The module's buffer held the first four payloads.
  void LeaveRoomFor(const std::vector<ttp::Bytes>& capture) {
    std::size_t rest = rig.sizes().receive_bytes;
    for (const std::size_t i : {2, 4, 6, 8}) {
      const unsigned width = rig.sizes().data_bytes;
      rest -= width * ttp::Units(capture[i].size() - ttp::kHeaderBytes, width);
    }
    ports().receive_channels = 0;
    const std::uint32_t module = std::exchange(peer, kFiller);
    Open();
    for (std::uint32_t id = kPeerStart + 1; rest > 0; ++id) {
      const std::size_t size = std::min(rest, ttp::kMaxPayloadBytes);
      Give(ttp::Opcode::kPayload, id, 0, Pattern(size));
      rest -= size;
    }
    TakeWire();
    peer = module;
  }

  // What must have happened to the module, for it to give this answer.
  void Foresee(const std::optional<ttp::Frame>& answer) {
    if (!answer || answer->source != node_) return;
    if (answer->opcode == ttp::Opcode::kNackFull) was_full_ = true;
    if (answer->opcode == ttp::Opcode::kAck && was_full_) {
      ports().receive_channels = 0b111;
      Settle();
    }
    if (answer->opcode == ttp::Opcode::kNackNoLink && name_ == "payload-to-unopened-link") {
      Restart();
    }
  }

  void Hear(const ttp::Bytes& bytes) {
    Give({bytes});
    const auto frame = ttp::Decode(bytes);
    if (!frame || frame->channel >= ttp::kChannels) return;
    if (frame->opcode == ttp::Opcode::kOpen) next_[frame->channel] = frame->tx_id + 1;
    if (frame->opcode == ttp::Opcode::kPayload)
      heard_[{frame->channel, frame->tx_id}] = frame->payload;
  }

  void Match(const ttp::Bytes& bytes, const ttp::Bytes& previous) {
    using enum ttp::Opcode;
    const ttp::Frame frame = ttp::Decode(bytes).value();
    channel = frame.channel;
    if (frame.opcode == kAck && frame.rx_id == next_[channel]) {
      acknowledged_.push_back({peer, channel, heard_.at({channel, next_[channel]++})});
    }
    const bool second_close_ack =
        frame.opcode == kCloseAck && Get(previous, ttp::field::kSource) == node_ &&
        Get(previous, ttp::field::kOpcode) == static_cast<unsigned>(kCloseAck);
    if (second_close_ack || Claim(frame, bytes)) return;
    Prompt(frame);
    if (!Claim(frame, bytes)) differences_.push_back("-" + Gist(frame, true));
  }

  void Prompt(const ttp::Frame& frame) {
    using enum ttp::Opcode;
    if (frame.opcode == kOpen && state() == ttp::State::kClosed) {
      rig.Write(ttp::reg::kStartId, frame.tx_id);
      written_.clear();
      Send({});
    } else if (frame.opcode == kPayload && written_.insert({channel, frame.tx_id}).second) {
      Send(frame.payload);
    } else if (frame.opcode == kClose && state() == ttp::State::kOpen) {
      Send({}, /*close=*/true);
    } else if (frame.opcode == kOpen || frame.opcode == kPayload || frame.opcode == kClose) {
      Advance(kTimeout);
    }
  }

  // Strikes the frame off those that the endpoint has sent.
  bool Claim(const ttp::Frame& frame, const ttp::Bytes& bytes) {
    Gather();
    const auto match = std::ranges::find(sent_, Gist(frame, true), [](const ttp::Bytes& own) {
      return Gist(*ttp::Decode(own), false);
    });
    if (match == sent_.end()) return false;
    if (frame.opcode == ttp::Opcode::kPayload || frame.opcode == ttp::Opcode::kAck) {
      EXPECT_EQ(*match, name_ == "nonzero-reserved-bytes" ? Encode(frame) : bytes);
    }
    sent_.erase(match);
    return true;
  }

  void Gather() {
    for (ttp::WireFrame& frame : TakeWire()) sent_.push_back(std::move(frame.bytes));
  }

  void CompareDeliveries() {
    auto expected = acknowledged_.begin();
    for (ttp::Payload& payload : TakePayloads()) {
      if (payload.peer == kFiller) continue;
      payload.first = false;
      if (expected != acknowledged_.end() && payload == *expected) {
        ++expected;
      } else {
        differences_.push_back(fmt::format("+{} B", payload.bytes.size()));
      }
    }
    for (; expected != acknowledged_.end(); ++expected) {
      differences_.push_back(fmt::format("-{} B", expected->bytes.size()));
    }
  }

  static constexpr std::uint32_t kFiller = 9;

  std::uint32_t node_;
  std::string name_;
  bool was_full_ = false;
  std::vector<ttp::Bytes> sent_;
  std::set<std::pair<unsigned, std::uint32_t>> written_;
  std::map<std::pair<unsigned, std::uint32_t>, ttp::Bytes> heard_;
  std::array<std::uint32_t, ttp::kChannels> next_{2, 2, 2};  // That the module expects.
  std::vector<ttp::Payload> acknowledged_;
  std::vector<std::string> differences_;
};

struct Capture {
  std::string name;
  // How the endpoint differs as node 1 (A) and as node 2 (B). In a probe, only B is the module.
  const char* as_a = "";
  const char* as_b = "";
};

void PrintTo(const Capture& capture, std::ostream* out) { *out << capture.name; }

std::vector<Capture> Captures() {
  return {
      // It sends no OPEN on a link that is open.
      {"both-directions", "", "-OPEN 1"},
      {"drop-ack"},
      {"drop-close"},
      {"drop-open"},
      {"drop-open-ack"},
      {"drop-payload"},
      // A spare ACK makes it resend nothing.
      {"duplicate-payload", "-PAYLOAD 3"},
      {"multi-frame-4000"},
      {"nonzero-reserved-bytes"},
      {"open-payload-close"},
      {"payload-sizes"},
      // It reports the lost link, and its user sends the payload again.
      {"payload-to-unopened-link", "+NO_LINK lost"},
      {"receiver-full"},
      {"reopen-after-close"},
      // An ACK names the payload that it answers.
      {"reorder-late-payload", "", "-ACK 4, +ACK 2"},
      {"sequence-wrap"},
      // An old payload is still old across the wrap.
      {"sequence-wrap-drop-ack", "",
       "-NACK 0, -NACK 0, -NACK 0, -NACK 0, +ACK ffffffff, +ACK ffffffff, +ACK ffffffff, "
       "+ACK ffffffff"},
      {"simultaneous-open"},
      {"three-vcs"},
      {"probe-burst"},
      // With nothing in flight, a CLOSE gets CLOSE_ACK whatever its RxID.
      {"probe-close-ids", "", "-CLOSE_NACK"},
      // An empty payload and a foreign source are dropped, and an ID from before the OPEN is
      // unknown.
      {"probe-frame-checks", "", "-NACK 2, -NACK 6, -ACK 6, +NACK_NOLINK, -9 B"},
      {"probe-gap-and-old-id", "", "-ACK 68, +ACK 65"},
      // It believes the ID that an OPEN_ACK announces.
      {"probe-open-ack-id-ignored", "", "-NACK 2, -ACK 2, +ACK 1f4, +NACK_NOLINK, +7 B, -5 B"},
      {"probe-open-nack"},
      {"probe-open-sent"},
      // A repeated OPEN rewinds nothing, so it delivers the next payload and not the first again.
      {"probe-repeated-open", "", "-NACK 2, +ACK 4, +5 B, -4 B"},
      {"probe-sender-reactions"},
      {"probe-timer-cancelled"},
  };
}

class TtpCapture : public testing::TestWithParam<Capture> {};

TEST_P(TtpCapture, EndpointAnswersAndDeliversAsTheModuleDid) {
  const char* folder = std::getenv("CAPTURES");
  if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "CAPTURES names no folder";
  const Capture& capture = GetParam();
  for (std::uint32_t node = capture.name.starts_with("probe") ? 2 : 1; node <= 2; ++node) {
    const auto stem = (std::filesystem::path(folder) / capture.name).string();
    const std::string at_port = stem + (node == 1 ? ".at-a.pcap" : ".at-b.pcap");
    const auto frames = ReadCapture(std::filesystem::exists(at_port) ? at_port : stem + ".pcap");
    ASSERT_FALSE(frames.empty());
    for (const char* config : {"d1", "fpga"}) {
      EXPECT_EQ(Understudy(config, node, capture.name).Play(frames),
                node == 1 ? capture.as_a : capture.as_b)
          << config << " as node " << node;
    }
  }
}
INSTANTIATE_TEST_SUITE_P(, TtpCapture, testing::ValuesIn(Captures()), [](const auto& capture) {
  std::string name = capture.param.name;
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
}  // namespace d1::test

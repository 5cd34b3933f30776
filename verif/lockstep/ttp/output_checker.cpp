#include "verif/lockstep/ttp/output_checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "verif/golden/bits.h"

namespace d1::lockstep::ttp {

using golden::ttp::Beat;
using golden::ttp::ByteSpan;
using golden::ttp::kChannels;

namespace {

std::string FrameText(ByteSpan bytes) {
  const auto frame = golden::ttp::Decode(bytes);
  return frame ? Describe(*frame) : fmt::format("a frame of {} B", bytes.size());
}

std::string PayloadText(const golden::ttp::Payload& payload, std::size_t length) {
  return fmt::format("{} B from {}, first {}", length, LinkName(payload.peer, payload.channel),
                     payload.first);
}

std::string StatusText(const golden::ttp::Status& status) {
  return fmt::format("{} of {}, value {}, error {}, loses_data {}", Name(status.kind),
                     LinkName(status.peer, status.channel), status.value, status.error,
                     status.loses_data);
}

}  // namespace

void OutputChecker::Step(const Record& record) {
  if (record.other_tx.beat) other_beats_.push_back(*record.other_tx.beat);
  allowed_channels_ |= record.receive_channels;
  bool payload_due = !receive_.bytes.empty();
  for (unsigned channel = 0; channel < kChannels; ++channel) {
    payload_due |= (record.receive_channels >> channel & 1) != 0 && !owed_.receive[channel].empty();
  }
  const bool frame_due = inside_other_frame_ ? !other_beats_.empty() : WireIsOwed();
  Watch(mac_tx_, record.mac_tx, frame_due || record.other_tx.valid);
  Watch(other_rx_, record.other_rx, !owed_.other.empty());
  Watch(receive_, record.receive, payload_due);
  Watch(status_, record.status_valid, record.status.has_value(), !owed_.status.empty());

  if (record.mac_tx.beat) CheckMacTx(record);
  if (record.other_rx.beat) CheckOtherRx(record);
  if (record.receive.beat) CheckReceive(record);
  if (record.status) CheckStatus(*record.status);
}

bool OutputChecker::WireIsOwed() const {
  return !owed_.control.empty() || !owed_.replay.empty() || !other_beats_.empty() ||
         inside_other_frame_;
}

void OutputChecker::Watch(Port& port, const PortRecord& pins, bool due) {
  if (port.waiting && pins.valid) {
    const Beat& beat = pins.beat ? *pins.beat : pins.waiting.value();
    CompareBytes(port.name, "a beat that waits", port.waiting->bytes(), beat.bytes());
  }
  port.waiting = pins.waiting;
  Watch(port, pins.valid, pins.beat.has_value(), due);
}

void OutputChecker::Watch(Port& port, bool valid, bool moves, bool due) {
  if (port.held_back && !valid) {
    verdicts_.Fail(port.name, "tvalid", "high until the beat is taken", "low");
  }
  port.offered = valid;
  port.held_back = valid && !moves;
  verdicts_.Await(due && !valid, port.waited, port.name, "what the port is owed");
}

bool OutputChecker::Gather(Port& port, const Beat& beat) {
  const ByteSpan bytes = beat.bytes();
  if (bytes.empty() || beat.keep != golden::LowMask(beat.last ? bytes.size() : width_)) {
    verdicts_.Fail(port.name, "tkeep", "every lane, or on the last beat some from lane 0",
                   fmt::format("{:#x}", beat.keep));
  }
  port.bytes.insert(port.bytes.end(), bytes.begin(), bytes.end());
  return beat.last;
}

void OutputChecker::CheckMacTx(const Record& record) {
  const Beat& beat = *record.mac_tx.beat;
  const bool other = record.mac_tx_source == Source::kOther;
  if (other ? !mac_tx_.bytes.empty() : inside_other_frame_) {
    verdicts_.Fail("mac_tx", "a beat", "the rest of the frame", "part of another");
  }
  if (other) {
    if (other_beats_.empty() || other_beats_.front().last != beat.last) {
      verdicts_.Fail("mac_tx", "a frame of other_tx", "the beats that it gave", "another end");
    }
    CompareBytes("mac_tx", "a beat of other_tx", other_beats_.front().bytes(), beat.bytes());
    other_beats_.pop_front();
    inside_other_frame_ = !beat.last;
    return;
  }
  if (!Gather(mac_tx_, beat) && mac_tx_.bytes.size() <= golden::ttp::kMaxFrameBytes) return;
  auto& frames = record.mac_tx_source == Source::kControl ? owed_.control : owed_.replay;
  if (frames.empty()) verdicts_.Fail("mac_tx", "frame sent", "none", FrameText(mac_tx_.bytes));
  const golden::ttp::Frame& frame = frames.front();
  if (const golden::ttp::Bytes expected = Encode(frame); expected != mac_tx_.bytes) {
    const std::string link = LinkName(frame.destination, frame.channel);
    if (Describe(frame) != FrameText(mac_tx_.bytes)) {
      verdicts_.Fail(link, "frame sent", Describe(frame), FrameText(mac_tx_.bytes));
    }
    CompareBytes(link, Describe(frame), expected, mac_tx_.bytes);
  }
  frames.pop_front();
  mac_tx_.bytes.clear();
}

void OutputChecker::CheckOtherRx(const Record& record) {
  if (owed_.other.empty()) verdicts_.Fail("other_rx", "frame passed on", "none", "a beat");
  const golden::ttp::WireFrame& frame = owed_.other.front();
  if (!Gather(other_rx_, *record.other_rx.beat) && other_rx_.bytes.size() <= frame.bytes.size()) {
    return;
  }
  CompareBytes("other_rx", "frame passed on", frame.bytes, other_rx_.bytes);
  if (frame.bad_fcs != record.other_rx_bad_fcs) {
    verdicts_.Fail("other_rx", "tuser", frame.bad_fcs ? "1" : "0", frame.bad_fcs ? "0" : "1");
  }
  owed_.other.pop_front();
  other_rx_.bytes.clear();
}

void OutputChecker::CheckReceive(const Record& record) {
  const golden::ttp::Payload& actual = record.payload;
  const auto fail = [&](std::string_view expected) {
    verdicts_.Fail(LinkName(actual.peer, actual.channel), "payload delivered", expected,
                   PayloadText(actual, record.payload_length));
  };
  if (actual.channel >= kChannels || owed_.receive[actual.channel].empty()) fail("none");
  if ((allowed_channels_ >> actual.channel & 1) == 0) fail("none until its channel is asked for");
  const golden::ttp::Payload& expected = owed_.receive[actual.channel].front();
  if (expected.peer != actual.peer || expected.first != actual.first ||
      expected.bytes.size() != record.payload_length) {
    fail(PayloadText(expected, expected.bytes.size()));
  }
  if (!Gather(receive_, *record.receive.beat) && receive_.bytes.size() <= expected.bytes.size()) {
    return;
  }
  if (expected.bytes != receive_.bytes) {
    CompareBytes(LinkName(actual.peer, actual.channel), "payload delivered", expected.bytes,
                 receive_.bytes);
  }
  owed_.receive[actual.channel].pop_front();
  receive_.bytes.clear();
  allowed_channels_ &= ~(1U << actual.channel);
  deliveries_[actual.channel] = verdicts_.now();
}

void OutputChecker::CheckStatus(const golden::ttp::Status& status) {
  if (owed_.status.empty() || owed_.status.front() != status) {
    verdicts_.Fail(LinkName(status.peer, status.channel), "status",
                   owed_.status.empty() ? "none" : StatusText(owed_.status.front()),
                   StatusText(status));
  }
  owed_.status.pop_front();
}

void OutputChecker::CompareBytes(std::string_view where, std::string_view what, ByteSpan expected,
                                 ByteSpan actual) const {
  const auto [left, right] = std::ranges::mismatch(expected, actual);
  if (left == expected.end() && right == actual.end()) return;
  verdicts_.Fail(where, fmt::format("{}, byte {}", what, left - expected.begin()),
                 left == expected.end() ? "the end" : fmt::format("{:#04x}", *left),
                 right == actual.end() ? "the end" : fmt::format("{:#04x}", *right));
}

}  // namespace d1::lockstep::ttp

// What crosses the endpoint's stream ports. ttp_port_pkg has the side-band fields.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "verif/golden/ttp/frame.h"

namespace d1::golden::ttp {

inline constexpr unsigned kMaxBeatBytes = 64;

struct Beat {
  std::array<std::uint8_t, kMaxBeatBytes> data{};
  std::uint64_t keep = 0;
  bool last = false;

  // Kept bytes start at lane 0 and have no gaps.
  [[nodiscard]] ByteSpan bytes() const { return ByteSpan(data).first(std::countr_one(keep)); }
};

// Any Ethernet frame, without its FCS.
struct WireFrame {
  Bytes bytes{};
  bool bad_fcs = false;

  bool operator==(const WireFrame&) const = default;
};

// A packet of the send port.
struct Message {
  std::uint32_t peer = 0;
  unsigned channel = 0;
  Bytes bytes{};
  bool close = false;
  bool no_wait = false;
};

// A packet of the receive port.
struct Payload {
  std::uint32_t peer = 0;
  unsigned channel = 0;
  Bytes bytes{};
  bool first = false;

  bool operator==(const Payload&) const = default;
};

enum class StatusKind : std::uint8_t {
  kAcknowledged,
  kOpened,
  kClosed,
  kPeerClosed,
  kExpired,
  kRefused,
  kRestarted,  // This kind and those below it are errors.
  kTimedOut,
  kNoLink,
  kDropped,
  kOverflow,
};

constexpr std::string_view Name(StatusKind kind) {
  constexpr std::array<std::string_view, 11> kNames{
      "ACKNOWLEDGED", "OPENED",    "CLOSED",  "PEER_CLOSED", "EXPIRED", "REFUSED",
      "RESTARTED",    "TIMED_OUT", "NO_LINK", "DROPPED",     "OVERFLOW"};
  return kind <= StatusKind::kOverflow ? kNames[static_cast<unsigned>(kind)] : "an unknown kind";
}

struct Status {
  std::uint32_t peer = 0;
  unsigned channel = 0;
  StatusKind kind{};
  std::uint32_t value = 0;
  bool error = false;
  bool loses_data = false;

  // From the bits of status_t.
  static constexpr Status Unpack(std::uint64_t bits) {
    return {.peer = static_cast<std::uint32_t>(bits & kMaxNode),
            .channel = static_cast<unsigned>(bits >> 24 & 3),
            .kind = static_cast<StatusKind>(bits >> 28 & 15),
            .value = static_cast<std::uint32_t>(bits >> 32),
            .error = (bits >> 27 & 1) != 0,
            .loses_data = (bits >> 26 & 1) != 0};
  }

  bool operator==(const Status&) const = default;
};

// The parameters of ttp_engine.
struct Sizes {
  unsigned data_bytes = 0;
  unsigned links = 0;
  unsigned replay_bytes = 0;
  unsigned receive_bytes = 0;
};

}  // namespace d1::golden::ttp

// An entry of the link table. docs/ttpoe.md explains the fields.
#pragma once

#include <cstdint>
#include <deque>
#include <string_view>

#include "verif/golden/ttp/frame.h"

namespace d1::golden::ttp {

enum class State : std::uint8_t {
  kClosed,
  kOpenSent,
  kOpenReceived,
  kOpen,
  kCloseSent,
  kCloseReceived,
};
inline constexpr unsigned kStates = 6;

std::string_view Name(State state);

inline constexpr unsigned kPageBytes = 256;

constexpr std::size_t Units(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit;
}

struct Link {
  bool used = false;
  std::uint32_t peer = 0;
  unsigned channel = 0;
  State state = State::kClosed;

  std::uint32_t oldest = 0;
  std::deque<Bytes> held{};
  unsigned pages = 0;
  unsigned flown = 0;
  unsigned sent = 0;
  unsigned excused = 0;
  std::uint32_t acknowledged_bytes = 0;  // Since its last status.
  bool full = false;

  std::uint32_t peer_start = 0;
  std::uint32_t expected = 0;
  unsigned accepted = 0;
  unsigned awaited = 0;
  std::uint64_t last_ticket = 0;  // Payloads of its channel, up to its own latest.

  std::uint32_t stamp = 0;
  unsigned retries = 0;
  std::uint32_t progress = 0;

  bool known = false;
  bool live = false;
  bool tesla = false;
  bool waiting = false;
  bool paused = false;
  bool wants_close = false;
  bool expiring = false;
  bool postponed = false;
  bool lingers = false;

  [[nodiscard]] bool Ended() const { return state == State::kClosed && !waiting; }
  [[nodiscard]] bool Vacant() const { return Ended() && !lingers; }
  [[nodiscard]] bool Idle() const { return state == State::kOpen && held.empty() && !wants_close; }
  [[nodiscard]] bool AtRest() const { return Ended() || Idle(); }
  // Whether a turn would send something.
  [[nodiscard]] bool WantsTurn() const;
};

}  // namespace d1::golden::ttp

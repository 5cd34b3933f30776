// The engine's registers and counters, as docs/ttpoe.md lists them.
#pragma once

#include <cstdint>

#include "verif/golden/ttp/frame.h"

namespace d1::golden::ttp {

namespace reg {
inline constexpr std::uint16_t kControl = 0x000;
inline constexpr std::uint16_t kNode = 0x004;
inline constexpr std::uint16_t kStartId = 0x008;
inline constexpr std::uint16_t kPayloadBytes = 0x00c;
inline constexpr std::uint16_t kWindow = 0x010;
inline constexpr std::uint16_t kTimeout = 0x014;
inline constexpr std::uint16_t kRetryLimit = 0x018;
inline constexpr std::uint16_t kPause = 0x01c;
inline constexpr std::uint16_t kIdle = 0x020;
inline constexpr std::uint16_t kQuarantine = 0x024;
inline constexpr std::uint16_t kTime = 0x028;
inline constexpr std::uint16_t kSizes = 0x02c;
inline constexpr std::uint16_t kStall = 0x030;
inline constexpr std::uint16_t kCounters = 0x100;
}  // namespace reg

enum class Counter : std::uint8_t {
  kReceived = 0,  // One for each opcode.
  kBadFcs = 11,
  kRunts,
  kOtherReceived,
  kOtherDropped,
  kGiants,
  kMisaddressed,
  kBadSource,
  kBadOpcode,
  kBadChannel,
  kBadLength,
  kSent,  // One for each opcode.
  kRepliesDropped = 32,
  kDelivered,
  kDuplicates,
  kResent,
  kTimeouts,
  kIgnored,
  kLateOpens,
  kRestarts,
  kLinksLost,
  kIdleCloses,
  kEvictions,
  kPiecesDropped,
  kOtherSent,
};
inline constexpr unsigned kCounterCount = static_cast<unsigned>(Counter::kOtherSent) + 1;

constexpr Counter Received(Opcode opcode) { return static_cast<Counter>(opcode); }

constexpr Counter Sent(Opcode opcode) {
  return static_cast<Counter>(static_cast<unsigned>(Counter::kSent) +
                              static_cast<unsigned>(opcode));
}

constexpr std::uint16_t Address(Counter counter) {
  return reg::kCounters + (4 * static_cast<unsigned>(counter));
}

}  // namespace d1::golden::ttp

// Which part of the edge serves a request, by "The edge" in docs/mesh.md.
#pragma once

#include <cstdint>

#include "verif/golden/mesh/address.h"

namespace d1::golden::edge {

inline constexpr std::uint64_t kMailbox = kDeviceBase + 0x1'0000;
inline constexpr std::uint64_t kMailboxPeer = kMailbox + 4;
inline constexpr std::uint64_t kEvents = kMailbox + 8;
inline constexpr std::uint64_t kEvent = kMailbox + 12;
inline constexpr std::uint64_t kMailboxData = kDeviceBase + 0x2'0000;

inline constexpr std::uint64_t kStreamStride = 4096;  // From one channel's port to the next.
inline constexpr std::uint64_t kStreamClose = kStreamBase + 0x4000;

enum class Service : std::uint8_t {
  kNothing,  // Outcome 1.
  kMemory,
  kRegister,  // Of the endpoint.
  kMailbox,   // Its registers, its payload, and the events.
  kStream,
  kClose,
  kRemote,
  kUnreachable,  // Outcome 4.
};

// `carries` is the bit of that name in remote access's CONTROL.
Service ServiceOf(const Header& request, std::uint64_t external_bytes, bool carries);

// Of a request for kStream or kClose.
constexpr unsigned StreamChannelOf(std::uint64_t address) { return address / kStreamStride % 4; }

// Whether the channel is for plain streams.
constexpr bool IsPlain(unsigned channel, bool carries) { return channel >= 2 || !carries; }

}  // namespace d1::golden::edge

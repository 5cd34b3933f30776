// Which part of the edge serves a request, by "The edge" in docs/mesh.md.
#pragma once

#include <cstdint>

#include "verif/golden/mesh/address.h"

namespace d1::golden::edge {

inline constexpr std::uint64_t kMailbox = kDeviceBase + 0x1'0000;
inline constexpr std::uint64_t kMailboxPeer = kMailbox + 4;
inline constexpr std::uint64_t kEvents = kMailbox + 8;
inline constexpr std::uint64_t kEvent = kMailbox + 12;
inline constexpr std::uint64_t kRoom = kMailbox + 16;
inline constexpr std::uint64_t kMailboxData = kDeviceBase + 0x2'0000;

inline constexpr std::uint64_t kStreamStride = 4096;  // From one channel's port to the next.
inline constexpr std::uint64_t kStreamClose = kStreamBase + 0x4000;

enum class Service : std::uint8_t {
  kNothing,  // Outcome 1.
  kMemory,
  kRegister,  // Of the endpoint.
  kMailbox,   // Its registers, its payload, the events and the room.
  kStream,    // Bytes, or a close.

  kRemote,
  kRemoteOff,  // Outcome 4, counted as failed.
  kStreamOff,  // Outcome 4.
};

// The bits of the engine's CONTROL, and `carry` of remote access's.
struct Switches {
  bool enabled = false;
  bool carries = false;
};

Service ServiceOf(const Header& request, std::uint64_t external_bytes, Switches switches);

// Of a request for kStream.
constexpr unsigned StreamChannelOf(std::uint64_t address) { return address / kStreamStride % 4; }

// Whether the channel is for plain streams.
constexpr bool IsPlain(unsigned channel, bool carries) { return channel >= 2 || !carries; }

// The same, as a bit for each channel.
constexpr unsigned PlainChannels(bool carries) { return carries ? 0b100 : 0b111; }

}  // namespace d1::golden::edge

// TTPoE frames as bytes and as fields. docs/ttpoe.md has the layout. No frame here has an FCS.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace d1::golden::ttp {

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

inline constexpr std::uint16_t kEtherType = 0x9ac6;
inline constexpr std::uint32_t kOui = 0x98ed5c;  // The high half of every node's MAC address.
inline constexpr std::uint32_t kMaxNode = 0xffffff;
inline constexpr std::size_t kHeaderBytes = 60;
inline constexpr std::size_t kMinFrameBytes = 64;
inline constexpr std::size_t kMaxPayloadBytes = 4096;
inline constexpr std::size_t kMaxFrameBytes = kHeaderBytes + kMaxPayloadBytes;
inline constexpr unsigned kChannels = 3;

struct Field {
  std::size_t offset;
  std::size_t bytes;  // Big-endian.
};

namespace field {
inline constexpr Field kDestinationOui{0, 3};
inline constexpr Field kDestination{3, 3};
inline constexpr Field kSourceOui{6, 3};
inline constexpr Field kSource{9, 3};
inline constexpr Field kType{12, 2};
inline constexpr Field kVersion{14, 1};
inline constexpr Field kTotalLength{16, 2};  // Counted from offset 14.
inline constexpr Field kSourceNode{34, 3};
inline constexpr Field kDestinationNode{37, 3};
inline constexpr Field kLength{40, 2};  // Counted from offset 34.
inline constexpr Field kOpcode{42, 1};
inline constexpr Field kChannel{43, 1};
inline constexpr Field kTxId{52, 4};
inline constexpr Field kRxId{56, 4};
}  // namespace field

// What `field::kLength` holds in a frame with no payload.
inline constexpr std::size_t kEmptyLength = kHeaderBytes - field::kSourceNode.offset;

// The frame must be long enough to have the field.
std::uint32_t Get(ByteSpan frame, Field field);
void Put(Bytes& frame, Field field, std::uint32_t value);

enum class Opcode : std::uint8_t {
  kOpen,
  kOpenAck,
  kOpenNack,
  kClose,
  kCloseAck,
  kCloseNack,
  kPayload,
  kAck,
  kNack,
  kNackFull,
  kNackNoLink,
};
inline constexpr unsigned kOpcodes = 11;
inline constexpr unsigned kOpcodeMask = 0x3f;  // Tesla's module leaves the other bits unset.

// As the specification spells it, less "TTP_".
std::string_view Name(Opcode opcode);

struct Frame {
  std::uint32_t destination = 0;  // Node numbers.
  std::uint32_t source = 0;
  Opcode opcode = Opcode::kOpen;
  unsigned channel = 0;
  std::uint32_t tx_id = 0;
  std::uint32_t rx_id = 0;
  Bytes payload{};

  bool operator==(const Frame&) const = default;
};

// Pads to kMinFrameBytes.
Bytes Encode(const Frame& frame);

// Whether the EtherType is TTPoE's.
bool IsTtp(ByteSpan frame);

// Nothing unless it is TTPoE, with a whole header, a known opcode and the payload that it claims.
std::optional<Frame> Decode(ByteSpan frame);

// One line, such as "1 > 2 PAYLOAD channel 0, TxID 0x2, RxID 0x0, 12 B".
std::string Describe(const Frame& frame);

}  // namespace d1::golden::ttp

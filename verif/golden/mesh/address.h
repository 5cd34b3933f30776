// The map of global addresses in docs/mesh.md.
#pragma once

#include <cstdint>

#include "verif/golden/config.h"
#include "verif/golden/mesh/flit.h"

namespace d1::golden {

inline constexpr unsigned kOffsetBits = 40;  // The chip's number lies above them.
inline constexpr std::uint64_t kChipBytes = 1ULL << kOffsetBits;
inline constexpr std::uint64_t kRegionBytes = 1ULL << 28;  // Of devices, streams and each node.

inline constexpr std::uint64_t kDeviceBase = 0x1000'0000;
inline constexpr std::uint64_t kStreamBase = 0x2000'0000;
inline constexpr std::uint64_t kExternalBase = 0x9000'0000;
inline constexpr std::uint64_t kNodeBase = 0x80'0000'0000;

// Within a node.
inline constexpr std::uint64_t kSemaphoreBase = 0x100'0000;
inline constexpr std::uint64_t kSemaphoreStride = 64;

constexpr std::uint32_t ChipOf(std::uint64_t address) { return address >> kOffsetBits; }
constexpr std::uint64_t OffsetOf(std::uint64_t address) { return address % kChipBytes; }

// The address of a node's first byte of SRAM.
constexpr std::uint64_t NodeAddress(Stop stop) {
  return kNodeBase + (kMaxMeshSide * stop.y + stop.x) * kRegionBytes;
}

// `node` is kSramBase or a NodeAddress.
constexpr std::uint64_t SemaphoreAddress(std::uint64_t node, unsigned semaphore) {
  return node + kSemaphoreBase + kSemaphoreStride * semaphore;
}

// Whether an access within a node is exactly one of its semaphores, and if so which.
constexpr bool IsSemaphore(std::uint64_t address, std::uint64_t length) {
  return address % kRegionBytes - kSemaphoreBase < kSemaphores * kSemaphoreStride &&
         address % kSemaphoreStride == 0 && length == 4;
}
constexpr unsigned SemaphoreOf(std::uint64_t address) {
  return address / kSemaphoreStride % kSemaphores;
}

enum class Region : std::uint8_t {
  kNothing,
  kDevices,
  kStreams,
  kOwnNode,
  kExternal,
  kNode,
  kOtherChip,
};

constexpr Region RegionOf(std::uint64_t address) {
  if (ChipOf(address) != 0) return Region::kOtherChip;
  if (address >= kNodeBase) {
    const bool is_node = (address - kNodeBase) / kRegionBytes < kMaxMeshSide * kMaxMeshSide;
    return is_node ? Region::kNode : Region::kNothing;
  }
  if (address >= kExternalBase) return Region::kExternal;
  switch (address - address % kRegionBytes) {
    case kDeviceBase:
      return Region::kDevices;
    case kStreamBase:
      return Region::kStreams;
    case kSramBase:
      return Region::kOwnNode;
    default:
      return Region::kNothing;
  }
}

// Who answers for an address, as seen from `here`. The edge answers for all that is no node.
constexpr Stop StopOf(std::uint64_t address, Stop here) {
  const Region region = RegionOf(address);
  if (region != Region::kNode) return region == Region::kOwnNode ? here : kEdgeStop;
  const std::uint64_t number = (address - kNodeBase) / kRegionBytes;
  return {static_cast<std::uint8_t>(number % kMaxMeshSide),
          static_cast<std::uint8_t>(number / kMaxMeshSide)};
}

// Whether all of these bytes are in an external memory of that size.
constexpr bool IsExternal(std::uint64_t address, std::uint64_t length,
                          std::uint64_t external_bytes) {
  return RegionOf(address) == Region::kExternal && length <= kNodeBase - address &&
         address - kExternalBase + length <= external_bytes;
}

}  // namespace d1::golden

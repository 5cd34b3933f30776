// The rules of docs/mesh.md for what a packet holds.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "verif/golden/mesh/address.h"
#include "verif/golden/mesh/flit.h"

namespace d1::golden {

inline constexpr unsigned kPacketBytes = 512;

// The longest legal access from this address.
constexpr unsigned LongestAccess(std::uint64_t address) {
  return std::min(kPacketBytes - address % 64, 4096 - address % 4096);
}

constexpr bool IsLegalAccess(std::uint64_t address, std::uint64_t length) {
  return length >= 1 && length <= LongestAccess(address);
}

// Of a write, or of the response to a read.
constexpr unsigned FlitsOf(std::uint64_t address, unsigned length, unsigned flit_bytes) {
  return (address % flit_bytes + length + flit_bytes - 1) / flit_bytes;
}

// How many of `length` bytes from `address` lie in their first flit.
constexpr unsigned BytesInFlit(std::uint64_t address, unsigned length, unsigned flit_bytes) {
  return std::min<unsigned>(length, flit_bytes - address % flit_bytes);
}

constexpr FlitClass RequestClassOf(std::uint64_t address) {
  return ChipOf(address) != 0 ? FlitClass::kOutbound : FlitClass::kRequest;
}

// The header of a request's first flit.
constexpr Header RequestHeader(Stop source, bool writes, std::uint8_t tag, std::uint64_t address,
                               std::uint16_t length, unsigned flit_bytes) {
  return {.destination = StopOf(address, source),
          .source = source,
          .last = !writes || FlitsOf(address, length, flit_bytes) == 1,
          .writes = writes,
          .tag = tag,
          .address = address,
          .length = length};
}

// The header of a write's next flit.
constexpr Header FollowingHeader(Header header, unsigned flit_bytes) {
  const unsigned step = BytesInFlit(header.address, header.length, flit_bytes);
  header.address += step;
  header.length -= step;
  header.last = header.length <= flit_bytes;
  return header;
}

constexpr Header ResponseHeader(const Header& request, Stop source, Outcome outcome, bool last) {
  return {.destination = request.source,
          .source = source,
          .last = last,
          .writes = request.writes,
          .tag = request.tag,
          .outcome = outcome};
}

// What the node of this configuration answers to a request.
Outcome OutcomeAtNode(const Header& request, const Config& config);

// For messages.
std::string StopName(Stop stop);
std::string HeaderText(const Header& header);

}  // namespace d1::golden

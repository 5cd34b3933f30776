// Moves links, routes and places between their structs and Verilated ports of noc_pkg's types.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#include "verif/golden/bits.h"
#include "verif/golden/mesh/flit.h"

namespace d1::sim {

static_assert(std::endian::native == std::endian::little, "flits are copied as bytes");

// A link_t is its data, and above that two 64-bit halves: the length and most of the address, and
// the rest.
inline constexpr unsigned kLinkHeaderBytes = 16;

// The words of a wide port.
template <typename Port>
auto WordsOf(Port& port) {
  return std::span(port.data(), sizeof port / sizeof(std::uint32_t));
}

constexpr std::uint64_t PackStop(golden::Stop stop) {
  return (stop.is_edge ? 1U : 0U) << 10 | stop.y << 5 | stop.x;
}

constexpr golden::Stop UnpackStop(std::uint64_t bits) {
  return {.x = static_cast<std::uint8_t>(golden::Bits(bits, 4, 0)),
          .y = static_cast<std::uint8_t>(golden::Bits(bits, 9, 5)),
          .is_edge = golden::Bits(bits, 10, 10) != 0};
}

constexpr std::uint16_t PackRoute(const golden::Route& route) {
  return (route.valid ? 1U : 0U) << 14 | static_cast<unsigned>(route.side) << 11 |
         PackStop(route.destination);
}

constexpr golden::Route UnpackRoute(std::uint16_t bits) {
  return {.valid = golden::Bits(bits, 14, 14) != 0,
          .side = golden::SideOf(golden::Bits(bits, 13, 11)),
          .destination = UnpackStop(bits)};
}

constexpr std::uint64_t PackPlace(const golden::Place& place) {
  return place.external_bytes << 22 | place.height << 16 | place.width << 10 |
         PackStop(place.stop());
}

// The data of a link that is not valid stays as it was.
inline void PackLink(const golden::Link& link, std::span<std::uint32_t> words) {
  const std::size_t data_bytes = words.size_bytes() - kLinkHeaderBytes;
  std::uint64_t halves[2] = {0, std::uint64_t{link.credits} << 48};
  if (link.valid) {
    const golden::Header& header = link.flit.header;
    halves[0] = header.address << 10 | header.length;
    halves[1] |= 1ULL << 47 | static_cast<std::uint64_t>(link.flit_class) << 45 |
                 PackStop(header.destination) << 34 | PackStop(header.source) << 23 |
                 std::uint64_t{header.last} << 22 | std::uint64_t{header.writes} << 21 |
                 std::uint64_t{header.tag} << 13 |
                 static_cast<std::uint64_t>(header.outcome) << 10 | header.address >> 54;
    std::memcpy(words.data(), link.flit.data.data(), data_bytes);
  }
  std::memcpy(&words[data_bytes / 4], halves, sizeof halves);
}

// Leaves alone the flit of a link that is not valid, and the bytes that the port does not have.
inline void UnpackLink(std::span<const std::uint32_t> words, golden::Link* link) {
  using golden::Bits;
  const std::size_t data_bytes = words.size_bytes() - kLinkHeaderBytes;
  std::uint64_t halves[2];
  std::memcpy(halves, &words[data_bytes / 4], sizeof halves);
  const auto [low, high] = halves;
  link->credits = Bits(high, 50, 48);
  link->valid = Bits(high, 47, 47) != 0;
  if (!link->valid) return;
  link->flit_class = static_cast<golden::FlitClass>(Bits(high, 46, 45));
  link->flit.header = {.destination = UnpackStop(high >> 34),
                       .source = UnpackStop(high >> 23),
                       .last = Bits(high, 22, 22) != 0,
                       .writes = Bits(high, 21, 21) != 0,
                       .tag = static_cast<std::uint8_t>(high >> 13),
                       .outcome = static_cast<golden::Outcome>(Bits(high, 12, 10)),
                       .address = high << 54 | low >> 10,
                       .length = static_cast<std::uint16_t>(Bits(low, 9, 0))};
  std::memcpy(link->flit.data.data(), words.data(), data_bytes);
}

}  // namespace d1::sim

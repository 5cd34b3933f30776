// The packets and links of docs/mesh.md, as plain structs with room for any configuration.
#pragma once

#include <array>
#include <cstdint>

namespace d1::golden {

inline constexpr unsigned kMaxFlitBytes = 64;
inline constexpr unsigned kMaxMeshSide = 32;

// Where a packet can go: the node at (x, y), or the edge, whose x and y are 0.
struct Stop {
  std::uint8_t x = 0;
  std::uint8_t y = 0;
  bool is_edge = false;
  bool operator==(const Stop&) const = default;
};

inline constexpr Stop kEdgeStop = {.is_edge = true};

// What a node is told of its chip.
struct Place {
  std::uint8_t x = 0;
  std::uint8_t y = 0;
  std::uint8_t width = 1;
  std::uint8_t height = 1;
  std::uint64_t external_bytes = 0;

  [[nodiscard]] constexpr Stop stop() const { return {x, y}; }
  [[nodiscard]] constexpr bool HasNode(Stop stop) const {
    return !stop.is_edge && stop.x < width && stop.y < height;
  }
};

enum class Side : std::uint8_t { kLocal, kNorth, kEast, kSouth, kWest };
inline constexpr unsigned kSides = 5;

// Any number above 4 stands for kLocal.
constexpr Side SideOf(unsigned number) {
  return number < kSides ? static_cast<Side>(number) : Side::kLocal;
}

// Sets one entry of a router's table.
struct Route {
  bool valid = false;
  Side side = Side::kLocal;
  Stop destination = {};
  bool operator==(const Route&) const = default;
};

enum class FlitClass : std::uint8_t { kOutbound, kRequest, kResponse };
inline constexpr unsigned kFlitClasses = 3;

enum class Outcome : std::uint8_t { kDone, kNoSuchAddress, kMemoryError, kRefused, kUnreachable };

struct Header {
  Stop destination = {};
  Stop source = {};
  bool last = false;    // Of its packet.
  bool writes = false;  // A write, or the response to one.
  std::uint8_t tag = 0;
  Outcome outcome = Outcome::kDone;
  std::uint64_t address = 0;  // Global, of the flit's first byte. 0 in a response.
  std::uint16_t length = 0;   // Bytes from there to the packet's end. 0 in a response.
  bool operator==(const Header&) const = default;
};

// Data lies in the lanes that its address gives it. The other lanes mean nothing.
struct Flit {
  Header header = {};
  std::array<std::uint8_t, kMaxFlitBytes> data{};
  bool operator==(const Flit&) const = default;
};

// One direction of a link, for one cycle.
struct Link {
  std::uint8_t credits = 0;  // A bit for each FlitClass: room for a flit of the other direction.
  bool valid = false;        // The rest means something only while this is set.
  FlitClass flit_class = FlitClass::kOutbound;
  Flit flit = {};
};

}  // namespace d1::golden

#include "verif/lockstep/edge/packet.h"

#include <fmt/core.h>

#include <algorithm>

#include "verif/golden/mesh/packet.h"
#include "verif/lockstep/mismatch.h"

namespace d1::lockstep::edge {

ByteSpan Packet::Data(const golden::Header& request) const {
  const std::size_t first = request.address % flit_bytes;
  if (first + request.length > lanes.size()) return {};
  return ByteSpan(lanes).subspan(first, request.length);
}

bool Packet::Names(const golden::Header& request) const {
  return header.destination == request.source && header.tag == request.tag &&
         header.writes == request.writes;
}

bool Packet::Answers(const golden::Header& request, Outcome outcome, ByteSpan data) const {
  if (!Names(request) || header.outcome != outcome) return false;
  const unsigned flits = lanes.size() / flit_bytes;
  if (request.writes) return flits == 1;
  const unsigned whole = golden::FlitsOf(request.address, request.length, flit_bytes);
  if (outcome != Outcome::kDone) return flits <= whole;
  return flits == whole && std::ranges::equal(data, Data(request).first(data.size()));
}

void Fail(std::string_view what, std::string_view expected, std::string_view actual) {
  throw Mismatch(fmt::format("{}: expected {}, actual {}", what, expected, actual));
}

void CompareBytes(std::string_view what, ByteSpan expected, ByteSpan actual) {
  const auto [wanted, found] = std::ranges::mismatch(expected, actual);
  if (wanted != expected.end() && found != actual.end()) {
    Fail(fmt::format("{}, byte {}", what, wanted - expected.begin()), fmt::format("{:#x}", *wanted),
         fmt::format("{:#x}", *found));
  }
  if (expected.size() != actual.size()) {
    Fail(what, fmt::format("{} B", expected.size()), fmt::format("{} B", actual.size()));
  }
}

}  // namespace d1::lockstep::edge

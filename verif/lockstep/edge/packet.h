// Whole packets of the edge's link, and what the parts of its checker share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "verif/golden/mesh/flit.h"
#include "verif/golden/ttp/frame.h"

namespace d1::lockstep::edge {

using golden::Outcome;
using golden::ttp::Bytes;
using golden::ttp::ByteSpan;

struct Time {
  std::uint64_t cycle = 0;
  std::uint64_t ticks = 0;
};

struct Packet {
  golden::Header header;  // Of the first flit, but with the first outcome of any that is not 0.
  Time start;
  unsigned flit_bytes = 0;
  Bytes lanes;  // Of all flits, in a row.

  // Of a write, or of the response to a read, given the request. Empty if flits are missing.
  [[nodiscard]] ByteSpan Data(const golden::Header& request) const;
  [[nodiscard]] ByteSpan Data() const { return Data(header); }

  // Whether it is a response that names this request.
  [[nodiscard]] bool Names(const golden::Header& request) const;
  // Whether it is the right response. A read's data must begin with `data`.
  [[nodiscard]] bool Answers(const golden::Header& request, Outcome outcome, ByteSpan data) const;
};

// Throws Mismatch.
[[noreturn]] void Fail(std::string_view what, std::string_view expected, std::string_view actual);
// Fails with the first byte that differs, or the sizes.
void CompareBytes(std::string_view what, ByteSpan expected, ByteSpan actual);

}  // namespace d1::lockstep::edge

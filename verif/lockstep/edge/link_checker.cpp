#include "verif/lockstep/edge/link_checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "verif/golden/mesh/packet.h"

namespace d1::lockstep::edge {

using golden::FlitClass;
using golden::Header;

std::optional<Packet> LinkChecker::TakeIn(const golden::Link& in, Time now) {
  for (unsigned i = 0; i < golden::kFlitClasses; ++i) out_[i].uncredited -= in.credits >> i & 1;
  if (!in.valid) return std::nullopt;
  return Gather(in.flit, now, &in_.at(static_cast<unsigned>(in.flit_class)));
}

std::optional<Packet> LinkChecker::TakeOut(const golden::Link& out, Time now) {
  for (unsigned i = 0; i < golden::kFlitClasses; ++i) {
    if ((out.credits >> i & 1) != 0 && in_[i].uncredited-- == 0) {
      Fail(fmt::format("credits of class {}", i), "one for each flit", "one more");
    }
  }
  if (!out.valid) return std::nullopt;
  const auto number = static_cast<unsigned>(out.flit_class);
  if (out.flit_class != FlitClass::kRequest && out.flit_class != FlitClass::kResponse) {
    Fail("a flit's class", "a request or a response", std::to_string(number));
  }
  if (out_[number].uncredited == sizes_.buffers) {
    Fail(fmt::format("class {} with no credit", number), "no flit", HeaderText(out.flit.header));
  }
  if (const Header expected = ExpectedHeader(out); out.flit.header != expected) {
    Fail("a flit's header", HeaderText(expected), HeaderText(out.flit.header));
  }
  return Gather(out.flit, now, &out_[number]);
}

// What follows from the packet's first flit. The other parts of the checker judge that one.
Header LinkChecker::ExpectedHeader(const golden::Link& out) const {
  const Direction& direction = out_[static_cast<unsigned>(out.flit_class)];
  const Header& header = out.flit.header;
  if (out.flit_class == FlitClass::kRequest) {
    return direction.partial
               ? golden::FollowingHeader(direction.previous, sizes_.flit_bytes)
               : golden::RequestHeader(golden::kEdgeStop, header.writes, header.tag, header.address,
                                       header.length, sizes_.flit_bytes);
  }
  const Header& first = direction.partial ? direction.partial->header : header;
  const Header request = {.source = first.destination, .writes = first.writes, .tag = first.tag};
  return golden::ResponseHeader(request, golden::kEdgeStop, header.outcome, header.last);
}

std::optional<Packet> LinkChecker::Gather(const golden::Flit& flit, Time now,
                                          Direction* direction) const {
  ++direction->uncredited;
  direction->previous = flit.header;
  std::optional<Packet>& packet = direction->partial;
  if (!packet) packet = {flit.header, now, sizes_.flit_bytes, {}};
  if (packet->header.outcome == Outcome::kDone) packet->header.outcome = flit.header.outcome;
  packet->lanes.insert(packet->lanes.end(), flit.data.begin(),
                       flit.data.begin() + sizes_.flit_bytes);
  return flit.header.last ? std::exchange(packet, std::nullopt) : std::nullopt;
}

bool LinkChecker::IsArriving(const Packet& response) const {
  return std::ranges::any_of(
      in_, [&](const Direction& in) { return in.partial && response.Names(in.partial->header); });
}

bool LinkChecker::holds_edge() const {
  return std::ranges::any_of(in_, [](const Direction& in) { return in.partial.has_value(); }) ||
         std::ranges::any_of(out_, [](const Direction& out) { return out.uncredited != 0; });
}

bool LinkChecker::owes_credits() const {
  return std::ranges::any_of(in_, [](const Direction& in) { return in.uncredited != 0; });
}

}  // namespace d1::lockstep::edge

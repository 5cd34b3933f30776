// Gathers the flits of the edge's link into packets, and checks the edge's credits and headers.
#pragma once

#include <array>
#include <optional>

#include "verif/lockstep/edge/packet.h"
#include "verif/lockstep/edge/record.h"

namespace d1::lockstep::edge {

class LinkChecker {
 public:
  explicit LinkChecker(const Sizes& sizes) : sizes_(sizes) {}

  // Each gives the packet that ends in this cycle. Call both in every cycle, in this order.
  std::optional<Packet> TakeIn(const golden::Link& in, Time now);
  std::optional<Packet> TakeOut(const golden::Link& out, Time now);

  // Whether a response names a request whose last flit has not come.
  [[nodiscard]] bool IsArriving(const Packet& response) const;
  // Whether the mesh keeps the edge waiting: for a credit, or for the rest of a packet.
  [[nodiscard]] bool holds_edge() const;
  // Whether the edge has yet to return a credit.
  [[nodiscard]] bool owes_credits() const;

 private:
  struct Direction {
    unsigned uncredited = 0;  // Flits whose credits have not come back.
    std::optional<Packet> partial;
    golden::Header previous;
  };

  std::optional<Packet> Gather(const golden::Flit& flit, Time now, Direction* direction) const;
  [[nodiscard]] golden::Header ExpectedHeader(const golden::Link& out) const;

  Sizes sizes_;
  std::array<Direction, golden::kFlitClasses> in_{};
  std::array<Direction, golden::kFlitClasses> out_{};
};

}  // namespace d1::lockstep::edge

// The responses whose contents are known, and which the edge has yet to send.
#pragma once

#include <cstdint>
#include <deque>
#include <utility>

#include "verif/lockstep/edge/packet.h"

namespace d1::lockstep::edge {

class Responses {
 public:
  struct Due {
    golden::Header request;
    Outcome outcome = Outcome::kDone;
    Bytes data{};
    bool keeps_order = false;  // Among such responses to the same stop.
  };

  void Expect(Due due) { due_.push_back(std::move(due)); }
  // Whether the packet is one of them, which is then no longer due.
  bool Claim(const Packet& response);
  // For a packet that nothing claims: fails with how it differs from one that it might be.
  [[noreturn]] void Reject(const Packet& response) const;

  [[nodiscard]] bool empty() const { return due_.empty(); }

 private:
  std::deque<Due> due_;
};

}  // namespace d1::lockstep::edge

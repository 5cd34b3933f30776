// Checks the accesses to the mailbox, the events and the room.
//
// Nothing shows the cycle in which an access takes effect, only that it lies between the request
// and the response. So the checker keeps every state that some choice of those cycles leads to, and
// fails once no choice explains what it has seen.
#pragma once

#include <cstdint>
#include <deque>
#include <utility>
#include <variant>
#include <vector>

#include "verif/golden/edge/mailbox.h"
#include "verif/lockstep/edge/packet.h"

namespace d1::lockstep::edge {

class MailboxChecker {
 public:
  struct Event {
    std::uint32_t word = 0;
  };
  struct Room {
    unsigned channels = 0;
  };
  using Input = std::variant<golden::ttp::Payload, Event, Room>;

  void Arrive(Input input, Time now) { inputs_.push_back({std::move(input), now.cycle}); }
  void Request(Packet request) { requests_.push_back(std::move(request)); }
  // Whether the packet answers the oldest access.
  bool Claim(const Packet& response);
  // Call it once in each cycle.
  void Settle(Time now);

  [[nodiscard]] bool owes() const { return !requests_.empty(); }

 private:
  struct Arrival {
    Input input;
    std::uint64_t cycle = 0;
  };
  struct Possibility {
    golden::edge::Mailbox mailbox;
    std::size_t inputs = 0;  // Of `inputs_`, that have taken effect.

    bool operator==(const Possibility&) const = default;
  };

  // Returns false if the next input cannot follow.
  bool TakeInput(Possibility* possibility) const;

  std::deque<Arrival> inputs_;
  std::deque<Packet> requests_;
  std::vector<Possibility> possibilities_{1};
};

}  // namespace d1::lockstep::edge

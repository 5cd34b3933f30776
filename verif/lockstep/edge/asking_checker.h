// Checks this chip's remote reads and writes, by "Asking" in docs/remote-access.md.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>

#include "verif/golden/edge/remote_registers.h"
#include "verif/golden/ttp/ports.h"
#include "verif/lockstep/edge/packet.h"

namespace d1::lockstep::edge {

class AskingChecker {
 public:
  AskingChecker(golden::edge::RemoteRegisters* registers, const Time* now)
      : registers_(registers), now_(now) {}

  void Request(Packet request);
  // A message of channel 0, and a payload of channel 1.
  void Sent(const golden::ttp::Message& message);
  void Received(const golden::ttp::Payload& payload);
  void Reported(const golden::ttp::Status& status);
  // Whether the packet rightly completes a request.
  bool Claim(const Packet& response);

  [[nodiscard]] std::size_t in_flight() const { return requests_.size(); }
  // Whether a completion is due.
  [[nodiscard]] bool owes() const;
  // Whether a request has yet to be sent, and so may hold others behind it.
  [[nodiscard]] bool has_unsent() const { return !requests_.empty() && !requests_.back().message; }

 private:
  struct Asked {
    Packet packet;
    std::uint32_t timeout = 0;  // As it was at first.
    std::optional<golden::edge::RemoteMessage> message{};
    std::optional<golden::edge::RemoteMessage> reply{};
    std::uint64_t sent_tick = 0;
    std::uint64_t replied_cycle = 0;
    bool lost = false;    // A loss was reported after it had been sent.
    bool failed = false;  // It was completed while it was being sent.

    [[nodiscard]] std::uint32_t peer() const;
  };

  [[nodiscard]] bool MayFail(const Asked& asked) const;
  [[nodiscard]] bool Overtakes(const Asked& asked) const;

  golden::edge::RemoteRegisters* registers_;
  const Time* now_;
  std::deque<Asked> requests_;
  std::map<std::uint32_t, std::uint64_t> last_loss_;  // A cycle for each peer.
};

}  // namespace d1::lockstep::edge

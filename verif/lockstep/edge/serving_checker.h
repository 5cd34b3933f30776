// Checks what becomes of the peers' requests, by "Serving" in docs/remote-access.md.
//
// A register that is written while a request is on its way in may count for it or not. Such a
// request has several verdicts, and its reply shows which one it got.
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <vector>

#include "verif/golden/edge/remote_registers.h"
#include "verif/golden/ttp/ports.h"
#include "verif/lockstep/edge/packet.h"

namespace d1::lockstep::edge {

class ServingChecker {
 public:
  explicit ServingChecker(golden::edge::RemoteRegisters* registers) : registers_(registers) {}

  // Around a payload of channel 0.
  void BeginsToArrive() { settings_ = {*registers_}; }
  void Received(const golden::ttp::Payload& payload);
  void RegistersChanged();
  // The edge's request to the mesh, the mesh's response, and a message of channel 1.
  void Accessed(Packet access);
  void Answered(const Packet& response);
  void Sent(const golden::ttp::Message& message);

  [[nodiscard]] std::size_t in_flight() const { return requests_.size(); }
  // Whether the oldest request waits for the edge alone, or for the endpoint's send port.
  [[nodiscard]] bool owes_access() const;
  [[nodiscard]] bool owes_reply() const;
  // Whether the last refusal could have had more than one reason.
  [[nodiscard]] bool reason_is_open() const { return reason_is_open_; }

 private:
  struct Request {
    std::uint32_t peer = 0;
    golden::edge::RemoteMessage message;
    std::size_t payload_bytes = 0;
    std::set<golden::edge::Verdict> verdicts{};

    [[nodiscard]] bool MayCause(const Packet& access) const;
  };
  struct Access {
    Packet packet;
    std::optional<Packet> response{};
  };

  void Judge(const golden::ttp::Payload& payload);
  golden::edge::RemoteMessage Serve(const Request& request);

  golden::edge::RemoteRegisters* registers_;
  std::vector<golden::edge::RemoteRegisters> settings_;  // Since the arriving payload began.
  std::deque<Request> requests_;                         // Both until the reply has been sent.
  std::deque<Access> accesses_;
  std::optional<golden::ttp::Message> early_refusal_;  // Of the payload that is arriving.
  bool reason_is_open_ = false;
};

}  // namespace d1::lockstep::edge

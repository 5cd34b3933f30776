// Holds d1_edge to "The edge" of docs/mesh.md and to docs/remote-access.md. The TTPoE engine inside
// has a checker of its own, so this one takes the engine's user ports as they are.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "verif/lockstep/edge/asking_checker.h"
#include "verif/lockstep/edge/burst_checker.h"
#include "verif/lockstep/edge/link_checker.h"
#include "verif/lockstep/edge/mailbox_checker.h"
#include "verif/lockstep/edge/record.h"
#include "verif/lockstep/edge/responses.h"
#include "verif/lockstep/edge/serving_checker.h"

namespace d1::lockstep::edge {

class Checker {
 public:
  // Make a new one at each reset.
  explicit Checker(const Sizes& sizes);
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;

  // Takes each cycle out of reset. Throws Mismatch.
  void Step(const Record& record);

 private:
  void TakeRequest(Packet request);
  void TakeResponse(const Packet& response);
  void TakeReceiveBeat(const ttp::Record& engine);
  void TakeStatus(const golden::ttp::Status& status);
  void TakeMessage(const golden::ttp::Message& message);
  void TakeAccess(const ttp::AccessRecord& access);
  void CheckRemoteRegister(const ttp::AccessRecord& access);

  void CheckProgress(const Record& record);

  Sizes sizes_;
  Time now_;
  golden::edge::RemoteRegisters registers_;
  Responses responses_;
  LinkChecker link_;
  BurstChecker bursts_;
  MailboxChecker mailbox_;
  AskingChecker asking_;
  ServingChecker serving_;

  std::deque<Packet> register_requests_;
  std::deque<Packet> stream_writes_;
  std::optional<Packet> early_response_;  // The failure of a write that has yet to end.
  Bytes sending_;                         // The beats so far, at the engine's two ports.
  Bytes receiving_;
  std::uint64_t last_received_ = 0;  // The cycle of the last beat for remote access.
  std::uint64_t stuck_cycles_ = 0;
  bool enabled_ = false;
  unsigned room_ = 0;
};

}  // namespace d1::lockstep::edge

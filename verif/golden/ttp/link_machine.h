// One step of one link: the tables of docs/ttpoe.md.
#pragma once

#include <cstdint>
#include <optional>

#include "verif/golden/ttp/frame.h"
#include "verif/golden/ttp/link.h"
#include "verif/golden/ttp/ports.h"
#include "verif/golden/ttp/register_file.h"

namespace d1::golden::ttp {

// What a step depends on that only an implementation's timing decides.
struct Circumstances {
  std::uint32_t now = 0;
  bool fits = true;       // The frame's queue had room.
  bool addressed = true;  // CONTROL and NODE let the frame in as it arrived.
  bool remote = false;
  bool drained = true;
  bool control_room = true;
  bool status_spare = true;
  bool status_room = true;
};

// Whether a channel is guarded for remote access, given remote_i.
constexpr bool Guarded(bool remote, unsigned channel) { return remote && channel < 2; }

struct Piece {
  std::uint32_t peer = 0;
  unsigned channel = 0;
  Bytes bytes{};
  bool last = false;
  bool close = false;
  bool no_wait = false;
};

struct StepEffects {
  std::optional<Frame> frame;
  std::optional<Payload> payload;
  std::optional<StatusKind> status;
  bool discarded = false;
};

// Make one, call one event, and take the effects.
class LinkMachine {
 public:
  LinkMachine(Link& link, RegisterFile& registers, const Circumstances& circumstances)
      : link_(link), registers_(registers), circumstances_(circumstances) {}

  void Receive(Frame frame);
  void Take(Piece piece);
  void Turn();
  void Visit();
  void Expire(Counter reason);

  StepEffects& effects() { return effects_; }

 private:
  // Those that return something say whether the frame was heeded.
  void OnOpen(std::uint32_t t, std::uint32_t r);
  bool OnOpenAck(std::uint32_t t, std::uint32_t r);
  bool OnOpenNack(std::uint32_t r);
  void OnClose(std::uint32_t t, std::uint32_t r);
  bool OnCloseAck(std::uint32_t r);
  bool OnCloseNack(std::uint32_t t, std::uint32_t r);
  void OnPayload(std::uint32_t t, Bytes bytes);
  bool OnAck(std::uint32_t r);
  bool OnNack(std::uint32_t r);
  bool OnNackFull();
  bool OnNackNoLink(std::uint32_t t, std::uint32_t r);

  void Start();
  void Learn(std::uint32_t id);
  void LearnOpen(std::uint32_t t, bool tesla);
  void Accept(std::uint32_t t, std::uint32_t r, bool tesla);
  void Acknowledge(unsigned count);
  void Reset();
  void Discard();
  void Fail(StatusKind kind);
  void End();
  void Finish();
  void Close();
  void Settle();
  void SendPayload();
  void GoBack(unsigned answered);
  // True if the timer ran out and the link survived.
  bool Timeout();
  void RestartTimer();
  void Send(Opcode opcode, std::uint32_t tx_id, std::uint32_t rx_id);

  [[nodiscard]] bool In(State state) const { return link_.state == state; }
  [[nodiscard]] bool Established() const { return link_.state >= State::kOpen; }
  [[nodiscard]] std::uint32_t Age() const { return circumstances_.now - link_.stamp; }
  [[nodiscard]] bool Stalled() const;
  [[nodiscard]] bool Ahead(std::uint32_t id) const;
  [[nodiscard]] bool Old(std::uint32_t id) const;

  Link& link_;
  RegisterFile& registers_;
  Circumstances circumstances_;
  StepEffects effects_;
};

}  // namespace d1::golden::ttp

#include "verif/golden/ttp/link_machine.h"

#include <algorithm>
#include <array>
#include <utility>

namespace d1::golden::ttp {
namespace {

constexpr unsigned kIdReach = 65'535;
constexpr std::uint32_t kLateOpenReach = 1 << 28;
constexpr unsigned kMostAwaited = 1023;
constexpr unsigned kMostRetries = 65'535;  // As a limit, none.

constexpr unsigned Less(unsigned value, unsigned amount) { return value - std::min(value, amount); }

}  // namespace

std::string_view Name(State state) {
  constexpr std::array<std::string_view, kStates> kNames{"CLOSED", "OPEN_SENT",  "OPEN_RECD",
                                                         "OPEN",   "CLOSE_SENT", "CLOSE_RECD"};
  return kNames.at(static_cast<unsigned>(state));
}

bool Link::WantsTurn() const {
  switch (state) {
    case State::kClosed:
      return waiting && !paused;
    case State::kOpenReceived:
      return true;
    case State::kOpen:
      return held.empty() ? wants_close : sent < held.size() && !paused;
    case State::kCloseReceived:
      return sent < flown && !paused;
    default:
      return false;
  }
}

// Local events.

void LinkMachine::Take(Piece piece) {
  if (!piece.bytes.empty()) {
    link_.pages += Units(piece.bytes.size(), kPageBytes);
    link_.held.push_back(std::move(piece.bytes));
  }
  link_.wants_close |= piece.last && piece.close;
  if (link_.Ended()) {
    Start();
    link_.waiting = true;
  }
}

void LinkMachine::Turn() {
  if (!link_.WantsTurn()) return;
  if (In(State::kClosed)) {
    Send(Opcode::kOpen, link_.oldest - 1, 0);
    link_.waiting = false;
    link_.stamp = circumstances_.now;
    link_.state = State::kOpenSent;
  } else if (In(State::kOpenReceived)) {
    Send(Opcode::kOpenAck, link_.oldest, link_.peer_start);
    link_.stamp = circumstances_.now;
    effects_.status = StatusKind::kOpened;
    link_.state = State::kOpen;
  } else if (link_.held.empty()) {
    Close();
  } else {
    SendPayload();
  }
}

void LinkMachine::Visit() {
  if (Stalled() && Guarded(circumstances_.remote, link_.channel)) {
    registers_.Count(Counter::kTimeouts);
    Fail(StatusKind::kTimedOut);
  } else if (Stalled() && In(State::kCloseSent) && link_.expiring && circumstances_.drained &&
             link_.awaited == 0) {
    Finish();
  } else if (link_.paused) {
    if (Age() < registers_[In(State::kClosed) ? reg::kTimeout : reg::kPause]) return;
    link_.paused = false;
    link_.stamp = circumstances_.now;
  } else if (link_.Ended()) {
    if (Age() >= registers_[reg::kQuarantine]) link_.lingers = false;
  } else if (In(State::kOpenSent)) {
    if (Timeout()) Send(Opcode::kOpen, link_.oldest - 1, 0);
  } else if (In(State::kCloseSent)) {
    if (Timeout() && link_.awaited == 0) Send(Opcode::kClose, link_.oldest, link_.expected - 1);
  } else if (Established() && link_.sent > 0) {
    if (Timeout()) link_.sent = link_.excused = 0;
  } else if (link_.Idle()) {
    const std::uint32_t limit = registers_[reg::kIdle];
    if (limit != 0 && Age() >= limit) Expire(Counter::kIdleCloses);
  } else {
    Settle();
  }
}

void LinkMachine::Expire(Counter reason) {
  registers_.Count(reason);
  link_.expiring = true;
  Close();
}

// Received frames. `t` and `r` are their TxID and RxID.

void LinkMachine::Receive(Frame frame) {
  const std::uint32_t t = frame.tx_id;
  const std::uint32_t r = frame.rx_id;
  const bool sending = (In(State::kOpen) || In(State::kCloseReceived)) && link_.flown > 0;
  bool heeded = true;
  switch (frame.opcode) {
    case Opcode::kOpen:
      OnOpen(t, r);
      break;
    case Opcode::kOpenAck:
      heeded = OnOpenAck(t, r);
      break;
    case Opcode::kOpenNack:
      heeded = OnOpenNack(r);
      break;
    case Opcode::kClose:
      OnClose(t, r);
      break;
    case Opcode::kCloseAck:
      heeded = OnCloseAck(r);
      break;
    case Opcode::kCloseNack:
      heeded = OnCloseNack(t, r);
      break;
    case Opcode::kPayload:
      OnPayload(t, std::move(frame.payload));
      break;
    case Opcode::kAck:
      heeded = sending && OnAck(r);
      break;
    case Opcode::kNack:
      heeded = sending && OnNack(r);
      break;
    case Opcode::kNackFull:
      heeded = sending && OnNackFull();
      break;
    case Opcode::kNackNoLink:
      heeded = sending && OnNackNoLink(t, r);
      break;
  }
  if (!heeded) registers_.Count(Counter::kIgnored);
}

void LinkMachine::OnOpen(std::uint32_t t, std::uint32_t r) {
  const bool tesla = t == 1 || r != 0;
  const bool repeat =
      !In(State::kClosed) && link_.live && (t == link_.peer_start || (tesla && Old(t)));
  const bool late = !tesla && link_.known && Age() < registers_[reg::kQuarantine] &&
                    link_.peer_start - t < kLateOpenReach && !(link_.live && t == link_.peer_start);
  if (repeat) {
    Send(Opcode::kOpenAck, link_.oldest, t);
  } else if (late) {
    registers_.Count(Counter::kLateOpens);
  } else if (In(State::kOpenSent)) {
    LearnOpen(t, tesla);
    Send(Opcode::kOpenAck, link_.oldest, t);
  } else if ((In(State::kCloseSent) || In(State::kCloseReceived)) && link_.flown == 0) {
    if (!circumstances_.drained) return Send(Opcode::kOpenNack, 0, t);
    End();
    Accept(t, r, tesla);
  } else if (In(State::kClosed)) {
    Accept(t, r, tesla);
  } else {
    registers_.Count(Counter::kRestarts);
    effects_.status = StatusKind::kRestarted;
    if (link_.flown > 0) Discard();
    Accept(t, r, tesla);
  }
}

bool LinkMachine::OnOpenAck(std::uint32_t t, std::uint32_t r) {
  if (!In(State::kOpenSent) || r != link_.oldest - 1) return false;
  if (t != 0) {
    Learn(t - 1);
  } else {
    link_.tesla = true;
    if (!link_.live) Learn(1);
  }
  RestartTimer();
  effects_.status = StatusKind::kOpened;
  link_.state = State::kOpen;
  return true;
}

bool LinkMachine::OnOpenNack(std::uint32_t r) {
  if (!In(State::kOpenSent) || r != link_.oldest - 1) return false;
  link_.waiting = link_.paused = true;
  RestartTimer();
  effects_.status = StatusKind::kRefused;
  link_.state = State::kClosed;
  return true;
}

void LinkMachine::OnClose(std::uint32_t t, std::uint32_t r) {
  const std::uint32_t final_id = link_.oldest + link_.flown - 1;
  if (!Established()) {
    Send(Opcode::kCloseAck, 0, t);
    if (In(State::kOpenSent)) {
      link_.waiting = true;
      link_.state = State::kClosed;
    }
    if (link_.waiting && r == link_.oldest - 1) {
      Start();
      link_.live = false;
    }
  } else if (t == link_.expected || link_.tesla || (t == 0 && r == 0)) {
    link_.expiring = false;
    if (link_.flown == 0 && circumstances_.drained) {
      Send(Opcode::kCloseAck, 0, t);
      Finish();
    } else {
      Send(Opcode::kCloseNack, final_id, t);
      link_.state = State::kCloseReceived;
    }
  } else if (Ahead(t)) {
    Send(Opcode::kCloseNack, final_id, t);
  } else {
    Send(Opcode::kCloseAck, 0, t);
  }
}

bool LinkMachine::OnCloseAck(std::uint32_t r) {
  if (!In(State::kCloseSent) && !In(State::kCloseReceived)) return false;
  if ((r != link_.oldest && !link_.tesla) || link_.flown != 0) return false;
  if (circumstances_.drained) {
    Finish();
  } else {
    link_.state = State::kCloseReceived;
  }
  return true;
}

bool LinkMachine::OnCloseNack(std::uint32_t t, std::uint32_t r) {
  if (!In(State::kCloseSent) || (r != link_.oldest && !link_.tesla)) return false;
  const std::uint32_t announced = t + 1 - link_.expected;
  link_.awaited = announced <= kMostAwaited && !link_.tesla ? announced : 0;
  link_.postponed = true;
  RestartTimer();
  return true;
}

void LinkMachine::OnPayload(std::uint32_t t, Bytes bytes) {
  if (!Established()) return Send(Opcode::kNackNoLink, link_.Ended() ? 0 : 1, t);
  const bool holds_timer = link_.flown == 0 && (!In(State::kCloseSent) || link_.awaited > 0);
  if (Old(t)) {
    registers_.Count(Counter::kDuplicates);
    Send(Opcode::kAck, 0, t);
  } else if (In(State::kCloseReceived) || (t != link_.expected && !Ahead(t))) {
    return Send(Opcode::kNackNoLink, 0, t);
  } else if (Ahead(t)) {
    Send(Opcode::kNack, 0, link_.expected);
  } else if (!circumstances_.fits) {
    Send(Opcode::kNackFull, 0, 0);
  } else {
    registers_.Count(Counter::kDelivered);
    effects_.payload = Payload{link_.peer, link_.channel, std::move(bytes), link_.accepted == 0};
    Send(Opcode::kAck, 0, t);
    ++link_.expected;
    link_.accepted = std::min(link_.accepted + 1, kIdReach);
    link_.awaited = Less(link_.awaited, 1);
  }
  if (holds_timer) RestartTimer();
}

bool LinkMachine::OnAck(std::uint32_t r) {
  if (r - link_.oldest >= link_.flown) return false;
  Acknowledge(r - link_.oldest + 1);
  Settle();
  return true;
}

bool LinkMachine::OnNack(std::uint32_t r) {
  const std::uint32_t arrived = link_.tesla && r == link_.oldest - 1 ? 0 : r - link_.oldest;
  if (arrived > link_.flown) return false;
  if (arrived > 0) Acknowledge(arrived);
  if (link_.excused > 0) {
    --link_.excused;
  } else {
    GoBack(2);
  }
  return true;
}

bool LinkMachine::OnNackFull() {
  if (link_.paused) {
    link_.excused = Less(link_.excused, 1);
  } else {
    GoBack(1);
    link_.paused = true;
    RestartTimer();
  }
  return true;
}

bool LinkMachine::OnNackNoLink(std::uint32_t t, std::uint32_t r) {
  if (t != 0 || (r - link_.oldest >= link_.flown && !(link_.tesla && r == 0))) return false;
  registers_.Count(Counter::kLinksLost);
  Fail(StatusKind::kNoLink);
  return true;
}

// Actions.

void LinkMachine::Start() { link_.oldest = registers_.TakeStartId() + 1; }

void LinkMachine::Learn(std::uint32_t id) {
  link_.peer_start = id;
  link_.expected = id + 1;
  link_.accepted = 0;
  link_.known = link_.live = true;
}

void LinkMachine::LearnOpen(std::uint32_t t, bool tesla) {
  Learn(t);
  link_.tesla = tesla;
  link_.lingers = true;
}

void LinkMachine::Accept(std::uint32_t t, std::uint32_t r, bool tesla) {
  if (tesla) {
    link_.oldest = std::max<std::uint32_t>(r, 1) + 1;
  } else if (!link_.waiting) {
    Start();
  }
  Reset();
  LearnOpen(t, tesla);
  link_.state = State::kOpenReceived;
}

void LinkMachine::Acknowledge(unsigned count) {
  for (unsigned i = 0; i < count; ++i) {
    link_.acknowledged_bytes += link_.held.front().size();
    link_.pages -= Units(link_.held.front().size(), kPageBytes);
    link_.held.pop_front();
  }
  link_.oldest += count;
  link_.flown -= count;
  link_.sent = Less(link_.sent, count);
  link_.excused = 0;
  link_.paused = false;
  link_.progress = circumstances_.now;
  RestartTimer();
}

void LinkMachine::Reset() {
  link_.flown = link_.sent = link_.excused = link_.awaited = 0;
  link_.live = link_.tesla = link_.waiting = link_.paused = false;
  link_.expiring = link_.postponed = false;
  RestartTimer();
  link_.state = State::kClosed;
}

void LinkMachine::Discard() {
  effects_.discarded = !link_.held.empty();
  link_.held.clear();
  link_.pages = 0;
  link_.wants_close = false;
}

void LinkMachine::Fail(StatusKind kind) {
  effects_.status = kind;
  Discard();
  Reset();
}

void LinkMachine::End() {
  if (link_.wants_close && link_.held.empty()) {
    effects_.status = StatusKind::kClosed;
    link_.wants_close = false;
  } else {
    effects_.status = link_.expiring ? StatusKind::kExpired : StatusKind::kPeerClosed;
  }
  Reset();
}

void LinkMachine::Finish() {
  End();
  if (link_.held.empty()) return;
  Start();
  link_.waiting = true;
}

void LinkMachine::Close() {
  Send(Opcode::kClose, link_.oldest, link_.expected - 1);
  RestartTimer();
  link_.state = State::kCloseSent;
}

void LinkMachine::Settle() {
  if (!In(State::kCloseReceived) || link_.flown != 0 || !circumstances_.drained) return;
  Send(Opcode::kCloseAck, 0, link_.expected);
  Finish();
}

void LinkMachine::SendPayload() {
  Send(Opcode::kPayload, link_.oldest + link_.sent, 0);
  effects_.frame->payload = link_.held[link_.sent];
  if (link_.flown == 0) link_.stamp = circumstances_.now;
  if (link_.sent < link_.flown) {
    registers_.Count(Counter::kResent);
  } else {
    registers_.UsePayloadId();
  }
  link_.flown = std::max(link_.flown, ++link_.sent);
}

// Of the payloads that were sent, `answered` will bring no further NACK.
void LinkMachine::GoBack(unsigned answered) {
  link_.excused = Less(link_.sent, answered);
  link_.sent = 0;
}

bool LinkMachine::Timeout() {
  if (Age() < registers_[reg::kTimeout]) return false;
  registers_.Count(Counter::kTimeouts);
  const unsigned limit = registers_[reg::kRetryLimit];
  if (limit != kMostRetries && link_.retries >= limit) {
    Fail(StatusKind::kTimedOut);
    return false;
  }
  link_.retries = std::min(link_.retries + 1, kMostRetries);
  link_.stamp = circumstances_.now;
  return true;
}

void LinkMachine::RestartTimer() {
  link_.retries = 0;
  link_.stamp = circumstances_.now;
}

void LinkMachine::Send(Opcode opcode, std::uint32_t tx_id, std::uint32_t rx_id) {
  effects_.frame = Frame{link_.peer, registers_[reg::kNode], opcode, link_.channel, tx_id, rx_id};
}

bool LinkMachine::Stalled() const {
  const std::uint32_t limit = registers_[reg::kStall];
  return limit != 0 && !link_.AtRest() && circumstances_.now - link_.progress >= limit;
}

bool LinkMachine::Ahead(std::uint32_t id) const { return id - link_.expected - 1 < kIdReach; }

bool LinkMachine::Old(std::uint32_t id) const { return link_.expected - id - 1 < link_.accepted; }

}  // namespace d1::golden::ttp

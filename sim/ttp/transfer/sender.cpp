#include "sim/ttp/transfer/sender.h"

#include <fmt/core.h>

#include <utility>

#include "sim/support/error.h"
#include "sim/support/interrupt.h"
#include "verif/golden/ttp/ports.h"

namespace d1::sim {

using golden::ttp::Opcode;
using golden::ttp::StatusKind;

Sender::Sender(const TransferOptions& options)
    : options_(options),
      peer_(options.peer.value()),
      channel_(options.channel.value_or(0)),
      input_(options.path) {}

void Sender::Run(LiveEndpoint& endpoint) {
  for (;;) {
    // While it is the input that is slow, the peer owes nothing.
    if (acknowledged_ == queued_ && !closing_) endpoint.ExpectProgressWithin(options_.timeout);
    Feed(endpoint);
    endpoint.Advance(WantsInput(endpoint) ? input_.descriptor() : -1);
    while (const auto status = endpoint.ports().status.Pop()) {
      if (!Handle(*status, endpoint)) continue;
      fmt::print(stderr, "d1sim: sent {} bytes to node {}\n", acknowledged_, peer_);
      return;
    }
    const bool waiting = acknowledged_ != queued_ || closing_;
    if (waiting && endpoint.Overdue()) {
      Fail(fmt::format("{} for {} s{}", WhyStalled(), options_.timeout.count(),
                       endpoint.WireTrouble()));
    }
  }
}

bool Sender::Admits(const golden::ttp::Frame& frame) {
  // A payload would be acknowledged, and has nowhere to go.
  if (frame.source != peer_ || frame.channel != channel_ || frame.opcode == Opcode::kPayload) {
    return false;
  }
  last_answer_ = frame.opcode;
  return true;
}

bool Sender::WantsInput(LiveEndpoint& endpoint) const {
  return !closing_ && endpoint.ports().send.size() < 2;
}

void Sender::Feed(LiveEndpoint& endpoint) {
  constexpr std::size_t kPayloadsAtOnce = 16;
  if (!WantsInput(endpoint)) return;
  auto bytes = input_.Read(kPayloadsAtOnce * options_.payload_bytes.value_or(kDefaultPayloadBytes));
  // Ctrl-C also ends the program that fills the pipe, which must not pass for the end of the file.
  ThrowIfInterrupted();
  if (!bytes) return;
  queued_ += bytes->size();
  closing_ = bytes->empty();
  endpoint.Send(
      {.peer = peer_, .channel = channel_, .bytes = std::move(*bytes), .close = closing_});
}

bool Sender::Handle(const golden::ttp::Status& status, LiveEndpoint& endpoint) {
  if (status.kind == StatusKind::kDropped || status.kind == StatusKind::kOverflow) {
    Fail("lost the link");
  }
  acknowledged_ += status.value;
  opened_ |= status.kind == StatusKind::kOpened;
  if (status.value != 0 || status.kind == StatusKind::kOpened) {
    endpoint.ExpectProgressWithin(options_.timeout);
    last_answer_.reset();
  }
  switch (status.kind) {
    case StatusKind::kAcknowledged:
    case StatusKind::kOpened:
    case StatusKind::kRefused:
      return false;
    case StatusKind::kClosed:
      if (acknowledged_ == queued_) return true;
      break;
    case StatusKind::kRestarted:
      Fail("restarted");
    case StatusKind::kNoLink:
      Fail("no longer knows the link");
    default:
      break;
  }
  Fail("closed the link early");
}

std::string Sender::WhyStalled() const {
  if (last_answer_ == Opcode::kOpenNack) return "refused the link";
  if (last_answer_ == Opcode::kNackFull) return "had no room";
  if (opened_ && closing_ && acknowledged_ == queued_) return "did not acknowledge the CLOSE";
  return last_answer_ ? "took no data" : "did not answer";
}

void Sender::Fail(const std::string& cause) const {
  throw Error(ExitStatus::kNoProgress,
              fmt::format("node {} {}; it acknowledged {} bytes", peer_, cause, acknowledged_));
}

}  // namespace d1::sim

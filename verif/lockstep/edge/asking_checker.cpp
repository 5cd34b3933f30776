#include "verif/lockstep/edge/asking_checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "verif/golden/mesh/packet.h"
#include "verif/lockstep/reporter.h"

namespace d1::lockstep::edge {
namespace {

namespace reg = golden::edge::reg;
using golden::edge::MessageKind;
using golden::edge::RemoteMessage;

constexpr std::uint32_t kEveryPeer = golden::ttp::kMaxNode + 1;

std::uint8_t SlotOf(const RemoteMessage& message) { return message.tag; }

Outcome OutcomeOf(const RemoteMessage& reply) {
  const auto outcome = static_cast<Outcome>(reply.outcome);
  return outcome > Outcome::kUnreachable ? Outcome::kMemoryError : outcome;
}

}  // namespace

std::uint32_t AskingChecker::Asked::peer() const { return golden::ChipOf(packet.header.address); }

void AskingChecker::Request(Packet request) {
  requests_.push_back({std::move(request), registers_->timeout()});
}

void AskingChecker::Sent(const golden::ttp::Message& message) {
  const auto asked = std::ranges::find_if(requests_, [](const Asked& one) { return !one.message; });
  const std::optional<RemoteMessage> sent = golden::edge::DecodeMessage(message.bytes);
  if (asked == requests_.end() || !sent) {
    Fail("channel 0", "a request of the mesh's", sent ? Describe(*sent) : "a malformed message");
  }
  const auto holds_slot = [&](const Asked& other) {
    return other.message && SlotOf(*other.message) == SlotOf(*sent) && !other.reply &&
           !MayFail(other);
  };
  if (SlotOf(*sent) >= registers_->sizes().requests || std::ranges::any_of(requests_, holds_slot)) {
    Fail("a request's slot", "a free one", Describe(*sent));
  }
  const golden::Header& header = asked->packet.header;
  const ByteSpan data = header.writes ? asked->packet.Data() : ByteSpan();
  asked->message = {.kind = header.writes ? MessageKind::kWrite : MessageKind::kRead,
                    .tag = registers_->TakeTag() | SlotOf(*sent),
                    .length = header.length,
                    .address = golden::OffsetOf(header.address),
                    .data = {data.begin(), data.end()}};
  const std::string what = "the message for " + HeaderText(header);
  CompareBytes(what, golden::edge::Encode(*asked->message), message.bytes);
  if (message.peer != asked->peer()) Fail(what, Hex(asked->peer()), Hex(message.peer));
  asked->sent_tick = now_->ticks;
  if (asked->failed) requests_.erase(asked);
}

void AskingChecker::Received(const golden::ttp::Payload& payload) {
  std::optional<RemoteMessage> reply = golden::edge::DecodeMessage(payload.bytes);
  const auto asked = std::ranges::find_if(requests_, [&](const Asked& one) {
    return reply && one.message && !one.reply && one.peer() == payload.peer &&
           payload.bytes.size() == reply->size() &&
           *reply == ReplyTo(*one.message, reply->outcome, reply->data);
  });
  if (asked == requests_.end()) {
    registers_->Count(reg::kStray);
    return;
  }
  asked->reply = std::move(reply);
  asked->replied_cycle = now_->cycle;
}

void AskingChecker::Reported(const golden::ttp::Status& status) {
  const bool overflow = status.kind == golden::ttp::StatusKind::kOverflow;
  if (!status.loses_data || (status.channel != golden::edge::kRequestChannel && !overflow)) return;
  last_loss_[overflow ? kEveryPeer : status.peer] = now_->cycle;
  for (Asked& asked : requests_) asked.lost |= asked.message && asked.peer() == status.peer;
}

bool AskingChecker::Claim(const Packet& response) {
  auto asked = std::ranges::find_if(requests_, [&](const Asked& one) {
    return one.reply &&
           response.Answers(one.packet.header, OutcomeOf(*one.reply), one.reply->data) &&
           !Overtakes(one);
  });
  if (asked == requests_.end()) {
    asked = std::ranges::find_if(requests_, [&](const Asked& one) {
      return response.Answers(one.packet.header, Outcome::kUnreachable, {}) && MayFail(one) &&
             !one.failed;
    });
    if (asked == requests_.end()) return false;
    registers_->Count(reg::kFailed);
    if (asked->reply) registers_->Count(reg::kStray);  // It came too late.
  }
  asked->failed = !asked->message;
  if (!asked->failed) requests_.erase(asked);
  return true;
}

bool AskingChecker::owes() const {
  return std::ranges::any_of(requests_, [&](const Asked& asked) {
    const std::uint64_t timeout = std::max(asked.timeout, registers_->timeout());
    return asked.reply || asked.lost ||
           (asked.message && now_->ticks - asked.sent_tick > 2 * timeout);
  });
}

bool AskingChecker::MayFail(const Asked& asked) const {
  const auto lost_since = [&](std::uint32_t peer) {
    const auto loss = last_loss_.find(peer);
    return loss != last_loss_.end() && loss->second + kSkewCycles >= asked.packet.start.cycle;
  };
  return lost_since(asked.peer()) || lost_since(kEveryPeer) ||
         now_->ticks - asked.packet.start.ticks >= std::min(asked.timeout, registers_->timeout());
}

bool AskingChecker::Overtakes(const Asked& asked) const {
  return std::ranges::any_of(requests_, [&](const Asked& other) {
    return other.reply && other.peer() == asked.peer() &&
           other.replied_cycle < asked.replied_cycle && !MayFail(other);
  });
}

}  // namespace d1::lockstep::edge

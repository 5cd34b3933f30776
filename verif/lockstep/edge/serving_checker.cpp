#include "verif/lockstep/edge/serving_checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "verif/golden/mesh/packet.h"
#include "verif/lockstep/reporter.h"

namespace d1::lockstep::edge {

using golden::edge::RemoteMessage;
using golden::edge::Verdict;

bool ServingChecker::Request::MayCause(const Packet& access) const {
  const golden::Header& header = access.header;
  return verdicts.contains(Verdict::kServed) && header.writes == message.writes() &&
         header.address == message.address && header.length == message.length &&
         (!header.writes || std::ranges::equal(access.Data(), message.data));
}

void ServingChecker::Received(const golden::ttp::Payload& payload) {
  Judge(payload);
  if (early_refusal_) Sent(*std::exchange(early_refusal_, std::nullopt));
}

void ServingChecker::Judge(const golden::ttp::Payload& payload) {
  const std::vector<golden::edge::RemoteRegisters> settings = std::exchange(settings_, {});
  std::optional<RemoteMessage> message = golden::edge::DecodeMessage(payload.bytes);
  if (!message || !message->is_request()) {
    registers_->Count(golden::edge::reg::kMalformed);
    return;
  }
  requests_.push_back({payload.peer, std::move(*message), payload.bytes.size()});
  Request& request = requests_.back();
  for (const golden::edge::RemoteRegisters& setting : settings) {
    request.verdicts.insert(setting.Judge(request.peer, request.message, request.payload_bytes));
  }
}

void ServingChecker::RegistersChanged() {
  if (!settings_.empty()) settings_.push_back(*registers_);
  if (requests_.empty()) return;
  Request& newest = requests_.back();
  newest.verdicts.insert(registers_->Judge(newest.peer, newest.message, newest.payload_bytes));
}

void ServingChecker::Accessed(Packet access) {
  const auto holds_slot = [&](const Access& other) {
    return other.packet.header.tag == access.header.tag && !other.response;
  };
  if (access.header.tag >= registers_->sizes().answers ||
      std::ranges::any_of(accesses_, holds_slot)) {
    Fail("an access's slot", "a free one", HeaderText(access.header));
  }
  accesses_.push_back({std::move(access)});

  // Each has a request of its own, in order, and none that must be served is passed over.
  auto next = accesses_.begin();
  for (const Request& request : requests_) {
    if (request.MayCause(next->packet)) {
      if (++next == accesses_.end()) return;
    } else if (request.verdicts == std::set{Verdict::kServed}) {
      break;
    }
  }
  Fail("an access for a peer", "the next request that passes the checks, with its data",
       HeaderText(accesses_.back().packet.header));
}

void ServingChecker::Answered(const Packet& response) {
  const auto access = std::ranges::find_if(accesses_, [&](const Access& one) {
    return !one.response && response.Names(one.packet.header);
  });
  if (access == accesses_.end()) {
    Fail("a response from the mesh", "an access to answer", HeaderText(response.header));
  }
  access->response = response;
}

void ServingChecker::Sent(const golden::ttp::Message& message) {
  if (requests_.empty() && !settings_.empty() && !early_refusal_) {
    early_refusal_ = message;
    return;
  }
  const std::optional<RemoteMessage> sent = golden::edge::DecodeMessage(message.bytes);
  if (requests_.empty() || !sent) {
    Fail("channel 1", "a reply to a request", sent ? Describe(*sent) : "a malformed message");
  }
  const Request& request = requests_.front();
  constexpr auto kRefused = static_cast<std::uint8_t>(Outcome::kRefused);
  const Verdict reason = *request.verdicts.rbegin();
  const bool refuses = reason != Verdict::kServed &&
                       (sent->outcome == kRefused || !request.verdicts.contains(Verdict::kServed));
  if (refuses) {
    registers_->Count(golden::edge::reg::kRefused);
    registers_->KeepRefusal(request.peer, request.message, reason);
    reason_is_open_ = request.verdicts.size() > 1;
  }
  const RemoteMessage reply = refuses ? ReplyTo(request.message, kRefused) : Serve(request);
  const std::string what = "the reply to a " + Describe(request.message);
  CompareBytes(what, Encode(reply), message.bytes);
  if (message.peer != request.peer) Fail(what, Hex(request.peer), Hex(message.peer));
  requests_.pop_front();
  if (accesses_.size() > requests_.size()) {
    Fail("a refused request", "no access", HeaderText(accesses_.front().packet.header));
  }
}

RemoteMessage ServingChecker::Serve(const Request& request) {
  if (accesses_.empty() || !request.MayCause(accesses_.front().packet) ||
      !accesses_.front().response) {
    Fail("a " + Describe(request.message), "its access, and memory's answer", "a reply");
  }
  const Access access = std::move(accesses_.front());
  accesses_.pop_front();
  registers_->Count(golden::edge::reg::kServed);
  return ReplyTo(request.message, static_cast<std::uint8_t>(access.response->header.outcome),
                 access.response->Data(access.packet.header));
}

bool ServingChecker::owes_access() const {
  return !requests_.empty() && accesses_.empty() &&
         requests_.front().verdicts == std::set{Verdict::kServed};
}

bool ServingChecker::owes_reply() const {
  return !requests_.empty() && (!requests_.front().verdicts.contains(Verdict::kServed) ||
                                (!accesses_.empty() && accesses_.front().response));
}

}  // namespace d1::lockstep::edge

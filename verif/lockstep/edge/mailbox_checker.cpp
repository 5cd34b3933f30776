#include "verif/lockstep/edge/mailbox_checker.h"

#include <algorithm>

#include "verif/golden/mesh/packet.h"
#include "verif/lockstep/reporter.h"

namespace d1::lockstep::edge {

bool MailboxChecker::Claim(const Packet& response) {
  if (requests_.empty()) return false;
  const golden::Header request = requests_.front().header;
  if (!response.Answers(request, Outcome::kDone, {})) return false;

  std::vector<Possibility> next;
  for (Possibility before : possibilities_) {
    do {
      const Bytes data =
          request.writes ? Bytes() : before.mailbox.Read(request.address, request.length);
      if (!response.Answers(request, Outcome::kDone, data)) continue;
      Possibility after = before;
      if (request.writes) after.mailbox.Write(request.address);
      if (std::ranges::find(next, after) == next.end()) next.push_back(std::move(after));
    } while (before.inputs < inputs_.size() && TakeInput(&before));
  }
  if (next.empty()) {
    const Bytes data = possibilities_.front().mailbox.Read(request.address, request.length);
    CompareBytes("the response to " + HeaderText(request), data,
                 response.Data(request).first(data.size()));
  }
  possibilities_ = std::move(next);
  requests_.pop_front();
  return true;
}

// What arrived well before the oldest access has taken effect in every possibility.
void MailboxChecker::Settle(Time now) {
  const std::uint64_t horizon = requests_.empty() ? now.cycle : requests_.front().start.cycle;
  for (; !inputs_.empty() && inputs_.front().cycle + kSkewCycles < horizon; inputs_.pop_front()) {
    std::vector<Possibility> next;
    for (Possibility& possibility : possibilities_) {
      if (possibility.inputs == 0 && !TakeInput(&possibility)) continue;
      --possibility.inputs;
      if (std::ranges::find(next, possibility) == next.end())
        next.push_back(std::move(possibility));
    }
    if (next.empty()) Fail("a full mailbox", "no payload taken", "one taken");
    possibilities_ = std::move(next);
  }
}

bool MailboxChecker::TakeInput(Possibility* possibility) const {
  const Input& input = inputs_[possibility->inputs++].input;
  if (const auto* payload = std::get_if<golden::ttp::Payload>(&input)) {
    return possibility->mailbox.Deliver(*payload);
  }
  if (const auto* event = std::get_if<Event>(&input)) possibility->mailbox.Report(event->word);
  if (const auto* room = std::get_if<Room>(&input)) possibility->mailbox.SetRoom(room->channels);
  return true;
}

}  // namespace d1::lockstep::edge

#include "verif/lockstep/mesh/target_checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "verif/golden/bits.h"
#include "verif/golden/mesh/packet.h"

namespace d1::lockstep {

void TargetChecker::Fail(const Request& request, std::string_view what, std::string_view expected,
                         std::string_view actual) const {
  reporter_.Fail(std::nullopt, fmt::format("{} for {}", what, golden::HeaderText(request.header)),
                 expected, actual);
}

void TargetChecker::OnRequest(golden::FlitClass flit_class, const golden::Flit& flit) {
  last_activity_ = reporter_.now();
  const golden::Header& header = flit.header;
  std::deque<Request>& queue = queues_[static_cast<unsigned>(flit_class)];
  if (queue.empty() || queue.back().whole) {
    Request request = {header, golden::OutcomeAtNode(header, state_.config)};
    if (request.outcome == golden::Outcome::kDone) {
      const bool posts = golden::IsSemaphore(header.address, header.length);
      const Effect write = posts ? Effect::kPost : Effect::kWrite;
      request.effect = header.writes ? write : Effect::kRead;
    }
    queue.push_back(request);
  }
  Request& request = queue.back();
  request.whole = header.last;
  if (header.writes) {
    const unsigned flit_bytes = state_.config.flit_bytes;
    const auto* const first = flit.data.begin() + header.address % flit_bytes;
    request.data.insert(request.data.end(), first,
                        first + golden::BytesInFlit(header.address, header.length, flit_bytes));
  }
}

// The records of one cycle do not show their order, so EndCycle checks that.
TargetChecker::Request& TargetChecker::NextToServe(Effect effect, std::string_view what) {
  last_activity_ = reporter_.now();
  for (std::deque<Request>& queue : queues_) {
    for (Request& request : queue) {
      const bool has_data = effect == Effect::kRead || request.served < request.data.size();
      if (request.effect == effect && request.Unserved() && has_data) return request;
    }
  }
  reporter_.Fail(std::nullopt, what, "none, as no request asks for one", "one");
}

TargetChecker::Piece TargetChecker::NextPiece(const Request& request, std::uint64_t line) const {
  const std::uint64_t address =
      golden::kSramBase + request.header.address % golden::kRegionBytes + request.served;
  if (address - line >= state_.config.line_bytes) {
    Fail(request, "line accessed", "that of " + Hex(address), Hex(line));
  }
  return {address, golden::BytesInFlit(address, request.header.length - request.served,
                                       state_.config.flit_bytes)};
}

void TargetChecker::OnRead(std::uint64_t line) {
  Request& request = NextToServe(Effect::kRead, "read for the mesh");
  const auto [address, bytes] = NextPiece(request, line);
  const auto held = state_.sram.Read(address, bytes);
  request.data.insert(request.data.end(), held.begin(), held.end());
  request.served += bytes;
}

void TargetChecker::OnWrite(std::uint64_t line, const LineRecord& record) {
  Request& request = NextToServe(Effect::kWrite, "write for the mesh");
  const auto [address, bytes] = NextPiece(request, line);
  const unsigned lane = address - line;
  if (const std::uint64_t mask = golden::LowMask(bytes) << lane; mask != record.mask) {
    Fail(request, "mask of the write to " + Hex(line), Hex(mask), Hex(record.mask));
  }
  for (unsigned index = 0; index < bytes; ++index, ++request.served) {
    if (request.data[request.served] != record.data[lane + index]) {
      Fail(request, "byte written at " + Hex(address + index), Hex(request.data[request.served]),
           Hex(record.data[lane + index]));
    }
  }
}

void TargetChecker::OnPost(const PostRecord& record) {
  Request& request = NextToServe(Effect::kPost, "post for the mesh");
  const unsigned semaphore = golden::SemaphoreOf(request.header.address);
  std::uint32_t amount = 0;
  std::memcpy(&amount, request.data.data(), sizeof amount);
  if (semaphore != record.semaphore || amount != record.amount) {
    Fail(request, "post", fmt::format("{} to semaphore {}", amount, semaphore),
         fmt::format("{} to semaphore {}", record.amount, record.semaphore));
  }
  state_.semaphores[semaphore] += amount;
  request.served = sizeof amount;
}

// That of the response under way, or else the one whose oldest request it fits, or any.
std::deque<TargetChecker::Request>& TargetChecker::QueueAnswered(const golden::Header& response) {
  if (!Busy()) {
    reporter_.Fail(std::nullopt, "response from the node", "none, as no request is unanswered",
                   golden::HeaderText(response));
  }
  return *std::ranges::max_element(queues_, {}, [&](const std::deque<Request>& queue) {
    if (queue.empty()) return 0;
    const Request& oldest = queue.front();
    const bool fits = oldest.header.source == response.destination &&
                      oldest.header.tag == response.tag && oldest.header.writes == response.writes;
    return 1 + (fits ? 1 : 0) + (oldest.responding ? 2 : 0);
  });
}

void TargetChecker::OnResponse(const golden::Flit& flit) {
  last_activity_ = reporter_.now();
  const golden::Header& header = flit.header;
  std::deque<Request>& queue = QueueAnswered(header);
  Request& request = queue.front();
  request.responding = true;

  golden::Outcome outcome = request.outcome;
  bool last = true;
  if (request.header.writes) {
    if (!request.whole || request.Unserved()) {
      Fail(request, "response", "none until the write has taken effect", "one");
    }
  } else {
    CheckData(request, flit);
    last = request.answered == request.header.length;
    if (request.effect == Effect::kNone) {  // It may end early, and tell why in any flit.
      last |= header.last;
      request.outcome_sent |= header.outcome == outcome;
      if (header.outcome == golden::Outcome::kDone && (!last || request.outcome_sent)) {
        outcome = header.outcome;
      }
    }
  }
  const golden::Header expected =
      golden::ResponseHeader(request.header, state_.config.place.stop(), outcome, last);
  if (header != expected) {
    Fail(request, "response", golden::HeaderText(expected), golden::HeaderText(header));
  }
  if (last) queue.pop_front();
}

void TargetChecker::CheckData(Request& request, const golden::Flit& flit) const {
  const unsigned flit_bytes = state_.config.flit_bytes;
  const unsigned first = request.answered;
  request.answered += golden::BytesInFlit(request.header.address + first,
                                          request.header.length - first, flit_bytes);
  if (request.effect == Effect::kNone) return;
  if (request.answered > request.served) {
    Fail(request, "response", "none until its bytes have been read", "one");
  }
  for (unsigned index = first; index < request.answered; ++index) {
    const std::uint64_t address = request.header.address + index;
    if (request.data[index] != flit.data[address % flit_bytes]) {
      Fail(request, "byte sent from " + Hex(address), Hex(request.data[index]),
           Hex(flit.data[address % flit_bytes]));
    }
  }
}

void TargetChecker::EndCycle(bool held_up) {
  for (const std::deque<Request>& queue : queues_) {
    const auto unserved = std::ranges::find_if(queue, &Request::Unserved);
    if (unserved != queue.end() && std::any_of(unserved + 1, queue.end(), [](const Request& later) {
          return later.served != 0;
        })) {
      Fail(*unserved, "order of service", "this request first", "a later one");
    }
    held_up |= !queue.empty() && !queue.front().whole;
  }
  if (held_up) {
    last_activity_ = reporter_.now();
  } else if (reporter_.now() - last_activity_ > kPatienceCycles) {
    Fail(queues_[queues_[0].empty() ? 1 : 0].front(), "service", "an access or a response",
         fmt::format("nothing for {} cycles", kPatienceCycles));
  }
}

}  // namespace d1::lockstep

#include "verif/lockstep/edge/responses.h"

#include <fmt/core.h>

#include "verif/golden/mesh/packet.h"

namespace d1::lockstep::edge {

bool Responses::Claim(const Packet& response) {
  bool passes_one = false;
  for (auto due = due_.begin(); due != due_.end(); ++due) {
    if (!(due->keeps_order && passes_one) &&
        response.Answers(due->request, due->outcome, due->data)) {
      due_.erase(due);
      return true;
    }
    passes_one |= due->keeps_order && due->request.source == response.header.destination;
  }
  return false;
}

void Responses::Reject(const Packet& response) const {
  for (const Due& due : due_) {
    if (!response.Names(due.request)) continue;
    const std::string what = "the response to " + HeaderText(due.request);
    if (due.outcome != response.header.outcome) {
      Fail(what, fmt::format("outcome {}", static_cast<unsigned>(due.outcome)),
           fmt::format("outcome {}", static_cast<unsigned>(response.header.outcome)));
    }
    if (!due.data.empty()) CompareBytes(what, due.data, response.Data(due.request));
    Fail(what, "its own number of flits, and its turn", HeaderText(response.header));
  }
  Fail("a response", "none with this destination, tag, outcome and data",
       HeaderText(response.header));
}

}  // namespace d1::lockstep::edge

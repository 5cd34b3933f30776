#include "verif/lockstep/router_checker.h"

#include <fmt/core.h>

#include "verif/golden/mesh/packet.h"
#include "verif/lockstep/mismatch.h"

namespace d1::lockstep {
namespace {

// Cycles after which a flit or a credit that nothing holds up counts as lost.
constexpr unsigned kRouterPatience = 16;

constexpr std::array<const char*, golden::kSides> kRouterSideNames = {"local", "north", "east",
                                                                      "south", "west"};
constexpr std::array<const char*, golden::kFlitClasses> kRouterClassNames = {"outbound", "request",
                                                                             "response"};

}  // namespace

RouterChecker::RouterChecker(const golden::Place& place, unsigned mesh_side, unsigned mesh_buffers)
    : here_(place.stop()), table_(place, mesh_side), buffers_(mesh_buffers) {
  for (Port& port : ports_) {
    for (Channel& channel : port.channels) channel.credits = mesh_buffers;
  }
}

// The outputs come from registers, so they answer to what the inputs showed in earlier cycles.
void RouterChecker::Step(std::uint64_t cycle, Links in, Links out, const golden::Route& route) {
  cycle_ = cycle;
  for (unsigned side = 0; side < golden::kSides; ++side) {
    if (out[side].valid) {
      Leave(side, out[side]);
    } else if (ports_[side].due) {
      Fail(side, "a lone flit did not leave in one cycle" + Candidates(side));
    }
  }
  for (unsigned side = 0; side < golden::kSides; ++side) {
    if ((in[side].credits | out[side].credits | owed_) != 0) {
      TakeCredits(side, in[side].credits, out[side].credits);
    }
    if (in[side].valid) Arrive(side, in[side]);
  }
  for (unsigned side = 0; held_ != 0 && side < golden::kSides; ++side) {
    if (ports_[side].bound != 0) Anticipate(side);
  }
  if (route.valid) table_.Set(route);
}

const RouterChecker::Waiting* RouterChecker::NextFor(unsigned output, unsigned input,
                                                     unsigned flit_class) const {
  const unsigned holder = ports_[output].channels[flit_class].holder;
  const std::deque<Waiting>& queue = ports_[input].channels[flit_class].queue;
  const bool may_go = (holder == kNobody || holder == input) && !queue.empty();
  return may_go && queue.front().output == output ? &queue.front() : nullptr;
}

void RouterChecker::Leave(unsigned output, const golden::Link& link) {
  const auto flit_class = static_cast<unsigned>(link.flit_class);
  if (flit_class >= golden::kFlitClasses) Fail(output, "a flit of no class leaves");

  unsigned input = kNobody;
  const Waiting* oldest = nullptr;
  for (unsigned side = 0; side < golden::kSides; ++side) {
    const Waiting* next = NextFor(output, side, flit_class);
    if (next == nullptr || next->flit != link.flit) continue;
    if (oldest != nullptr && oldest->arrival <= next->arrival) continue;
    oldest = next;
    input = side;
  }
  if (oldest == nullptr) {
    Fail(output, fmt::format("a flit leaves that matches none that may, in header and data\n"
                             "  actual    {}: {}{}",
                             kRouterClassNames[flit_class], golden::HeaderText(link.flit.header),
                             Candidates(output)));
  }

  Port& port = ports_[output];
  Channel& to = port.channels[flit_class];
  if (to.credits == 0) {
    Fail(output, fmt::format("a flit of the {} class leaves without a credit",
                             kRouterClassNames[flit_class]));
  }
  --to.credits;
  to.holder = link.flit.header.last ? kNobody : input;
  --port.bound;
  port.idled = 0;
  port.due = false;

  Channel& from = ports_[input].channels[flit_class];
  from.queue.pop_front();
  if (from.owed++ == 0) from.owed_since = cycle_;
  --ports_[input].arrived;
  ++owed_;
  --held_;
}

void RouterChecker::Arrive(unsigned input, const golden::Link& link) {
  const auto flit_class = static_cast<unsigned>(link.flit_class);
  if (flit_class >= golden::kFlitClasses) Fail(input, "a flit of no class arrives");
  Channel& channel = ports_[input].channels[flit_class];
  if (channel.queue.size() + channel.owed == buffers_) {
    Fail(input, fmt::format("a flit of the {} class arrives whose sender had no credit",
                            kRouterClassNames[flit_class]));
  }

  const golden::Header& header = link.flit.header;
  const unsigned output = channel.arriving_for != kNobody
                              ? channel.arriving_for
                              : static_cast<unsigned>(table_.SideFor(header.destination));
  channel.arriving_for = header.last ? kNobody : output;
  channel.queue.push_back({link.flit, output, cycle_});
  ++ports_[input].arrived;
  ++ports_[output].bound;
  ++held_;
}

void RouterChecker::TakeCredits(unsigned side, std::uint8_t received, std::uint8_t returned) {
  for (unsigned flit_class = 0; flit_class < golden::kFlitClasses; ++flit_class) {
    Channel& channel = ports_[side].channels[flit_class];
    const auto fail = [&](const char* what) {
      Fail(side, fmt::format("a credit of the {} class {}", kRouterClassNames[flit_class], what));
    };
    if ((received >> flit_class & 1) != 0 && ++channel.credits > buffers_) {
      fail("arrives for a flit that was never sent");
    }
    if ((returned >> flit_class & 1) != 0) {
      if (channel.owed == 0) fail("goes back, but no flit has made room");
      --channel.owed;
      --owed_;
      channel.owed_since = cycle_;
    } else if (channel.owed != 0 && cycle_ - channel.owed_since > kRouterPatience) {
      fail("never went back");
    }
  }
}

void RouterChecker::Anticipate(unsigned output) {
  Port& port = ports_[output];
  for (unsigned input = 0; input < golden::kSides; ++input) {
    if (ports_[input].arrived == 0) continue;
    for (unsigned flit_class = 0; flit_class < golden::kFlitClasses; ++flit_class) {
      const Waiting* next = NextFor(output, input, flit_class);
      if (next == nullptr || port.channels[flit_class].credits == 0) continue;
      port.due = next->arrival == cycle_ && port.bound == 1 && ports_[input].arrived == 1;
      if (++port.idled > kRouterPatience) {
        Fail(output, "the link stays idle, though a flit has a credit" + Candidates(output));
      }
      return;
    }
  }
}

std::string RouterChecker::Candidates(unsigned output) const {
  std::string text;
  for (unsigned flit_class = 0; flit_class < golden::kFlitClasses; ++flit_class) {
    for (unsigned input = 0; input < golden::kSides; ++input) {
      const Waiting* next = NextFor(output, input, flit_class);
      if (next == nullptr) continue;
      text += fmt::format("\n  expected  {}: {}, from the {} side in cycle {}",
                          kRouterClassNames[flit_class], golden::HeaderText(next->flit.header),
                          kRouterSideNames[input], next->arrival);
    }
  }
  return text.empty() ? "\n  expected  nothing" : text;
}

void RouterChecker::Fail(unsigned side, const std::string& what) const {
  throw Mismatch(fmt::format("cycle {}, router ({}, {}), {} side: {}", cycle_, here_.x, here_.y,
                             kRouterSideNames[side], what));
}

}  // namespace d1::lockstep

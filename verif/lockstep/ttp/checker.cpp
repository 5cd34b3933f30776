#include "verif/lockstep/ttp/checker.h"

#include <fmt/core.h>

#include <string>
#include <utility>

namespace d1::lockstep::ttp {
namespace {

std::string EntryText(std::optional<unsigned> entry) {
  return entry ? fmt::format("entry {}", *entry) : "no entry";
}

std::string LinkText(unsigned state, std::uint32_t oldest, std::uint32_t expected, std::size_t held,
                     unsigned sent, bool full) {
  return fmt::format(
      "{}, oldest {:#x}, expected {:#x}, held {}, sent {}, full {}",
      state < golden::ttp::kStates ? Name(static_cast<golden::ttp::State>(state)) : "?", oldest,
      expected, held, sent, full);
}

std::string AnswerText(std::optional<std::uint32_t> answer) {
  return answer ? fmt::format("{:#x}", *answer) : "an error";
}

}  // namespace

Checker::Checker(const golden::ttp::Sizes& sizes)
    : golden_(sizes),
      verdicts_(sizes),
      outputs_(sizes.data_bytes, golden_.outputs(), verdicts_),
      timing_(sizes, golden_, outputs_, verdicts_) {}

// Effects come before their causes here, since none may show in the cycle of its cause.
void Checker::Step(const Record& record) {
  outputs_.Step(record);
  if (record.step) CheckStep(*record.step);
  if (record.overflow) {
    if (!golden_.lost_statuses()) verdicts_.Fail("status", "OVERFLOW", "none", "one");
    golden_.ReportOverflow();
  }
  if (record.access) CheckAccess(*record.access);
  timing_.EndCycle(record, FrameWaits());
  TakeInputs(record);
  golden_.registers().EndCycle(record.tick);
  verdicts_.EndCycle();
}

void Checker::CheckStep(const StepRecord& step) {
  timing_.BeforeStep(step);
  const std::optional<unsigned> entry = RunStep(step);
  if (entry != step.entry) {
    verdicts_.Fail("step", "its link", EntryText(entry), EntryText(step.entry));
  }
  if (!entry) return;
  CompareLink(golden_.table()[*entry], step);
  timing_.AfterStep(*entry);
}

std::optional<unsigned> Checker::RunStep(const StepRecord& step) {
  const auto require = [&](bool holds, std::string_view expected) {
    if (holds) return;
    verdicts_.Fail("step", "its kind", expected,
                   fmt::format("kind {}", static_cast<unsigned>(step.kind)));
  };
  if (golden_.has_victim()) {
    require(step.kind == StepKind::kEviction, "an eviction");
    return golden_.StepEviction(step.circumstances);
  }
  if (step.kind == StepKind::kFrame) {
    require(FrameWaits(), "no frame, as none has arrived");
    timing_.CheckArrival(arrivals_.front(), step.circumstances);
    golden::ttp::WireFrame frame = std::move(arrivals_.front().frame);
    arrivals_.pop_front();
    return golden_.StepFrame(std::move(frame), step.circumstances);
  }
  if (step.kind == StepKind::kPiece) {
    require(golden_.has_piece(), "no piece, as none is whole");
    return golden_.StepPiece(step.circumstances);
  }
  if (!step.entry || *step.entry >= golden_.table().size()) return std::nullopt;
  if (step.kind == StepKind::kTurn) {
    golden_.StepTurn(*step.entry, step.circumstances);
  } else {
    require(step.kind == StepKind::kVisit, "no eviction, as there is no victim");
    golden_.StepVisit(*step.entry, step.circumstances);
  }
  return step.entry;
}

void Checker::CompareLink(const golden::ttp::Link& link, const StepRecord& step) const {
  const auto state = static_cast<unsigned>(link.state);
  if (state == step.state && link.oldest == step.oldest && link.expected == step.expected &&
      link.held.size() == step.held && link.sent == step.sent && link.full == step.full) {
    return;
  }
  verdicts_.Fail(
      LinkName(link.peer, link.channel),
      fmt::format("the link after a step of kind {}", static_cast<unsigned>(step.kind)),
      LinkText(state, link.oldest, link.expected, link.held.size(), link.sent, link.full),
      LinkText(step.state, step.oldest, step.expected, step.held, step.sent, step.full));
}

void Checker::CheckAccess(const AccessRecord& access) {
  std::optional<std::uint32_t> expected;
  std::optional<std::uint32_t> actual;
  if (!access.error) actual = access.writes ? access.written : access.read;
  if (!access.writes) {
    expected = golden_.registers().Read(access.address);
  } else if (golden_.registers().Write(access.address, access.written)) {
    expected = access.written;
    for (Arrival& arrival : arrivals_) {
      arrival.readdressed |= access.address <= golden::ttp::reg::kNode;
    }
  }
  if (expected != actual || (access.error && !access.writes && access.read != 0)) {
    verdicts_.Fail(fmt::format("register {:#05x}", access.address),
                   access.writes ? "write" : "read", AnswerText(expected), AnswerText(actual));
  }
}

void Checker::TakeInputs(const Record& record) {
  if (const auto& beat = record.mac_rx.beat) {
    if (arrivals_.empty() || arrivals_.back().whole) arrivals_.push_back(timing_.Begin(arrivals_));
    Arrival& arrival = arrivals_.back();
    const golden::ttp::ByteSpan bytes = beat->bytes();
    arrival.frame.bytes.insert(arrival.frame.bytes.end(), bytes.begin(), bytes.end());
    arrival.frame.bad_fcs = record.mac_rx_bad_fcs;
    arrival.whole = beat->last;
    arrival.readdressed |= record.access && record.access->writes;
  }
  if (record.send.beat) golden_.TakeBeat(record.message, *record.send.beat, record.remote);
  if (record.other_tx.beat && record.other_tx.beat->last) {
    golden_.registers().Count(golden::ttp::Counter::kOtherSent);
  }
}

}  // namespace d1::lockstep::ttp

#include "verif/golden/counters.h"

#include "verif/golden/bits.h"

namespace d1::golden {
namespace {

constexpr unsigned kInhibitMask = 0b111'1101;

}  // namespace

Counters::Counters() {
  counters_[kMcycle].event = Index(Event::kCycle);
  counters_[kMinstret].event = Index(Event::kRetired);
}

std::uint64_t Counters::Read(unsigned number) const {
  return number < kImplemented ? ValueAt(number, totals_[counters_[number].event]) : 0;
}

unsigned Counters::event(unsigned number) const {
  return number < kImplemented ? counters_[number].event : 0;
}

void Counters::Write(unsigned number, std::uint64_t value) {
  if (number < kImplemented) {
    Settle(number);
    counters_[number].value = value;
  }
}

void Counters::Select(unsigned number, std::uint64_t event) {
  if (number < kImplemented) {
    Settle(number);
    Counter& counter = counters_[number];
    counter.event = Bits(event, 3, 0);
    counter.mark = TotalAfterCsrInstruction(counter.event);
  }
}

void Counters::Inhibit(std::uint64_t mask) {
  for (unsigned number = 0; number < kImplemented; ++number) {
    Settle(number);
  }
  inhibit_ = mask & kInhibitMask;
}

std::uint64_t Counters::ValueAt(unsigned number, std::uint64_t total) const {
  const Counter& counter = counters_[number];
  const bool inhibited = Bits(inhibit_, number, number) != 0;
  const std::uint64_t value = counter.value + (inhibited ? 0 : total - counter.mark);
  return number > kMinstret ? value & LowMask(kHpmBits) : value;
}

std::uint64_t Counters::TotalAfterCsrInstruction(unsigned event) const {
  const bool happens = event == Index(Event::kCycle) || event == Index(Event::kIssued) ||
                       event == Index(Event::kRetired);
  return totals_[event] + (happens ? 1 : 0);
}

void Counters::Settle(unsigned number) {
  Counter& counter = counters_[number];
  const std::uint64_t total = TotalAfterCsrInstruction(counter.event);
  counter.value = ValueAt(number, total);
  counter.mark = total;
}

}  // namespace d1::golden

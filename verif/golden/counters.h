// A thread's counters: mcycle, minstret and the performance counters.
#pragma once

#include <array>
#include <cstdint>

namespace d1::golden {

// Values of mhpmevent, then the events of mcycle and minstret. Events 3 to 9 take a pipeline.
enum class Event : std::uint8_t {
  kIssued = 1,
  kAsleep = 2,
  kMispredict = 8,
  kIcacheMiss = 9,
  kLoad = 10,
  kStore = 11,
  kCycle = 16,
  kRetired = 17,
};

// Counters are numbered as the bits of mcountinhibit. Each is kept as an offset from its event's
// running total, so that an event costs one addition however many counters follow it.
class Counters {
 public:
  static constexpr unsigned kMcycle = 0;
  static constexpr unsigned kMinstret = 2;
  static constexpr unsigned kImplemented = 7;  // Higher numbers read 0.
  static constexpr unsigned kHpmBits = 40;

  Counters();

  void Count(Event event, std::uint64_t times = 1) { totals_[Index(event)] += times; }
  // Since reset, whatever the program has done to its counters.
  [[nodiscard]] std::uint64_t Total(Event event) const { return totals_[Index(event)]; }

  [[nodiscard]] std::uint64_t Read(unsigned number) const;
  [[nodiscard]] unsigned event(unsigned number) const;
  [[nodiscard]] unsigned inhibit() const { return inhibit_; }

  // A CSR instruction calls these before it is itself counted. They apply from the next one.
  void Write(unsigned number, std::uint64_t value);
  void Select(unsigned number, std::uint64_t event);
  void Inhibit(std::uint64_t mask);

 private:
  struct Counter {
    unsigned event = 0;
    std::uint64_t value = 0;  // When the event's total was...
    std::uint64_t mark = 0;   // ...this.
  };

  static constexpr unsigned Index(Event event) { return static_cast<unsigned>(event); }

  [[nodiscard]] std::uint64_t ValueAt(unsigned number, std::uint64_t total) const;
  [[nodiscard]] std::uint64_t TotalAfterCsrInstruction(unsigned event) const;
  void Settle(unsigned number);

  std::array<std::uint64_t, static_cast<unsigned>(Event::kRetired) + 1> totals_{};
  std::array<Counter, kImplemented> counters_{};
  unsigned inhibit_ = 0;
};

}  // namespace d1::golden

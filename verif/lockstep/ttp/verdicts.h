// Keeps the time for the TTPoE checker, and words its mismatches.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "verif/golden/ttp/ports.h"

namespace d1::lockstep::ttp {

// How far a queue's level, or the time that a step sees, may lag behind the trace.
inline constexpr std::uint64_t kLagCycles = 16;

// "peer 2, channel 0".
std::string LinkName(std::uint32_t peer, unsigned channel);

class Verdicts {
 public:
  explicit Verdicts(const golden::ttp::Sizes& sizes);

  // Cycles since reset.
  [[nodiscard]] std::uint64_t now() const { return now_; }
  void EndCycle() { ++now_; }
  // Cycles for which something that could happen may fail to.
  [[nodiscard]] std::uint64_t patience() const { return patience_; }

  // These throw Mismatch. `where` names a link or a port.
  [[noreturn]] void Fail(std::string_view where, std::string_view what, std::string_view expected,
                         std::string_view actual) const;
  // Counts the cycles in a row for which something is `due`, in `waited`.
  void Await(bool due, std::uint64_t& waited, std::string_view where, std::string_view what) const {
    waited = due ? waited + 1 : 0;
    if (waited > patience_) [[unlikely]] {
      Overdue(where, what, waited);
    }
  }
  [[noreturn]] void Overdue(std::string_view where, std::string_view what,
                            std::uint64_t cycles) const;

 private:
  std::uint64_t now_ = 0;
  std::uint64_t patience_;
};

}  // namespace d1::lockstep::ttp

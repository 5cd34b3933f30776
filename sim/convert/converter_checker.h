// Lockstep for rtl/fp/converter.sv: each output's value, flags and exact cycle.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "verif/golden/formats.h"

namespace d1::sim {

// One input of the converter.
struct ConverterJob {
  bool widen = false;
  std::uint32_t value = 0;
  golden::Conversion conversion;
};

golden::Converted GoldenConversion(const ConverterJob& job);

// fp_pkg::ConvertLatency.
inline constexpr std::uint64_t kConverterLatency = 3;

class ConverterChecker {
 public:
  // Call it once a cycle with what is valid on each side. Throws Mismatch.
  void Step(const std::optional<ConverterJob>& input,
            const std::optional<golden::Converted>& output);

 private:
  struct Pending {
    ConverterJob job;
    std::uint64_t element;
    std::uint64_t due;
  };

  std::deque<Pending> pending_;
  std::uint64_t cycle_ = 0;
  std::uint64_t elements_ = 0;
};

}  // namespace d1::sim

#include "sim/convert/converter_checker.h"

#include <fmt/core.h>

#include <string>

#include "sim/support/error.h"

namespace d1::sim {
namespace {

std::string Describe(const std::optional<golden::Converted>& result) {
  if (!result) return "no result";
  return fmt::format("{:#x} with cflags {:#x}", result->value, result->flags);
}

}  // namespace

golden::Converted GoldenConversion(const ConverterJob& job) {
  if (job.widen) return golden::Widen(job.value, job.conversion.format, job.conversion.bias);
  return golden::Narrow(job.value, job.conversion);
}

void ConverterChecker::Step(const std::optional<ConverterJob>& input,
                            const std::optional<golden::Converted>& output) {
  const bool due = !pending_.empty() && pending_.front().due == cycle_;
  const auto expected = due ? std::optional(GoldenConversion(pending_.front().job)) : std::nullopt;
  if (output != expected) {
    std::string where = fmt::format("mismatch in cycle {}", cycle_);
    if (due) {
      const Pending& oldest = pending_.front();
      where += fmt::format(", {} element {} ({:#x})", oldest.job.widen ? "widening" : "narrowing",
                           oldest.element, oldest.job.value);
    }
    throw Mismatch(cycle_, fmt::format("{}: expected {}, but the RTL gave {}", where,
                                       Describe(expected), Describe(output)));
  }
  if (due) pending_.pop_front();
  if (input) pending_.push_back({*input, elements_++, cycle_ + kConverterLatency});
  ++cycle_;
}

}  // namespace d1::sim

#include "verif/lockstep/ttp/verdicts.h"

#include <fmt/core.h>

#include "verif/golden/ttp/link.h"
#include "verif/lockstep/mismatch.h"
#include "verif/lockstep/reporter.h"

namespace d1::lockstep::ttp {

std::string LinkName(std::uint32_t peer, unsigned channel) {
  return fmt::format("peer {}, channel {}", peer, channel);
}

// Some waits, such as that for the tables to clear, grow with the endpoint.
Verdicts::Verdicts(const golden::ttp::Sizes& sizes)
    : patience_(kPatienceCycles + sizes.links + (sizes.replay_bytes / golden::ttp::kPageBytes)) {}

void Verdicts::Fail(std::string_view where, std::string_view what, std::string_view expected,
                    std::string_view actual) const {
  throw Mismatch(fmt::format("TTPoE mismatch in cycle {} ({}): {}\n  expected: {}\n  actual:   {}",
                             now_, where, what, expected, actual));
}

void Verdicts::Overdue(std::string_view where, std::string_view what, std::uint64_t cycles) const {
  Fail(where, "overdue", what, fmt::format("nothing for {} cycles", cycles));
}

}  // namespace d1::lockstep::ttp

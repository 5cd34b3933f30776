#include "verif/lockstep/access_order.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace d1::lockstep {

void AccessOrder::Add(const GrantedAccess& access, const Reporter& reporter) {
  for (Byte& byte :
       std::span(words_[access.address / 8]).subspan(access.address % 8, access.size)) {
    const std::uint64_t earlier = std::max(byte.last_written, access.writes ? byte.last_read : 0);
    if (access.cycle < earlier) {
      reporter.Fail(access.site, "order of the accesses to " + Hex(access.address),
                    "an earlier instruction's first",
                    fmt::format("this one, {} cycles before it", earlier - access.cycle));
    }
    std::uint64_t& last = access.writes ? byte.last_written : byte.last_read;
    last = std::max(last, access.cycle);
  }
}

}  // namespace d1::lockstep

#include "verif/lockstep/recorded_memory.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>

#include "verif/golden/bits.h"
#include "verif/golden/config.h"

namespace d1::lockstep {

using golden::kSramBase;

std::uint32_t RecordedMemory::Load(std::uint64_t address, unsigned size) {
  return Claim(address, size, /*writes=*/false);
}

void RecordedMemory::Store(std::uint64_t address, unsigned size, std::uint32_t value) {
  const std::uint32_t written = Claim(address, size, /*writes=*/true);
  const std::uint64_t expected = value & golden::LowMask(8 * size);
  if (written != expected) {
    reporter_.Fail(site_, "element stored at " + Hex(address), Hex(expected), Hex(written));
  }
}

std::uint32_t RecordedMemory::Claim(std::uint64_t address, unsigned size, bool writes) {
  for (; next_ < grants_.size(); ++next_) {
    Grant& grant = grants_[next_];
    const std::uint64_t lane = address - kSramBase - grant.line.offset;
    if (grant.writes != writes || lane >= kMaxLineBytes) continue;
    const std::uint64_t bytes = golden::LowMask(size) << lane;
    if ((grant.line.mask & bytes) != bytes) continue;

    grant.line.mask &= ~bytes;
    grant.claimed = true;
    order_.Add({site_, address, size, writes, grant.cycle}, reporter_);
    std::uint32_t value = 0;
    std::memcpy(&value, &grant.line.data.at(lane), size);
    return value;
  }
  reporter_.Fail(site_, "element at " + Hex(address), writes ? "a write" : "a read", "none");
}

void RecordedMemory::CheckNothingIsLeft(const golden::VectorOperation& operation) const {
  const std::uint64_t past = operation.scalar + (operation.vl * operation.vd.eew / 8);
  for (const Grant& grant : grants_) {
    if (grant.line.mask == 0 || (grant.claimed && !grant.writes)) continue;
    const std::uint64_t first = kSramBase + grant.line.offset + std::countr_zero(grant.line.mask);
    const bool masked_off = operation.access == golden::VectorAccess::kLoad && operation.masked &&
                            first < past &&
                            operation.scalar < first + std::popcount(grant.line.mask);
    if (grant.writes || !masked_off) {
      reporter_.Fail(site_, "access to " + Hex(first), "none", grant.writes ? "a write" : "a read");
    }
  }
}

}  // namespace d1::lockstep

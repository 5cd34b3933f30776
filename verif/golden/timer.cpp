#include "verif/golden/timer.h"

#include "verif/golden/bits.h"

namespace d1::golden {
namespace {

bool IsMtime(std::uint64_t address) { return address - kMtimeAddress < 8; }
std::uint64_t MtimecmpIndex(std::uint64_t address) { return (address - kMtimecmpAddress) / 8; }

}  // namespace

bool Timer::Accepts(std::uint64_t address, unsigned size) const {
  if (IsMsip(address)) {
    return size == 4;
  }
  return size >= 4 && (IsMtime(address) || MtimecmpIndex(address) < mtimecmp_.size());
}

std::uint64_t Timer::Load(std::uint64_t address, unsigned size) const {
  if (IsMsip(address)) {
    return msip_[(address - kMsipAddress) / 4];
  }
  const std::uint64_t word = IsMtime(address) ? mtime_ : mtimecmp_[MtimecmpIndex(address)];
  return word >> (8 * (address % 8)) & LowMask(8 * size);
}

void Timer::Store(std::uint64_t address, unsigned size, std::uint64_t value) {
  if (IsMsip(address)) {
    msip_[(address - kMsipAddress) / 4] = value & 1;
    return;
  }
  std::uint64_t& word = IsMtime(address) ? mtime_ : mtimecmp_[MtimecmpIndex(address)];
  const unsigned shift = 8 * (address % 8);
  const std::uint64_t mask = LowMask(8 * size) << shift;
  word = (word & ~mask) | (value << shift & mask);
}

}  // namespace d1::golden

#include "verif/golden/ttp/link_table.h"

namespace d1::golden::ttp {

unsigned LinkTable::SetOf(std::uint32_t peer, unsigned channel) const {
  return (3 * (peer ^ peer >> 12) + channel) % (size() / kWays);
}

std::optional<unsigned> LinkTable::Find(std::uint32_t peer, unsigned channel) const {
  const unsigned first = kWays * SetOf(peer, channel);
  for (unsigned entry = first; entry < first + kWays; ++entry) {
    const Link& link = links_[entry];
    if (link.used && link.peer == peer && link.channel == channel) return entry;
  }
  return std::nullopt;
}

LinkTable::Room LinkTable::FindRoom(unsigned set, std::uint32_t evictions) const {
  const unsigned first = kWays * set;
  for (unsigned entry = first; entry < first + kWays; ++entry) {
    if (!links_[entry].used) return {entry, false, std::nullopt};
  }
  bool coming = false;
  for (unsigned entry = first; entry < first + kWays; ++entry) {
    const Link& link = links_[entry];
    if (link.Vacant()) return {entry, false, std::nullopt};
    coming |=
        link.Ended() || (link.state == State::kCloseSent && link.retries == 0 && !link.postponed);
  }
  for (unsigned i = 0; i < kWays && !coming; ++i) {
    const unsigned entry = first + ((evictions + i) % kWays);
    if (links_[entry].Idle()) return {std::nullopt, true, entry};
  }
  return {std::nullopt, coming, std::nullopt};
}

}  // namespace d1::golden::ttp

// Sets of four ways: where a link is, where a new one goes, and which makes room for it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "verif/golden/ttp/link.h"

namespace d1::golden::ttp {

inline constexpr unsigned kWays = 4;

// Entries are numbered 4 * set + way.
class LinkTable {
 public:
  // What a set offers a link that is not in it.
  struct Room {
    std::optional<unsigned> way;
    bool coming = false;  // A link is closing, or will leave its quarantine.
    std::optional<unsigned> victim;
  };

  explicit LinkTable(unsigned links) : links_(links) {}

  [[nodiscard]] unsigned SetOf(std::uint32_t peer, unsigned channel) const;
  [[nodiscard]] std::optional<unsigned> Find(std::uint32_t peer, unsigned channel) const;
  [[nodiscard]] Room FindRoom(unsigned set, std::uint32_t evictions) const;

  Link& operator[](unsigned entry) { return links_.at(entry); }
  const Link& operator[](unsigned entry) const { return links_.at(entry); }
  [[nodiscard]] unsigned size() const { return links_.size(); }

 private:
  std::vector<Link> links_;
};

}  // namespace d1::golden::ttp

// What a scene's memories hold before a run and must hold after it. Its copy is a plain loop over
// bytes, which shares nothing with the golden model but the descriptor's layout.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "verif/golden/dma/descriptor.h"

namespace d1::test {

class PlainMemory {
 public:
  struct Area {
    std::vector<std::uint8_t> before;
    std::vector<std::uint8_t> after;
    std::vector<bool> may_stay;  // As it was before.
  };

  // By global address. A node's SRAM goes by the node's coordinates.
  void Add(std::uint64_t address, const std::vector<std::uint8_t>& bytes);
  [[nodiscard]] const std::map<std::uint64_t, Area>& areas() const { return areas_; }

  // As the node at `here` would, up to the first index that is too large. It leaves out a signal
  // to a semaphore. Without `certain`, any byte may also stay as it was.
  void Copy(golden::Stop here, const golden::Descriptor& descriptor, bool certain = true);

  // Names the first byte of the area at this address that `actual` has wrong; or is empty.
  [[nodiscard]] std::string Difference(std::uint64_t address,
                                       std::span<const std::uint8_t> actual) const;

 private:
  std::map<std::uint64_t, Area> areas_;
};

}  // namespace d1::test

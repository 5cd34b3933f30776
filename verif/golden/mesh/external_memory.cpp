#include "verif/golden/mesh/external_memory.h"

#include <algorithm>

namespace d1::golden {

void ExternalMemory::Read(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
  while (!bytes.empty()) {
    const std::size_t size = std::min(bytes.size(), kPageBytes - offset % kPageBytes);
    if (const auto page = pages_.find(offset / kPageBytes); page != pages_.end()) {
      std::copy_n(&page->second[offset % kPageBytes], size, bytes.begin());
    } else {
      std::fill_n(bytes.begin(), size, 0);
    }
    offset += size;
    bytes = bytes.subspan(size);
  }
}

void ExternalMemory::Write(std::uint64_t offset, std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const std::size_t size = std::min(bytes.size(), kPageBytes - offset % kPageBytes);
    std::copy_n(bytes.begin(), size, &pages_[offset / kPageBytes][offset % kPageBytes]);
    offset += size;
    bytes = bytes.subspan(size);
  }
}

}  // namespace d1::golden

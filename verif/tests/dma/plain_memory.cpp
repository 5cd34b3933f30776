#include "verif/tests/dma/plain_memory.h"

#include <fmt/core.h>

#include <iterator>
#include <utility>

#include "verif/golden/mesh/address.h"

namespace d1::test {

void PlainMemory::Add(std::uint64_t address, const std::vector<std::uint8_t>& bytes) {
  areas_[address] = {bytes, bytes, std::vector<bool>(bytes.size())};
}

void PlainMemory::Copy(golden::Stop here, const golden::Descriptor& descriptor, bool certain) {
  namespace mode = golden::dma_mode;
  const golden::Descriptor& d = descriptor;
  const auto find = [&](std::uint64_t address) {
    if (address >> 28 == 8) address += golden::NodeAddress(here) - golden::kSramBase;
    auto& [first, area] = *std::prev(areas_.upper_bound(address));
    return std::pair(&area, address - first);
  };
  const auto load = [&](std::uint64_t address) {
    const auto [area, offset] = find(address);
    return area->after.at(offset);
  };
  const auto store = [&](std::uint64_t address, std::uint8_t byte) {
    const auto [area, offset] = find(address);
    area->after.at(offset) = byte;
    area->may_stay[offset] = !certain;
  };

  const int pad = d.Has(mode::kPad) ? 1 : 0;
  const std::int64_t rows = d.rows;
  const std::int64_t bytes = d.bytes;
  const bool has_width = bytes + pad * (d.left + d.right) > 0;
  for (std::int64_t row = -pad * d.top; has_width && row < rows + pad * d.bottom; ++row) {
    const bool has_data = row >= 0 && row < rows && bytes > 0;
    std::uint64_t from = row;
    std::uint64_t to = d.Has(mode::kStream) ? 0 : row + pad * d.top;
    if (has_data && d.Has(mode::kGather | mode::kScatter)) {
      std::uint32_t index = 0;
      for (int byte = 0; byte < 4; ++byte) index |= load(d.indices + 4 * row + byte) << 8 * byte;
      if (index >= d.table_rows) return;
      (d.Has(mode::kGather) ? from : to) = index;
    }
    for (std::int64_t column = -pad * d.left; column < bytes + pad * d.right; ++column) {
      const bool is_data = has_data && column >= 0 && column < bytes;
      store(d.destination + to * d.destination_stride + pad * d.left + column,
            is_data ? load(d.source + from * d.source_stride + column) : 0);
    }
  }
  const bool to_semaphore =
      golden::RegionOf(d.signal) != golden::Region::kExternal && golden::IsSemaphore(d.signal, 4);
  for (int byte = 0; d.signal != 0 && !to_semaphore && byte < 4; ++byte) {
    store(d.signal + byte, d.Amount() >> 8 * byte);
  }
}

std::string PlainMemory::Difference(std::uint64_t address,
                                    std::span<const std::uint8_t> actual) const {
  const Area& area = areas_.at(address);
  for (std::size_t index = 0; index < actual.size(); ++index) {
    if (actual[index] != area.after[index] &&
        !(area.may_stay[index] && actual[index] == area.before[index])) {
      return fmt::format("the byte at {:#x} was {:#x}, and is {:#x} in place of {:#x}",
                         address + index, area.before[index], actual[index], area.after[index]);
    }
  }
  return "";
}

}  // namespace d1::test

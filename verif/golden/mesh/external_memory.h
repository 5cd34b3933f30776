// The bytes of external memory, by their AXI address. They are zero at first, and take room on the
// host only once written. The caller keeps to the memory's size.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>

namespace d1::golden {

class ExternalMemory {
 public:
  void Read(std::uint64_t offset, std::span<std::uint8_t> bytes) const;
  void Write(std::uint64_t offset, std::span<const std::uint8_t> bytes);

 private:
  static constexpr std::uint64_t kPageBytes = 4096;

  std::unordered_map<std::uint64_t, std::array<std::uint8_t, kPageBytes>> pages_;
};

}  // namespace d1::golden

// The memory-mapped timer and software interrupts.
#pragma once

#include <cstdint>
#include <vector>

namespace d1::golden {

inline constexpr std::uint64_t kMsipAddress = 0x0200'0000;
inline constexpr std::uint64_t kMtimecmpAddress = 0x0200'4000;
inline constexpr std::uint64_t kMtimeAddress = 0x0200'BFF8;

// Bits of mip and mie.
namespace irq {
inline constexpr std::uint32_t kSoftware = 1 << 3;
inline constexpr std::uint32_t kTimer = 1 << 7;
inline constexpr std::uint32_t kMemoryError = 1 << 16;
inline constexpr std::uint32_t kDmaFault = 1 << 17;
inline constexpr std::uint32_t kAll = kSoftware | kTimer | kMemoryError | kDmaFault;
}  // namespace irq

class Timer {
 public:
  explicit Timer(unsigned threads) : msip_(threads), mtimecmp_(threads, ~0ULL) {}

  // Whether a register takes this aligned access. Load and Store need that.
  [[nodiscard]] bool Accepts(std::uint64_t address, unsigned size) const;
  [[nodiscard]] std::uint64_t Load(std::uint64_t address, unsigned size) const;
  void Store(std::uint64_t address, unsigned size, std::uint64_t value);

  void Advance(std::uint64_t cycles) { mtime_ += cycles; }

  [[nodiscard]] std::uint64_t mtime() const { return mtime_; }
  [[nodiscard]] std::uint64_t mtimecmp(unsigned thread) const { return mtimecmp_[thread]; }

  // The timer's bits of the thread's mip.
  [[nodiscard]] std::uint32_t Pending(unsigned thread) const {
    return (msip_[thread] != 0 ? irq::kSoftware : 0) |
           (mtime_ >= mtimecmp_[thread] ? irq::kTimer : 0);
  }

 private:
  [[nodiscard]] bool IsMsip(std::uint64_t address) const {
    return (address - kMsipAddress) / 4 < msip_.size();
  }

  std::vector<std::uint8_t> msip_;
  std::vector<std::uint64_t> mtimecmp_;
  std::uint64_t mtime_ = 0;
};

}  // namespace d1::golden

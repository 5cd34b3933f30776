// The SRAM's bytes, and the threads' reservations of them. Addresses are from kSramBase up, and the
// caller makes sure that Contains holds.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "verif/golden/config.h"

namespace d1::golden {

static_assert(std::endian::native == std::endian::little,
              "words are copied as the host holds them");

// The aligned 64-bit word that holds an address.
constexpr std::uint64_t WordOf(std::uint64_t address) { return address & ~7ULL; }

class Sram {
 public:
  explicit Sram(const Config& config) : bytes_(config.sram_bytes), reservations_(config.threads) {}

  [[nodiscard]] bool Contains(std::uint64_t address, std::uint64_t size) const {
    const std::uint64_t offset = address - kSramBase;
    return offset <= bytes_.size() && size <= bytes_.size() - offset;
  }

  [[nodiscard]] std::span<const std::uint8_t> bytes() const { return bytes_; }

  [[nodiscard]] std::span<const std::uint8_t> Read(std::uint64_t address, std::size_t size) const {
    return bytes().subspan(address - kSramBase, size);
  }

  template <typename Word>
  [[nodiscard]] Word Load(std::uint64_t address) const {
    Word word{};
    std::memcpy(&word, &bytes_[address - kSramBase], sizeof word);
    return word;
  }

  void Write(std::uint64_t address, std::span<const std::uint8_t> bytes) {
    if (bytes.empty()) {
      return;
    }
    std::memcpy(&bytes_[address - kSramBase], bytes.data(), bytes.size());
    for (std::uint64_t& word : reservations_) {
      if (word >= WordOf(address) && word < address + bytes.size()) {
        word = kNoReservation;
      }
    }
  }

  void Reserve(unsigned thread, std::uint64_t address) { reservations_[thread] = WordOf(address); }

  // Ends the thread's reservation, and tells whether it was of this address.
  bool Redeem(unsigned thread, std::uint64_t address) {
    const bool held = reservations_[thread] == WordOf(address);
    reservations_[thread] = kNoReservation;
    return held;
  }

 private:
  static constexpr std::uint64_t kNoReservation = 0;

  std::vector<std::uint8_t> bytes_;
  std::vector<std::uint64_t> reservations_;
};

}  // namespace d1::golden

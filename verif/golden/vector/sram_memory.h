// Vector accesses that take effect in the model's SRAM at once.
#pragma once

#include <array>
#include <bit>

#include "verif/golden/sram.h"
#include "verif/golden/vector/operation.h"

namespace d1::golden {

class SramMemory final : public VectorMemory {
 public:
  explicit SramMemory(Sram& sram) : sram_(sram) {}

  std::uint32_t Load(std::uint64_t address, unsigned size) override {
    return sram_.Load<std::uint64_t>(WordOf(address)) >> (8 * (address % 8)) & LowMask(8 * size);
  }

  void Store(std::uint64_t address, unsigned size, std::uint32_t value) override {
    const auto bytes = std::bit_cast<std::array<std::uint8_t, 4>>(value);
    sram_.Write(address, std::span(bytes).first(size));
  }

 private:
  Sram& sram_;
};

}  // namespace d1::golden

#include "verif/golden/random_bits.h"

#include <bit>
#include <cstdint>
#include <utility>

namespace d1::golden {

std::uint32_t RandomBits(std::uint32_t seed, std::uint32_t index) {
  auto left = static_cast<std::uint16_t>(index >> 16);
  auto right = static_cast<std::uint16_t>(index);
  for (unsigned round = 0; round < 16; ++round) {
    if (round == 0 || round == 4) {
      left ^= static_cast<std::uint16_t>(seed >> 16);
      right ^= static_cast<std::uint16_t>(seed);
    }
    const auto constant = static_cast<std::uint16_t>(0x9E37 * (round + 1));
    right ^= (std::rotl(left, 1) & std::rotl(left, 8)) ^ std::rotl(left, 2) ^ constant;
    std::swap(left, right);
  }
  return (std::uint32_t{left} << 8) | (right >> 8);
}

}  // namespace d1::golden

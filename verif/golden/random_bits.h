// The counter-based generator of stochastic rounding, as docs/numerics.md defines it.
#pragma once

#include <cstdint>

namespace d1::golden {

inline constexpr int kRandomBits = 24;

// The kRandomBits-bit integer that rounds element `index` of a tensor.
std::uint32_t RandomBits(std::uint32_t seed, std::uint32_t index);

}  // namespace d1::golden

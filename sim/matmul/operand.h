// A host array rounded to one of the MXU's input formats.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/npy/npy.h"
#include "verif/golden/formats.h"

namespace d1::sim {

struct OperandFormat {
  std::string_view name;
  golden::Format format;
};

inline constexpr std::array<OperandFormat, 3> kOperandFormats{{
    {"bf16", golden::Format::kBf16},
    {"cf8_143", golden::Format::kCf8143},
    {"cf8_152", golden::Format::kCf8152},
}};

struct RoundedOperand {
  std::vector<std::uint8_t> codes;  // Little-endian, in the array's order.
  unsigned bias = 0;                // 0 for BF16.
  // Elements that became CFloat8's largest value from beyond it or from NaN, or BF16's infinity
  // from a finite number.
  std::uint64_t saturated = 0;
  std::uint64_t saturated_nans = 0;  // How many of those were NaN.
  std::uint64_t zeroed = 0;          // Nonzero elements that the MXU will take as zero.
};

// Rounds each element once, to nearest. Without `bias`, a CFloat8 format gets the largest that
// holds the biggest finite element, or 0 if none does.
RoundedOperand RoundOperand(const NpyArray& array, golden::Format format,
                            std::optional<unsigned> bias = std::nullopt);

}  // namespace d1::sim

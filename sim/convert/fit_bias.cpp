#include "sim/convert/fit_bias.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace d1::sim {

using golden::Format;

unsigned FitBias(const NpyArray& values, Format format) {
  double biggest = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double value = values.Value(i);
    if (std::isfinite(value)) biggest = std::max(biggest, std::abs(value));
  }
  const std::uint32_t largest_code = format == Format::kShp ? 0x7FFF : 0x7F;
  unsigned bias = golden::kMaxBias;
  while (bias > 0 &&
         std::bit_cast<float>(golden::Widen(largest_code, format, bias).value) < biggest) {
    --bias;
  }
  return bias;
}

}  // namespace d1::sim

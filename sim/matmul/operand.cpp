#include "sim/matmul/operand.h"

#include <cstddef>
#include <cstdint>
#include <optional>

#include "sim/convert/fit_bias.h"
#include "sim/npy/npy.h"
#include "verif/golden/formats.h"
#include "verif/golden/fp32.h"

namespace d1::sim {

namespace fp32 = golden::fp32;
using golden::Format;

RoundedOperand RoundOperand(const NpyArray& array, Format format, std::optional<unsigned> bias) {
  RoundedOperand operand;
  if (format != Format::kBf16) {
    operand.bias = bias ? *bias : FitBias(array, format);
  }
  for (std::size_t i = 0; i < array.size(); ++i) {
    const std::uint32_t input = array.Fp32RoundedToOdd(i);
    const auto [code, flags] = golden::Narrow(input, {.format = format, .bias = operand.bias});
    for (unsigned byte = 0; byte < golden::ElementBytes(format); ++byte) {
      operand.codes.push_back(static_cast<std::uint8_t>(code >> (8 * byte)));
    }

    const std::uint32_t output = golden::Widen(code, format, operand.bias).value;
    const bool lost_nan = fp32::IsNan(input) && !fp32::IsNan(output);
    operand.saturated += lost_nan || (flags & golden::cflag::kOverflow) != 0;
    operand.saturated_nans += lost_nan;
    operand.zeroed += !fp32::IsZero(input) && (fp32::IsZero(output) || fp32::IsSubnormal(output));
  }
  return operand;
}

}  // namespace d1::sim

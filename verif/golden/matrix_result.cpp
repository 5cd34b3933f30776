// What an accepted matrix command writes: its operands from SRAM, the product, the output stage.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "verif/golden/formats.h"
#include "verif/golden/fp32.h"
#include "verif/golden/matrix.h"
#include "verif/golden/matrix_product.h"

namespace d1::golden {
namespace {

using Sram = std::span<const std::uint8_t>;

// The FP32 value of an operand's element, by its place in the product.
std::uint32_t Element(const MatrixOperand& operand, std::uint64_t row, std::uint64_t column,
                      Sram sram) {
  const unsigned size = ElementBytes(operand.format);
  const std::uint64_t offset = operand.bytes.RowAddress(operand.transposed ? column : row) +
                               ((operand.transposed ? row : column) * size) - kMatrixSramBase;
  std::uint32_t code = 0;
  for (unsigned byte = 0; byte < size; ++byte) {
    code |= std::uint32_t{sram[offset + byte]} << (8 * byte);
  }
  return Widen(code, operand.format, operand.bias).value;
}

// A rectangle of an operand as a dense array: FP32 bits, or their upper halves, which are BF16.
template <typename Bits>
std::vector<Bits> Gather(const MatrixOperand& operand, std::uint64_t first_row, std::uint64_t rows,
                         std::uint64_t first_column, std::uint64_t columns, Sram sram) {
  std::vector<Bits> dense;
  dense.reserve(rows * columns);
  for (std::uint64_t row = first_row; row < first_row + rows; ++row) {
    for (std::uint64_t column = first_column; column < first_column + columns; ++column) {
      const std::uint32_t value = Element(operand, row, column, sram);
      dense.push_back(static_cast<Bits>(value >> (32 - 8 * sizeof(Bits))));
    }
  }
  return dense;
}

// Goes a block at a time, because rows that share bytes can make A and B far larger than SRAM.
std::vector<std::uint32_t> Sums(const MatrixCommand& command, Sram sram) {
  const auto [m, n, k] = command.shape;
  std::vector<std::uint32_t> sums;
  if (command.accumulate) {
    sums = Gather<std::uint32_t>(command.c, 0, m, 0, n, sram);
  }
  for (std::uint64_t first = 0; first == 0 || first < k; first += kMatrixBlock) {
    const std::uint64_t depth = std::min<std::uint64_t>(kMatrixBlock, k - first);
    sums = MatrixProduct({.m = m, .n = n, .k = depth},
                         Gather<std::uint16_t>(command.a, 0, m, first, depth, sram),
                         Gather<std::uint16_t>(command.b, first, depth, 0, n, sram), sums);
  }
  return sums;
}

std::uint32_t Flushed(std::uint32_t x) { return fp32::IsZero(x) || fp32::IsSubnormal(x) ? 0 : x; }

}  // namespace

MatrixResult ComputeMatrixCommand(const MatrixCommand& command, Sram sram) {
  MatrixResult result;
  if (command.c.bytes.rows == 0) {
    return result;
  }
  const MatrixOperand bias_vector{.bytes = command.bias_vector, .format = Format::kFp32};
  const std::vector<std::uint32_t> sums = Sums(command, sram);
  for (std::size_t at = 0; at < sums.size(); ++at) {
    const auto i = static_cast<std::uint32_t>(at / command.shape.n);
    const auto j = static_cast<std::uint32_t>(at % command.shape.n);
    std::uint32_t sum = sums[at];
    if (command.add_bias) {
      const std::uint32_t bias = Flushed(Element(bias_vector, 0, j, sram));
      sum = Flushed(fp32::Add(sum, bias, Rounding::kNearestEven).value);
    }
    if (command.relu && fp32::IsNegative(sum)) {  // The only NaN here is positive.
      sum = 0;
    }
    const Converted stored =
        Narrow(sum, {.format = command.c.format,
                     .bias = command.c.bias,
                     .stochastic = command.stochastic,
                     .seed = command.seed,
                     .index = command.first_index + (i * command.index_stride) + j});
    result.flags |= stored.flags;
    for (unsigned byte = 0; byte < ElementBytes(command.c.format); ++byte) {
      result.c.push_back(static_cast<std::uint8_t>(stored.value >> (8 * byte)));
    }
  }
  return result;
}

void StoreMatrixResult(const MatrixCommand& command, const MatrixResult& result,
                       std::span<std::uint8_t> sram) {
  const ByteRows& c = command.c.bytes;
  for (std::uint64_t row = 0; row < c.rows; ++row) {
    std::ranges::copy(std::span(result.c).subspan(row * c.row_bytes, c.row_bytes),
                      sram.subspan(c.RowAddress(row) - kMatrixSramBase).begin());
  }
}

}  // namespace d1::golden

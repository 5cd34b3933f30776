// Matrix commands for the MXU's tests: their modes, their places in SRAM and their data.
#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "verif/golden/matrix.h"

namespace d1::test {

struct OperandMode {
  golden::Format format = golden::Format::kBf16;
  unsigned bias = 0;
  bool transposed = false;
};

struct Product {
  golden::MatrixShape shape{};
  OperandMode a{};
  OperandMode b{};
  OperandMode c{.format = golden::Format::kFp32};
  bool accumulate = false;
  bool add_bias = false;
  bool relu = false;
  bool stochastic = false;

  [[nodiscard]] std::uint64_t Mode() const;
};

// Any formats, transposes and options, with biases that suit values near 1.
Product RandomProduct(const golden::MatrixShape& shape, std::mt19937_64& random);

enum class Values : std::uint8_t {
  kGaussian,
  kFewBits,  // Of very different sizes, so that sums cancel and roundings tie.
  kExtreme,  // Finite, with results near both ends of FP32's range.
  kSpecial,  // Now and then a zero, subnormal, infinity or NaN.
};

// FP32 bits.
std::uint32_t RandomValue(Values values, std::mt19937_64& random);

enum class Layout : std::uint8_t {
  kDense,      // Each operand starts at a multiple of 256, and its rows touch.
  kScattered,  // Only elements are aligned, and rows may have gaps.
};

// Fills `sram` with ones, then with the operands. Returns the parameters that describe them.
golden::MatrixRegisters Place(const Product& product, Values values, Layout layout,
                              std::span<std::uint8_t> sram, std::mt19937_64& random);

// The rows of C, with no gaps between them.
std::vector<std::uint8_t> ResultBytes(const Product& product,
                                      const golden::MatrixRegisters& registers,
                                      std::span<const std::uint8_t> sram);

}  // namespace d1::test

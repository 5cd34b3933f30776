#include "verif/tests/mxu/products.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <stdexcept>

namespace d1::test {
namespace {

using golden::Format;

std::uint64_t ModeField(const OperandMode& mode) {
  return static_cast<unsigned>(mode.format) | (mode.transposed ? 8U : 0U) | mode.bias << 8;
}

OperandMode RandomOperandMode(std::mt19937_64& random) {
  const auto format = static_cast<Format>(random() % 3);
  const unsigned centre = format == Format::kCf8143 ? 8 : 16;
  const unsigned bias = random() % 8 == 0 ? random() % 64 : centre - 2 + (random() % 5);
  return {format, bias, random() % 2 == 0};
}

// Lays matrices out one after another.
class Placer {
 public:
  Placer(Values values, Layout layout, std::span<std::uint8_t> sram, std::mt19937_64& random)
      : values_(values), layout_(layout), sram_(sram), random_(random) {}

  void Place(std::uint64_t rows, std::uint64_t cols, const OperandMode& mode,
             std::uint64_t& address, std::uint64_t& stride) {
    if (mode.transposed) std::swap(rows, cols);
    const unsigned size = golden::ElementBytes(mode.format);
    const bool scattered = layout_ == Layout::kScattered;
    const std::uint64_t offset =
        ((end_ + 255) / 256 * 256) + (scattered ? random_() % 64 * size : 0);
    address = golden::kMatrixSramBase + offset;
    stride = (cols + (scattered && random_() % 4 != 0 ? random_() % 20 : 0)) * size;
    end_ = offset + (rows * stride);
    if (end_ > sram_.size()) throw std::length_error("the test's operands do not fit");
    for (std::uint64_t i = 0; i < rows * cols; ++i) {
      const std::uint32_t value = RandomValue(values_, random_);
      const std::uint32_t code = mode.format == Format::kBf16
                                     ? value >> 16
                                     : golden::Narrow(value, {mode.format, mode.bias}).value;
      std::memcpy(&sram_[offset + (i / cols * stride) + (i % cols * size)], &code, size);
    }
  }

 private:
  Values values_;
  Layout layout_;
  std::span<std::uint8_t> sram_;
  std::mt19937_64& random_;
  std::uint64_t end_ = 0;
};

}  // namespace

std::uint64_t Product::Mode() const {
  const std::uint64_t options =
      (accumulate ? 1 : 0) | (add_bias ? 2 : 0) | (relu ? 4 : 0) | (stochastic ? 8 : 0);
  return ModeField(a) | ModeField(b) << 16 | ModeField(c) << 32 | options << 48;
}

Product RandomProduct(const golden::MatrixShape& shape, std::mt19937_64& random) {
  Product product{shape, RandomOperandMode(random), RandomOperandMode(random),
                  RandomOperandMode(random)};
  product.c.transposed = false;
  if (random() % 2 == 0) product.c.format = Format::kFp32;
  product.accumulate = random() % 2 == 0;
  product.add_bias = random() % 2 == 0;
  product.relu = random() % 4 == 0;
  product.stochastic = random() % 2 == 0;
  return product;
}

std::uint32_t RandomValue(Values values, std::mt19937_64& random) {
  const auto compose = [&](std::uint32_t exponent, std::uint32_t fraction) {
    return static_cast<std::uint32_t>(random() % 2 << 31 | exponent << 23 | (fraction & 0x7F'FFFF));
  };
  switch (values) {
    case Values::kFewBits: {
      constexpr std::array<std::uint32_t, 6> kFractions{0, 0, 1, 0x1'0000, 0x40'0000, 0x7F'FFFF};
      const std::uint32_t drop = random() % 2 == 0 ? 0 : random() % 28;
      return compose(127 - drop, kFractions[random() % kFractions.size()]);
    }
    case Values::kExtreme: {
      constexpr std::array<std::uint32_t, 8> kExponents{0, 1, 62, 62, 62, 126, 189, 252};
      return compose(kExponents[random() % kExponents.size()] + (random() % 3), random());
    }
    case Values::kSpecial:
      switch (random() % 48) {
        case 0:
          return compose(255, random());
        case 1:
        case 2:
        case 3:
          return compose(255, 0);
        case 4:
        case 5:
          return compose(0, random());
        case 6:
        case 7:
        case 8:
          return compose(0, 0);
        default:
          break;
      }
      break;
    case Values::kGaussian:
      break;
  }
  return std::bit_cast<std::uint32_t>(std::normal_distribution<float>{}(random));
}

golden::MatrixRegisters Place(const Product& product, Values values, Layout layout,
                              std::span<std::uint8_t> sram, std::mt19937_64& random) {
  const auto [m, n, k] = product.shape;
  golden::MatrixRegisters registers{
      .shape_mn = m | n << 32, .shape_k = k, .random_seed = random(), .random_index = random()};
  std::ranges::fill(sram, 0xFF);
  Placer placer{values, layout, sram, random};
  std::uint64_t bias_stride = 0;
  placer.Place(m, k, product.a, registers.a_address, registers.a_stride);
  placer.Place(k, n, product.b, registers.b_address, registers.b_stride);
  placer.Place(m, n, product.c, registers.c_address, registers.c_stride);
  placer.Place(1, n, {.format = Format::kFp32}, registers.bias_address, bias_stride);
  return registers;
}

std::vector<std::uint8_t> ResultBytes(const Product& product,
                                      const golden::MatrixRegisters& registers,
                                      std::span<const std::uint8_t> sram) {
  const golden::ByteRows c = golden::DecodeMatrixCommand(registers, product.Mode()).c.bytes;
  std::vector<std::uint8_t> bytes;
  for (std::uint64_t row = 0; row < c.rows; ++row) {
    const auto stored = sram.subspan(c.RowAddress(row) - golden::kMatrixSramBase, c.row_bytes);
    bytes.insert(bytes.end(), stored.begin(), stored.end());
  }
  return bytes;
}

}  // namespace d1::test

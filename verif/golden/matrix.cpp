// Decoding and checking of the matrix command. matrix_result.cpp computes it.
#include "verif/golden/matrix.h"

#include <cstdint>
#include <optional>

#include "verif/golden/formats.h"

namespace d1::golden {
namespace {

constexpr std::uint64_t kListedModeBits = 0x000F'3F07'3F0F'3F0F;
constexpr std::uint64_t kSizeLimit = std::uint64_t{1} << 24;

// An mtval is one of the first two, or an operand's number plus what is wrong with it.
constexpr std::uint64_t kBadMode = 0x01;
constexpr std::uint64_t kBadShape = 0x02;
constexpr std::uint64_t kOperandA = 0x10;
constexpr std::uint64_t kOperandB = 0x20;
constexpr std::uint64_t kOperandC = 0x30;
constexpr std::uint64_t kBiasVector = 0x40;
constexpr std::uint64_t kMisaligned = 1;
constexpr std::uint64_t kStrideTooLarge = 2;
constexpr std::uint64_t kOutsideSram = 3;
constexpr std::uint64_t kRowsOverlap = 4;

bool Bit(std::uint64_t word, int index) { return ((word >> index) & 1) != 0; }

// An operand of `rows` x `columns`, described by the low 16 bits of `mode`.
MatrixOperand DecodeOperand(std::uint64_t mode, std::uint64_t address, std::uint64_t stride,
                            std::uint64_t rows, std::uint64_t columns, bool used) {
  MatrixOperand operand{.bytes = {.address = address, .stride = stride},
                        .format = static_cast<Format>(mode & 7),
                        .bias = static_cast<unsigned>((mode >> 8) & kMaxBias),
                        .transposed = Bit(mode, 3)};
  if (used) {
    operand.bytes.rows = operand.transposed ? columns : rows;
    operand.bytes.row_bytes = (operand.transposed ? rows : columns) * ElementBytes(operand.format);
  }
  return operand;
}

bool IsInputFormat(Format format) { return format <= Format::kCf8152; }

// What is wrong with an operand's place in memory, or 0.
std::uint64_t PlacementFault(const ByteRows& bytes, Format format, std::uint64_t sram_bytes) {
  if (bytes.rows == 0) {
    return 0;
  }
  if ((bytes.address | bytes.stride) % ElementBytes(format) != 0) {
    return kMisaligned;
  }
  if (bytes.stride >= kSizeLimit) {
    return kStrideTooLarge;
  }
  const std::uint64_t offset = bytes.address - kMatrixSramBase;  // Huge if below the base.
  const std::uint64_t extent = ((bytes.rows - 1) * bytes.stride) + bytes.row_bytes;
  return offset > sram_bytes || extent > sram_bytes - offset ? kOutsideSram : 0;
}

}  // namespace

bool ByteRows::Overlaps(std::uint64_t first, std::uint64_t size) const {
  if (rows == 0 || size == 0) {
    return false;
  }
  // Only the earliest row that ends after `first` need be looked at.
  std::uint64_t row = 0;
  if (first >= address + row_bytes) {
    row = stride == 0 ? rows : ((first - address - row_bytes) / stride) + 1;
  }
  return row < rows && RowAddress(row) < first + size;
}

bool ByteRows::Overlaps(const ByteRows& other) const {
  for (std::uint64_t row = 0; row < other.rows; ++row) {
    if (Overlaps(other.RowAddress(row), other.row_bytes)) {
      return true;
    }
  }
  return false;
}

MatrixCommand DecodeMatrixCommand(const MatrixRegisters& registers, std::uint64_t mode) {
  const std::uint64_t m = registers.shape_mn & UINT32_MAX;
  const std::uint64_t n = registers.shape_mn >> 32;
  const std::uint64_t k = registers.shape_k;
  const bool writes = m != 0 && n != 0;
  const bool multiplies = writes && k != 0;
  const bool add_bias = Bit(mode, 49);
  return {
      .shape = {.m = m, .n = n, .k = k},
      .a = DecodeOperand(mode, registers.a_address, registers.a_stride, m, k, multiplies),
      .b = DecodeOperand(mode >> 16, registers.b_address, registers.b_stride, k, n, multiplies),
      .c = DecodeOperand(mode >> 32, registers.c_address, registers.c_stride, m, n, writes),
      .bias_vector = {.address = registers.bias_address,
                      .rows = writes && add_bias ? 1U : 0U,
                      .row_bytes = n * ElementBytes(Format::kFp32)},
      .accumulate = Bit(mode, 48),
      .add_bias = add_bias,
      .relu = Bit(mode, 50),
      .stochastic = Bit(mode, 51),
      .seed = static_cast<std::uint32_t>(registers.random_seed),
      .first_index = static_cast<std::uint32_t>(registers.random_index),
      .index_stride = static_cast<std::uint32_t>(registers.random_index >> 32),
  };
}

std::optional<std::uint64_t> MatrixRefusal(const MatrixRegisters& registers, std::uint64_t mode,
                                           std::uint64_t sram_bytes) {
  const MatrixCommand command = DecodeMatrixCommand(registers, mode);
  const MatrixOperand& c = command.c;
  if ((mode & ~kListedModeBits) != 0 || !IsInputFormat(command.a.format) ||
      !IsInputFormat(command.b.format) || !(IsInputFormat(c.format) || c.format == Format::kFp32)) {
    return kBadMode;
  }
  if ((command.shape.m | command.shape.n | command.shape.k) >= kSizeLimit) {
    return kBadShape;
  }
  if (const auto fault = PlacementFault(command.a.bytes, command.a.format, sram_bytes)) {
    return kOperandA + fault;
  }
  if (const auto fault = PlacementFault(command.b.bytes, command.b.format, sram_bytes)) {
    return kOperandB + fault;
  }
  if (const auto fault = PlacementFault(c.bytes, c.format, sram_bytes)) {
    return kOperandC + fault;
  }
  if (c.bytes.rows > 1 && c.bytes.stride < c.bytes.row_bytes) {
    return kOperandC + kRowsOverlap;
  }
  if (const auto fault = PlacementFault(command.bias_vector, Format::kFp32, sram_bytes)) {
    return kBiasVector + fault;
  }
  return std::nullopt;
}

}  // namespace d1::golden

// The matrix command of docs/instruction-set.md: its parameters, its checks, the bytes that it
// touches and the result that it writes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "verif/golden/formats.h"
#include "verif/golden/matrix_product.h"

namespace d1::golden {

// A thread's parameters, exactly as the mx instructions received them.
struct MatrixRegisters {
  std::uint64_t a_address = 0;  // mx.a rs1, rs2
  std::uint64_t a_stride = 0;
  std::uint64_t b_address = 0;  // mx.b rs1, rs2
  std::uint64_t b_stride = 0;
  std::uint64_t c_address = 0;  // mx.c rs1, rs2
  std::uint64_t c_stride = 0;
  std::uint64_t bias_address = 0;  // mx.bias rs1
  std::uint64_t shape_mn = 0;      // mx.shape rs1, rs2
  std::uint64_t shape_k = 0;
  std::uint64_t random_seed = 0;  // mx.random rs1, rs2
  std::uint64_t random_index = 0;
};

// The bytes of an operand: `rows` runs of `row_bytes`, `stride` apart. An operand that the command
// does not use has no rows.
struct ByteRows {
  std::uint64_t address = 0;
  std::uint64_t stride = 0;
  std::uint64_t rows = 0;
  std::uint64_t row_bytes = 0;

  [[nodiscard]] std::uint64_t RowAddress(std::uint64_t row) const {
    return address + (row * stride);
  }
  // Whether any of the `size` bytes from `first` belongs to a row.
  [[nodiscard]] bool Overlaps(std::uint64_t first, std::uint64_t size) const;
  [[nodiscard]] bool Overlaps(const ByteRows& other) const;
};

struct MatrixOperand {
  ByteRows bytes;
  Format format = Format::kBf16;
  unsigned bias = 0;
  bool transposed = false;
};

struct MatrixCommand {
  MatrixShape shape;
  MatrixOperand a;
  MatrixOperand b;
  MatrixOperand c;
  ByteRows bias_vector;
  bool accumulate = false;
  bool add_bias = false;
  bool relu = false;
  bool stochastic = false;
  std::uint32_t seed = 0;
  std::uint32_t first_index = 0;
  std::uint32_t index_stride = 0;

  [[nodiscard]] std::uint64_t UsefulMacs() const { return shape.m * shape.n * shape.k; }
};

inline constexpr std::uint64_t kMatrixSramBase = 0x8000'0000;

// The mtval with which mx.mul refuses the command, or nothing if it is accepted.
std::optional<std::uint64_t> MatrixRefusal(const MatrixRegisters& registers, std::uint64_t mode,
                                           std::uint64_t sram_bytes);

// The command that mx.mul queues. MatrixRefusal must have accepted it.
MatrixCommand DecodeMatrixCommand(const MatrixRegisters& registers, std::uint64_t mode);

struct MatrixResult {
  std::vector<std::uint8_t> c;  // The rows of command.c.bytes, with no gaps between them.
  std::uint8_t flags = 0;       // What the command adds to mxflags.
};

// `sram` is all of SRAM, from kMatrixSramBase.
MatrixResult ComputeMatrixCommand(const MatrixCommand& command, std::span<const std::uint8_t> sram);

// Writes `result` to C's place in `sram`.
void StoreMatrixResult(const MatrixCommand& command, const MatrixResult& result,
                       std::span<std::uint8_t> sram);

}  // namespace d1::golden

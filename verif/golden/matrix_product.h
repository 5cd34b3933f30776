// The bits of a matrix product, as docs/mxu.md defines them, on host arrays.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace d1::golden {

// A is m x k, B is k x n and C is m x n.
struct MatrixShape {
  std::uint64_t m = 0;
  std::uint64_t n = 0;
  std::uint64_t k = 0;
};

// A times B, as FP32 bits. All arrays are dense and row-major. `a` and `b` hold BF16 codes, in
// which every CFloat8 value is exact. `start` is empty, or the FP32 bits that the sums start from.
std::vector<std::uint32_t> MatrixProduct(const MatrixShape& shape, std::span<const std::uint16_t> a,
                                         std::span<const std::uint16_t> b,
                                         std::span<const std::uint32_t> start = {});

}  // namespace d1::golden

// The bits of a matrix product, as docs/mxu.md defines them, on host arrays.
#pragma once

#include <cstddef>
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

inline constexpr std::size_t kMatrixGroup = 4;    // Products that are added in one step.
inline constexpr std::size_t kMatrixBlock = 256;  // Products between roundings to FP32.

// The sum within a block, worth m * 2^(e - 26) unless a term was infinite or NaN.
struct WideSum {
  static constexpr int kMinusInfinity = -(1 << 16);  // `e` until there is a nonzero term.

  std::int64_t m = 0;
  int e = kMinusInfinity;
  // A NaN term sets both. With either set, `m` and `e` mean nothing.
  bool positive_infinity = false;
  bool negative_infinity = false;

  static WideSum FromFp32(std::uint32_t start);
  // The factors are BF16 codes. A short group is padded with zeros on both sides.
  void AddGroup(std::span<const std::uint16_t, kMatrixGroup> a,
                std::span<const std::uint16_t, kMatrixGroup> b);
  [[nodiscard]] std::uint32_t ToFp32() const;
};

// A times B, as FP32 bits. All arrays are dense and row-major. `a` and `b` hold BF16 codes, in
// which every CFloat8 value is exact. `start` is empty, or the FP32 bits that the sums start from.
std::vector<std::uint32_t> MatrixProduct(const MatrixShape& shape, std::span<const std::uint16_t> a,
                                         std::span<const std::uint16_t> b,
                                         std::span<const std::uint32_t> start = {});

}  // namespace d1::golden

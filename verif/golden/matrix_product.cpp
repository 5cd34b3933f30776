#include "verif/golden/matrix_product.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <vector>

#include "verif/golden/fp32.h"
#include "verif/golden/fp32_rounding.h"

namespace d1::golden {
namespace {

constexpr int kSumPoint = 26;      // m counts units of 2^(e - kSumPoint).
constexpr int kStartHeadroom = 9;  // How far e starts below the exponent of the starting sum.

// The fields of a BF16 code.
constexpr int kFractionBits = 7;
constexpr int kBias = 127;
constexpr int kSpecialField = 255;
int Field(std::uint16_t x) { return (x >> kFractionBits) & 0xFF; }
std::uint32_t Significand(std::uint16_t x) { return 0x80U | (x & 0x7FU); }
bool IsNan(std::uint16_t x) { return fp32::IsNan(std::uint32_t{x} << 16); }
bool ProductIsNegative(std::uint16_t a, std::uint16_t b) { return ((a ^ b) & 0x8000) != 0; }
bool HasZeroFactor(std::uint16_t a, std::uint16_t b) { return Field(a) == 0 || Field(b) == 0; }

int ProductExponent(std::uint16_t a, std::uint16_t b) {
  return HasZeroFactor(a, b) ? WideSum::kMinusInfinity : Field(a) + Field(b) - (2 * kBias);
}

// floor(value / 2^shift + 1/2), for a value well inside 64 bits.
std::int64_t ShiftToNearest(std::int64_t value, int shift) {
  return (((2 * value) >> std::min(shift, 63)) + 1) >> 1;
}

// a * b in units of 2^(e - kSumPoint), with ties away from zero.
std::int64_t AlignedProduct(std::uint16_t a, std::uint16_t b, int e) {
  if (HasZeroFactor(a, b)) {
    return 0;
  }
  const std::int64_t exact = (Significand(a) * Significand(b)) << (kSumPoint - 2 * kFractionBits);
  const std::int64_t magnitude = ShiftToNearest(exact, e - ProductExponent(a, b));
  return magnitude * (1 - (2 * static_cast<int>(ProductIsNegative(a, b))));
}

void NoteSpecialTerm(WideSum& sum, bool nan, bool negative) {
  sum.positive_infinity |= nan || !negative;
  sum.negative_infinity |= nan || negative;
}

// `a` and `b` hold whole groups.
std::uint32_t DotProduct(std::uint32_t start, std::span<const std::uint16_t> a,
                         std::span<const std::uint16_t> b) {
  WideSum sum = WideSum::FromFp32(start);
  for (std::size_t k = 0; k < a.size(); k += kMatrixGroup) {
    if (k != 0 && k % kMatrixBlock == 0) {
      sum = WideSum::FromFp32(sum.ToFp32());
    }
    sum.AddGroup(a.subspan(k).first<kMatrixGroup>(), b.subspan(k).first<kMatrixGroup>());
  }
  return sum.ToFp32();
}

}  // namespace

WideSum WideSum::FromFp32(std::uint32_t start) {
  WideSum sum;
  if (fp32::IsNan(start) || fp32::IsInfinite(start)) {
    NoteSpecialTerm(sum, fp32::IsNan(start), fp32::IsNegative(start));
  } else if (!fp32::IsZero(start) && !fp32::IsSubnormal(start)) {
    const Unrounded number = Unpack(start);
    sum.e = number.exponent + (kFp32Precision - 1) - kStartHeadroom;
    sum.m = static_cast<std::int64_t>(number.significand) << (number.exponent + kSumPoint - sum.e);
    sum.m = number.negative ? -sum.m : sum.m;
  }
  return sum;
}

void WideSum::AddGroup(std::span<const std::uint16_t, kMatrixGroup> a,
                       std::span<const std::uint16_t, kMatrixGroup> b) {
  int largest = e;
  for (std::size_t i = 0; i < kMatrixGroup; ++i) {
    if (Field(a[i]) == kSpecialField || Field(b[i]) == kSpecialField) {
      const bool nan = IsNan(a[i]) || IsNan(b[i]) || HasZeroFactor(a[i], b[i]);
      NoteSpecialTerm(*this, nan, ProductIsNegative(a[i], b[i]));
    }
    largest = std::max(largest, ProductExponent(a[i], b[i]));
  }
  m = ShiftToNearest(m, largest - e);
  e = largest;
  for (std::size_t i = 0; i < kMatrixGroup; ++i) {
    m += AlignedProduct(a[i], b[i], e);
  }
}

std::uint32_t WideSum::ToFp32() const {
  if (positive_infinity && negative_infinity) {
    return fp32::kCanonicalNan;
  }
  if (positive_infinity || negative_infinity) {
    return fp32::kInfinity | (negative_infinity ? fp32::kSignBit : 0);
  }
  const FpResult rounded = Round({.negative = m < 0,
                                  .significand = static_cast<Uint128>(std::abs(m)),
                                  .exponent = e - kSumPoint},
                                 Rounding::kNearestEven);
  // Underflow marks an inexact result that 24 significant bits would leave below 2^-126.
  const bool tiny = (rounded.flags & fflag::kUnderflow) != 0 || fp32::IsSubnormal(rounded.value);
  return tiny ? 0 : rounded.value;
}

std::vector<std::uint32_t> MatrixProduct(const MatrixShape& shape, std::span<const std::uint16_t> a,
                                         std::span<const std::uint16_t> b,
                                         std::span<const std::uint32_t> start) {
  const auto [m, n, k] = shape;
  const std::size_t padded = (k + kMatrixGroup - 1) / kMatrixGroup * kMatrixGroup;
  std::vector<std::uint16_t> columns(n * padded);
  for (std::size_t i = 0; i < k * n; ++i) {
    columns[((i % n) * padded) + (i / n)] = b[i];
  }

  std::vector<std::uint32_t> c(m * n);
  std::vector<std::uint16_t> row(padded);
  for (std::size_t i = 0; i < m; ++i) {
    std::ranges::copy(a.subspan(i * k, k), row.begin());
    for (std::size_t j = 0; j < n; ++j) {
      const std::size_t at = (i * n) + j;
      c[at] = DotProduct(start.empty() ? 0 : start[at], row,
                         std::span(columns).subspan(j * padded, padded));
    }
  }
  return c;
}

}  // namespace d1::golden

#include "sim/run/cast_array.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "sim/support/error.h"

namespace d1::sim {
namespace {

// A whole number from -2^63 to 2^64 - 1.
struct Whole {
  bool negative = false;
  std::uint64_t bits = 0;  // Two's complement.
};

bool IsSignedInteger(DType dtype) {
  return dtype == DType::kInt8 || dtype == DType::kInt16 || dtype == DType::kInt32 ||
         dtype == DType::kInt64;
}

std::optional<Whole> WholeElement(const NpyArray& array, std::size_t index) {
  const double value = array.Value(index);
  if (array.dtype == DType::kInt64 || array.dtype == DType::kUint64) {
    return Whole{.negative = value < 0, .bits = array.Bits(index)};
  }
  if (value != std::trunc(value) || value < -0x1p63 || value >= 0x1p64) return std::nullopt;
  if (value >= 0) return Whole{.negative = false, .bits = static_cast<std::uint64_t>(value)};
  return Whole{.negative = true,
               .bits = static_cast<std::uint64_t>(static_cast<std::int64_t>(value))};
}

bool Holds(DType dtype, Whole whole) {
  const unsigned width = dtype == DType::kBool ? 1 : 8 * DTypeBytes(dtype);
  if (!IsSignedInteger(dtype)) return !whole.negative && whole.bits >> (width - 1) <= 1;
  return (whole.negative ? ~whole.bits : whole.bits) >> (width - 1) == 0;
}

// To an IEEE 754 format narrower than double.
std::uint64_t RoundToFormat(double value, int exponent_bits, int fraction_bits) {
  const std::uint64_t sign = std::uint64_t{std::signbit(value)} << (exponent_bits + fraction_bits);
  const std::uint64_t infinity = ((std::uint64_t{1} << exponent_bits) - 1) << fraction_bits;
  if (std::isnan(value)) return sign | infinity | std::uint64_t{1} << (fraction_bits - 1);
  if (std::isinf(value)) return sign | infinity;
  const int min_exponent = 2 - (1 << (exponent_bits - 1));
  const int exponent = value == 0 ? min_exponent : std::max(std::ilogb(value), min_exponent);
  const double significand = std::nearbyint(std::ldexp(std::abs(value), fraction_bits - exponent));
  // The significand's leading one, or its carry, adds itself to the exponent field.
  const std::uint64_t magnitude =
      (static_cast<std::uint64_t>(exponent - min_exponent) << fraction_bits) +
      static_cast<std::uint64_t>(significand);
  return sign | std::min(magnitude, infinity);
}

// Value rounds a 64-bit integer to odd, which is right only on the way to a narrower format.
double NearestDouble(const NpyArray& array, std::size_t index) {
  const std::uint64_t bits = array.Bits(index);
  if (array.dtype == DType::kInt64) return static_cast<double>(static_cast<std::int64_t>(bits));
  return array.dtype == DType::kUint64 ? static_cast<double>(bits) : array.Value(index);
}

std::optional<std::uint64_t> CastElement(const NpyArray& array, std::size_t index, DType dtype) {
  switch (dtype) {
    case DType::kFloat16:
      return RoundToFormat(array.Value(index), 5, 10);
    case DType::kBfloat16:
      return RoundToFormat(array.Value(index), 8, 7);
    case DType::kFloat32:
      return RoundToFormat(array.Value(index), 8, 23);
    case DType::kFloat64:
      return std::bit_cast<std::uint64_t>(NearestDouble(array, index));
    default: {
      const std::optional<Whole> whole = WholeElement(array, index);
      if (!whole || !Holds(dtype, *whole)) return std::nullopt;
      return whole->bits;
    }
  }
}

}  // namespace

NpyArray CastArray(const NpyArray& array, DType dtype, const std::string& name) {
  if (array.dtype == dtype) return array;
  NpyArray result{.dtype = dtype, .shape = array.shape, .bytes = {}};
  for (std::size_t index = 0; index < array.size(); ++index) {
    const std::optional<std::uint64_t> bits = CastElement(array, index, dtype);
    if (!bits) {
      throw BadInput(fmt::format("{}: element {} is {}, which {} cannot hold", name, index,
                                 array.Value(index), DTypeName(dtype)));
    }
    for (std::size_t byte = 0; byte < DTypeBytes(dtype); ++byte) {
      result.bytes.push_back(static_cast<std::uint8_t>(*bits >> (8 * byte)));
    }
  }
  return result;
}

}  // namespace d1::sim

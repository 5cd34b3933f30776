// How NumPy names and describes each element type.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "sim/npy/npy.h"

namespace d1::sim {

struct DTypeInfo {
  DType dtype;
  std::string_view name;
  char kind;  // The letter in a descr such as "<f4".
  std::size_t bytes;
};

// In the order of DType. NumPy saves ml_dtypes' bfloat16 as two anonymous bytes.
inline constexpr std::array<DTypeInfo, 13> kDTypes{{
    {DType::kBool, "bool", 'b', 1},
    {DType::kInt8, "int8", 'i', 1},
    {DType::kInt16, "int16", 'i', 2},
    {DType::kInt32, "int32", 'i', 4},
    {DType::kInt64, "int64", 'i', 8},
    {DType::kUint8, "uint8", 'u', 1},
    {DType::kUint16, "uint16", 'u', 2},
    {DType::kUint32, "uint32", 'u', 4},
    {DType::kUint64, "uint64", 'u', 8},
    {DType::kFloat16, "float16", 'f', 2},
    {DType::kBfloat16, "bfloat16", 'V', 2},
    {DType::kFloat32, "float32", 'f', 4},
    {DType::kFloat64, "float64", 'f', 8},
}};

constexpr const DTypeInfo& InfoOf(DType dtype) {
  return kDTypes.at(static_cast<std::size_t>(dtype));
}

}  // namespace d1::sim

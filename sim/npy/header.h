// The Python dictionary that heads a .npy file.
#pragma once

#include <string>
#include <string_view>

#include "sim/npy/npy.h"

namespace d1::sim {

struct NpyHeader {
  DType dtype = DType::kFloat32;
  bool big_endian = false;
  bool fortran_order = false;
  Shape shape;
};

// Throws BadInput with the cause; the caller adds the file's name.
NpyHeader ParseNpyHeader(std::string_view text);

// The dictionary of a little-endian array in C order, without padding.
std::string FormatNpyHeader(DType dtype, const Shape& shape);

}  // namespace d1::sim

// Changes the type of an array's elements.
#pragma once

#include <string>

#include "sim/npy/npy.h"

namespace d1::sim {

// A floating-point type takes the nearest value, ties to even, with IEEE 754's overflow to
// infinity. Any other must hold each element exactly, or BadInput names the first that it cannot,
// and `name`.
NpyArray CastArray(const NpyArray& array, DType dtype, const std::string& name);

}  // namespace d1::sim

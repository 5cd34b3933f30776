// The exponent bias that suits an array.
#pragma once

#include "sim/npy/npy.h"
#include "verif/golden/formats.h"

namespace d1::sim {

// The largest bias at which a CFloat8 format or SHP holds the biggest finite element; 0 if none
// does.
unsigned FitBias(const NpyArray& values, golden::Format format);

}  // namespace d1::sim

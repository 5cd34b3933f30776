// vfrec7.v and vfrsqrt7.v: sections 13.9 and 13.10 of RVV 1.0.
#pragma once

#include <cstdint>

#include "verif/golden/fp32.h"

namespace d1::golden::fp32 {

FpResult ReciprocalEstimate(std::uint32_t a, Rounding mode);
FpResult ReciprocalSqrtEstimate(std::uint32_t a);

}  // namespace d1::golden::fp32

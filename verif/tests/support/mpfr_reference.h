// What MPFR says of an FP32 operation. It shares no arithmetic with the golden model: MPFR does all
// rounding and comparing, and only RISC-V's rules for NaNs and integer limits are written here.
#pragma once

#include "verif/golden/fp32.h"
#include "verif/tests/support/fp_cases.h"

namespace d1::test {

// The value and fflags, in the form that GoldenResult gives them.
golden::FpIntResult MpfrResult(const FpCase& fp_case);

}  // namespace d1::test

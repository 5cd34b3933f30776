// Elementary functions of arrays.
#include "functions.h"

void d1_exp(float* y, const float* x, size_t n) {
  FOR_EACH_STRIP(m4, i, vl, n) {
    __riscv_vse32(y + i, exp_of_bounded(at_most(load(x + i, vl), 89, vl), vl), vl);
  }
}

void d1_log(float* y, const float* x, size_t n) {
  FOR_EACH_STRIP(m4, i, vl, n) __riscv_vse32(y + i, logarithm(load(x + i, vl), vl), vl);
}

// tanh |x| = e / (e + 2), where e = exp(2 |x|) - 1 is found without cancellation.
void d1_tanh(float* y, const float* x, size_t n) {
  FOR_EACH_STRIP(m4, i, vl, n) {
    const floats_t value = load(x + i, vl);
    const floats_t size = at_most(__riscv_vfabs(value, vl), 10, vl);
    integers_t exponent;
    const floats_t q = split_exp(__riscv_vfadd(size, size, vl), &exponent, vl);
    const floats_t power = power_of_two(exponent, vl);
    const floats_t e = __riscv_vfmacc(__riscv_vfsub(power, 1, vl), power, q, vl);
    const floats_t divisor = __riscv_vfadd(e, 2, vl);
    const floats_t inverse = reciprocal(divisor, vl);
    // The remainder corrects the quotient, so that it reaches 1 and never passes it.
    const floats_t rough = __riscv_vfmul(e, inverse, vl);
    const floats_t ratio =
        __riscv_vfmacc(rough, inverse, __riscv_vfnmsac(e, rough, divisor, vl), vl);
    __riscv_vse32(y + i, __riscv_vfsgnj(ratio, value, vl), vl);
  }
}

// The estimate is exact for 0 and Inf.
void d1_rsqrt(float* y, const float* x, size_t n) {
  FOR_EACH_STRIP(m4, i, vl, n) {
    const floats_t value = load(x + i, vl);
    __riscv_vse32(y + i, unless_nan(rsqrt_of_finite(value, vl), __riscv_vfrsqrt7(value, vl), vl),
                  vl);
  }
}

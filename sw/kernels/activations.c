// Activation functions and their gradients.
#include "functions.h"

void d1_relu(float* y, const float* x, size_t n) {
  FOR_EACH_STRIP(m8, i, vl, n) {
    const wide_t value = load_wide(x + i, vl);
    __riscv_vse32(y + i, __riscv_vfmerge(value, 0, __riscv_vmfle(value, 0, vl), vl), vl);
  }
}

void d1_relu_gradient(float* dx, const float* dy, const float* x, size_t n) {
  FOR_EACH_STRIP(m8, i, vl, n) {
    const vbool4_t off = __riscv_vmfle(load_wide(x + i, vl), 0, vl);
    __riscv_vse32(dx + i, __riscv_vfmerge(load_wide(dy + i, vl), 0, off, vl), vl);
  }
}

void d1_tanh_gradient(float* dx, const float* dy, const float* y, size_t n) {
  FOR_EACH_STRIP(m4, i, vl, n) {
    const floats_t value = load(y + i, vl);
    const floats_t slope = __riscv_vfnmsac(splat(1, vl), value, value, vl);
    __riscv_vse32(dx + i, __riscv_vfmul(load(dy + i, vl), slope, vl), vl);
  }
}

// GELU works on a = |x|. The normal distribution's tail beyond a is bell(a) tail_ratio(a), which
// has underflowed at this limit.
#define TAIL_LIMIT 15.0F

// exp(-a^2 / 2). What rounding takes from the square is given back to first order.
INLINE floats_t bell(floats_t a, size_t vl) {
  const floats_t half = __riscv_vfmul(a, -0.5F, vl);
  const floats_t power = __riscv_vfmul(half, a, vl);
  const floats_t rough = exp_of_bounded(power, vl);
  return __riscv_vfmacc(rough, rough, __riscv_vfmsac(power, half, a, vl), vl);
}

INLINE floats_t tail_ratio(floats_t a, size_t vl) {
  // The ratio over t, where t = 1 / (a + 4), in powers of 8 t - 1.
  static const float terms[] = {0.7552852F,     0.6078967F,     0.38713232F,
                                0.18652041F,    0.06045309F,    0.007532769F,
                                -0.0036900076F, -0.0015197956F, 0.00038951382F};
  const floats_t t = reciprocal(__riscv_vfadd(a, 4, vl), vl);
  return __riscv_vfmul(t, POLYNOMIAL(__riscv_vfmacc(splat(-1, vl), 8, t, vl), terms, vl), vl);
}

void d1_gelu(float* y, const float* x, size_t n) {
  FOR_EACH_STRIP(m4, i, vl, n) {
    const floats_t value = load(x + i, vl);
    const floats_t a = at_most(__riscv_vfabs(value, vl), TAIL_LIMIT, vl);
    const floats_t weight = __riscv_vfmul(a, tail_ratio(a, vl), vl);
    __riscv_vse32(y + i, __riscv_vfnmsac(__riscv_vfmax(value, 0, vl), weight, bell(a, vl), vl), vl);
  }
}

// The slopes at a and -a add up to 1.
void d1_gelu_gradient(float* dx, const float* dy, const float* x, size_t n) {
  const float peak_density = 0.39894228F;
  FOR_EACH_STRIP(m4, i, vl, n) {
    const floats_t value = load(x + i, vl);
    const floats_t a = at_most(__riscv_vfabs(value, vl), TAIL_LIMIT, vl);
    const floats_t weight = __riscv_vfnmsac(tail_ratio(a, vl), peak_density, a, vl);
    const floats_t left = __riscv_vfmul(weight, bell(a, vl), vl);
    const floats_t slope = __riscv_vfrsub_mu(__riscv_vmfgt(value, 0, vl), left, left, 1, vl);
    __riscv_vse32(dx + i, __riscv_vfmul(load(dy + i, vl), slope, vl), vl);
  }
}

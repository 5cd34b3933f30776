// One step of SGD or of Adam.
#include "functions.h"

void d1_sgd(float* weights, float* velocity, const float* gradient, size_t n, const d1_sgd_t* sgd) {
  const d1_sgd_t own = *sgd;
  FOR_EACH_STRIP(m8, i, vl, n) {
    const wide_t weight = load_wide(weights + i, vl);
    wide_t step = __riscv_vfmacc(load_wide(gradient + i, vl), own.weight_decay, weight, vl);
    if (velocity != NULL) {
      step = __riscv_vfmacc(step, own.momentum, load_wide(velocity + i, vl), vl);
      __riscv_vse32(velocity + i, step, vl);
    }
    __riscv_vse32(weights + i, __riscv_vfnmsac(weight, own.rate, step, vl), vl);
  }
}

// 1 - beta^step, by squaring. Each power is kept as its distance from 1, so nothing cancels.
static float bias_correction(float beta, uint32_t step) {
  float result = 0;
  for (float square = 1 - beta; step != 0; step /= 2, square *= 2 - square) {
    if (step % 2 != 0) result = __builtin_fmaf(square, 1 - result, result);
  }
  return result;
}

void d1_adam(float* weights, float* mean, float* square, const float* gradient, size_t n,
             const d1_adam_t* adam, uint32_t step) {
  const d1_adam_t own = *adam;
  const float rate = own.rate / bias_correction(own.beta1, step);
  const float root_scale = 1 / __builtin_sqrtf(bias_correction(own.beta2, step));
  FOR_EACH_STRIP(m4, i, vl, n) {
    const floats_t g = load(gradient + i, vl);
    floats_t m = __riscv_vfmul(load(mean + i, vl), own.beta1, vl);
    floats_t v = __riscv_vfmul(load(square + i, vl), own.beta2, vl);
    m = __riscv_vfmacc(m, 1 - own.beta1, g, vl);
    v = __riscv_vfmacc(v, __riscv_vfmul(g, 1 - own.beta2, vl), g, vl);
    __riscv_vse32(mean + i, m, vl);
    __riscv_vse32(square + i, v, vl);

    // 0 and Inf are their own roots, and their reciprocals are the estimate's.
    const floats_t root = unless_nan(__riscv_vfmul(v, rsqrt_of_finite(v, vl), vl), v, vl);
    const floats_t divisor = __riscv_vfmacc(splat(own.epsilon, vl), root_scale, root, vl);
    const floats_t inverse = unless_nan(reciprocal(divisor, vl), __riscv_vfrec7(divisor, vl), vl);
    floats_t weight = load(weights + i, vl);
    weight = __riscv_vfnmsac(weight, own.rate * own.weight_decay, weight, vl);
    __riscv_vse32(weights + i, __riscv_vfnmsac(weight, rate, __riscv_vfmul(m, inverse, vl), vl),
                  vl);
  }
}

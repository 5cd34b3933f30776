// Reductions. Each lane of a register group keeps a partial result, and one instruction joins them.
#include <math.h>

#include "strips.h"

// Takes in the strip at `i`.
typedef wide_t (*step_t)(wide_t partials, const float* a, const float* b, size_t i, size_t vl);

INLINE wide_t accumulate(const float* a, const float* b, size_t n, float start, step_t step) {
  const size_t full = __riscv_vsetvl_e32m8(n);
  wide_t partials = __riscv_vfmv_v_f_f32m8(start, full);
  size_t i = 0;
  for (; n - i > full; i += full) partials = step(partials, a, b, i, full);
  // Only the last strip needs its tail kept, which would cost the loop a vsetvli.
  return __riscv_vmv_v_tu(partials, step(partials, a, b, i, n - i), n - i);
}

#define STEP(name, result)                                                                   \
  INLINE wide_t name(wide_t partials, const float* a, const float* b, size_t i, size_t vl) { \
    const wide_t x = load_wide(a + i, vl);                                                   \
    (void)b;                                                                                 \
    return result;                                                                           \
  }

STEP(add, __riscv_vfadd(partials, x, vl))
STEP(add_product, __riscv_vfmacc(partials, x, load_wide(b + i, vl), vl))
STEP(keep_greater, __riscv_vfmax(partials, x, vl))
STEP(keep_larger, __riscv_vfmax(partials, __riscv_vfabs(x, vl), vl))

INLINE float sum_of(const float* a, const float* b, size_t n, step_t step) {
  if (n == 0) return 0;
  const wide_t partials = accumulate(a, b, n, 0, step);
  return __riscv_vfmv_f(__riscv_vfredusum(partials, as_element(0), __riscv_vsetvl_e32m8(n)));
}

INLINE float max_of(const float* x, size_t n, float least, step_t step) {
  if (n == 0) return least;
  const wide_t partials = accumulate(x, x, n, least, step);
  return __riscv_vfmv_f(__riscv_vfredmax(partials, as_element(least), __riscv_vsetvl_e32m8(n)));
}

float d1_sum(const float* x, size_t n) { return sum_of(x, x, n, add); }
float d1_dot(const float* a, const float* b, size_t n) { return sum_of(a, b, n, add_product); }
float d1_max(const float* x, size_t n) { return max_of(x, n, -INFINITY, keep_greater); }
float d1_max_abs(const float* x, size_t n) { return max_of(x, n, 0, keep_larger); }

size_t d1_argmax(const float* x, size_t n) {
  const float max = d1_max(x, n);
  FOR_EACH_STRIP(m8, i, vl, n) {
    const long first = __riscv_vfirst(__riscv_vmfeq(load_wide(x + i, vl), max, vl), vl);
    if (first >= 0) return i + (size_t)first;
  }
  return 0;
}

void d1_column_sums(float* sums, const float* x, size_t rows, size_t columns) {
  FOR_EACH_STRIP(m8, j, vl, columns) {
    wide_t sum = __riscv_vfmv_v_f_f32m8(0, vl);
    for (size_t i = 0; i < rows; ++i) {
      sum = __riscv_vfadd(sum, load_wide(x + i * columns + j, vl), vl);
    }
    __riscv_vse32(sums + j, sum, vl);
  }
}

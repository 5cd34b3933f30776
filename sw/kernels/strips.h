// Loops over an array a register group at a time, whatever VLEN is.
#pragma once

#include <d1.h>

#define INLINE static inline __attribute__((always_inline))

// Visits elements 0 to n - 1 in strips of `vl`, which start at `i`. Only the last is short.
// NOLINTBEGIN(bugprone-macro-parentheses): they name variables.
#define FOR_EACH_STRIP(lmul, i, vl, n) \
  for (size_t i = 0, vl; i < (n) && (vl = __riscv_vsetvl_e32##lmul((n) - i), true); i += vl)
// NOLINTEND(bugprone-macro-parentheses)

// The clobbers of assembly that chooses its own registers.
#define ALL_VECTOR_STATE                                                                          \
  "vl", "vtype", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12", \
      "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25",  \
      "v26", "v27", "v28", "v29", "v30", "v31"

// Kernels with few values take the longest groups, and the others groups of four.
typedef vfloat32m8_t wide_t;
typedef vfloat32m4_t floats_t;

INLINE wide_t load_wide(const float* x, size_t vl) { return __riscv_vle32_v_f32m8(x, vl); }
INLINE floats_t load(const float* x, size_t vl) { return __riscv_vle32_v_f32m4(x, vl); }
INLINE floats_t splat(float value, size_t vl) { return __riscv_vfmv_v_f_f32m4(value, vl); }
INLINE vfloat32m1_t as_element(float value) { return __riscv_vfmv_s_f_f32m1(value, 1); }

// A sum over the strips of n elements keeps a partial sum in each lane. Its steps must leave the
// tail undisturbed.
INLINE floats_t no_partials(size_t n) { return splat(0, __riscv_vsetvl_e32m4(n)); }
INLINE float total(floats_t partials, size_t n) {
  return __riscv_vfmv_f(__riscv_vfredusum(partials, as_element(0), __riscv_vsetvl_e32m4(n)));
}

// FP32 matrix products. A tile of C, four rows by one register group, stays in registers while the
// rows of B pass by. Each element is one chain of fused multiply-adds in the order of k.
#include "strips.h"

#define TILE_ROWS 4

INLINE float* row_of(const float* matrix, size_t stride, size_t row) {
  return (float*)((const char*)matrix + row * stride);
}

INLINE floats_t first_sum(const d1_sgemm_t* own, const float* c, size_t vl) {
  return own->accumulate ? load(c, vl) : splat(0, vl);
}

INLINE void tile(const d1_sgemm_t* own, size_t i, size_t j, size_t vl) {
  const float* a[TILE_ROWS];
  float* c[TILE_ROWS];
  for (size_t row = 0; row < TILE_ROWS; ++row) {
    a[row] = row_of(own->a, own->a_stride, i + row);
    c[row] = row_of(own->c, own->c_stride, i + row) + j;
  }
  floats_t sum0 = first_sum(own, c[0], vl);
  floats_t sum1 = first_sum(own, c[1], vl);
  floats_t sum2 = first_sum(own, c[2], vl);
  floats_t sum3 = first_sum(own, c[3], vl);

#define ADD_PRODUCTS(k, b)                     \
  sum0 = __riscv_vfmacc(sum0, a[0][k], b, vl); \
  sum1 = __riscv_vfmacc(sum1, a[1][k], b, vl); \
  sum2 = __riscv_vfmacc(sum2, a[2][k], b, vl); \
  sum3 = __riscv_vfmacc(sum3, a[3][k], b, vl)

  // Rows of B alternate between two groups, so that one loads while the other is in use.
  size_t k = 0;
  for (; k + 2 <= own->k; k += 2) {
    const floats_t even = load(row_of(own->b, own->b_stride, k) + j, vl);
    const floats_t odd = load(row_of(own->b, own->b_stride, k + 1) + j, vl);
    ADD_PRODUCTS(k, even);
    ADD_PRODUCTS(k + 1, odd);
  }
  if (k < own->k) {
    const floats_t last = load(row_of(own->b, own->b_stride, k) + j, vl);
    ADD_PRODUCTS(k, last);
  }
#undef ADD_PRODUCTS

  __riscv_vse32(c[0], sum0, vl);
  __riscv_vse32(c[1], sum1, vl);
  __riscv_vse32(c[2], sum2, vl);
  __riscv_vse32(c[3], sum3, vl);
}

INLINE void single_row(const d1_sgemm_t* own, size_t i, size_t j, size_t vl) {
  const float* a = row_of(own->a, own->a_stride, i);
  float* c = row_of(own->c, own->c_stride, i) + j;
  floats_t sum = first_sum(own, c, vl);
  for (size_t k = 0; k < own->k; ++k) {
    sum = __riscv_vfmacc(sum, a[k], load(row_of(own->b, own->b_stride, k) + j, vl), vl);
  }
  __riscv_vse32(c, sum, vl);
}

void d1_sgemm(const d1_sgemm_t* sgemm) {
  const d1_sgemm_t own = *sgemm;
  FOR_EACH_STRIP(m4, j, vl, own.n) {
    size_t i = 0;
    for (; i + TILE_ROWS <= own.m; i += TILE_ROWS) tile(&own, i, j, vl);
    for (; i < own.m; ++i) single_row(&own, i, j, vl);
  }
}

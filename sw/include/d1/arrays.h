// Kernels on arrays and matrices of FP32, for the vector unit. docs/kernels.md has their error
// bounds and speed.
//
// Results come first. Any count may be 0, and elements need only their natural alignment. A matrix
// without a stride is stored row after row with no gap. An elementwise result may be the very array
// of an operand, but nothing may overlap in any other way.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "d1/convert.h"

#ifdef __cplusplus
extern "C" {
#endif

void d1_fill(float* y, float value, size_t n);
void d1_add(float* y, const float* a, const float* b, size_t n);
void d1_sub(float* y, const float* a, const float* b, size_t n);
void d1_mul(float* y, const float* a, const float* b, size_t n);
void d1_scale(float* y, float alpha, const float* x, size_t n);  // y = alpha x
void d1_axpy(float* y, float alpha, const float* x, size_t n);   // y += alpha x
// Adds bias[j] to column j.
void d1_add_bias(float* y, const float* x, const float* bias, size_t rows, size_t columns);

void d1_exp(float* y, const float* x, size_t n);
void d1_log(float* y, const float* x, size_t n);
void d1_tanh(float* y, const float* x, size_t n);
void d1_rsqrt(float* y, const float* x, size_t n);

// As d1_narrow, d1_narrow_stochastic and d1_widen; element i has the index `index` + i. These also
// take D1_FP32, and then copy.
void d1_narrow_array(void* codes, const float* x, size_t n, d1_format_t format, unsigned bias);
void d1_narrow_array_stochastic(void* codes, const float* x, size_t n, d1_format_t format,
                                unsigned bias, uint32_t index);
void d1_widen_array(float* y, const void* codes, size_t n, d1_format_t format, unsigned bias);

float d1_sum(const float* x, size_t n);
float d1_dot(const float* a, const float* b, size_t n);
// These three pass over NaNs. With nothing else to look at they give -Inf, 0 and index 0.
float d1_max(const float* x, size_t n);
float d1_max_abs(const float* x, size_t n);
size_t d1_argmax(const float* x, size_t n);  // The first, if several are equal.
void d1_column_sums(float* sums, const float* x, size_t rows, size_t columns);

// y[j][i] = x[i][j], where x has `rows` rows of `columns` elements of 1, 2 or 4 bytes. A stride is
// the bytes from one row to the next.
void d1_transpose(void* y, size_t y_stride, const void* x, size_t x_stride, size_t rows,
                  size_t columns, size_t element_bytes);

// C (m x n) = A (m x k) times B (k x n), all in FP32. Strides are in bytes.
typedef struct {
  uint32_t m, n, k;
  const float* a;
  size_t a_stride;
  const float* b;
  size_t b_stride;
  float* c;
  size_t c_stride;
  bool accumulate;  // The sum starts from what C holds.
} d1_sgemm_t;

void d1_sgemm(const d1_sgemm_t* sgemm);

#ifdef __cplusplus
}
#endif

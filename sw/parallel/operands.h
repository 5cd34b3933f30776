// What a d1_gemm_t says about its matrices.
#pragma once

#include <d1.h>

static inline d1_format_t format_of_c(uint64_t mode) { return (d1_format_t)((mode >> 32) & 7); }
static inline unsigned bias_of_c(uint64_t mode) { return (mode >> 40) & 63; }

static inline size_t element_of_a(uint64_t mode) {
  return d1_format_bytes((d1_format_t)(mode & 7));
}
static inline size_t element_of_b(uint64_t mode) { return element_of_a(mode >> 16); }
static inline size_t element_of_c(uint64_t mode) { return element_of_a(mode >> 32); }

// The product that starts at row i and column j of C and at `first_k`, with the given sizes.
static inline d1_gemm_t part_of(const d1_gemm_t* gemm, uint32_t i, uint32_t j, uint32_t first_k,
                                uint32_t m, uint32_t n, uint32_t k) {
  const uint64_t mode = gemm->mode;
  const size_t a_element = element_of_a(mode);
  const size_t b_element = element_of_b(mode);
  const size_t a_offset = mode & D1_MX_TRANSPOSE_A ? first_k * gemm->a_stride + i * a_element
                                                   : i * gemm->a_stride + first_k * a_element;
  const size_t b_offset = mode & D1_MX_TRANSPOSE_B ? j * gemm->b_stride + first_k * b_element
                                                   : first_k * gemm->b_stride + j * b_element;
  d1_gemm_t part = *gemm;
  part.m = m;
  part.n = n;
  part.k = k;
  part.a = d1_pointer(d1_global(gemm->a) + a_offset);
  part.b = d1_pointer(d1_global(gemm->b) + b_offset);
  part.c = d1_pointer(d1_global(gemm->c) + i * gemm->c_stride + j * element_of_c(mode));
  part.bias = d1_pointer(d1_global(gemm->bias) + j * sizeof(float));
  part.index += i * gemm->index_stride + j;
  return part;
}

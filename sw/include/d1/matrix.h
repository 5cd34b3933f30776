// Matrix products on the MXU: the GEMM kernel, and the instructions that it is made of.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "d1/convert.h"
#include "d1/csr.h"

#ifdef __cplusplus
extern "C" {
#endif

// A mode is the OR of these. A and B are BF16 or CFloat8; C may also be FP32. What a mode leaves
// out is BF16. `bias` is a CFloat8 operand's exponent bias, 0 to 63.
#define D1_MX_A(format, bias) ((uint64_t)(format) | ((uint64_t)(bias) << 8))
#define D1_MX_B(format, bias) (D1_MX_A(format, bias) << 16)
#define D1_MX_C(format, bias) (D1_MX_A(format, bias) << 32)
#define D1_MX_TRANSPOSE_A (1UL << 3)   // A is stored as K rows of M.
#define D1_MX_TRANSPOSE_B (1UL << 19)  // B is stored as N rows of K.
#define D1_MX_ACCUMULATE (1UL << 48)   // The sum starts from what C holds.
#define D1_MX_ADD_BIAS (1UL << 49)
#define D1_MX_RELU (1UL << 50)
#define D1_MX_STOCHASTIC (1UL << 51)

// C (m x n) = A (m x k) times B (k x n). A stride is the bytes from one stored row to the next.
typedef struct {
  uint32_t m, n, k;
  const void* a;
  size_t a_stride;
  const void* b;
  size_t b_stride;
  void* c;
  size_t c_stride;
  uint64_t mode;
  // Under D1_MX_ADD_BIAS: n values, one for each column.
  const float* bias;
  // Under D1_MX_STOCHASTIC: C[i][j] draws its bits from `seed` and index + i * index_stride + j.
  uint32_t seed, index, index_stride;
} d1_gemm_t;

// Returns when C is in memory.
void d1_gemm(const d1_gemm_t* gemm);

// Queues the product, which adds 1 to `semaphore` when C is in memory. Until then the matrices must
// not be written, but `gemm` itself is free at once.
void d1_gemm_async(const d1_gemm_t* gemm, unsigned semaphore);

// As d1_gemm, with the same bits, for matrices of any size and anywhere: `a`, `b`, `c` and `bias`
// may be d1_pointer() of any global address, and strides may be up to 2^32 - 1. DMA brings tiles
// into `workspace`, in SRAM, behind the products. The more room, the less traffic: 1 MiB keeps the
// MXU of d1 busy. A narrow C with k above 256 also uses the vector unit.
#define D1_GEMM_MIN_WORKSPACE (20 * 1024)
void d1_gemm_stream(const d1_gemm_t* gemm, void* workspace, size_t workspace_bytes);

// One of `count` products that together make `gemm`. M and N are split, and never K, so the bits
// do not depend on `count`. A share may be empty.
d1_gemm_t d1_gemm_share(const d1_gemm_t* gemm, unsigned rank, unsigned count);

// One thread of every live node calls this with the same product, and streams its share. It starts
// when all have called, and returns when all of C is in memory.
void d1_gemm_mesh(const d1_gemm_t* gemm, void* workspace, size_t workspace_bytes);

// The D1_FLAG_ bits that the products of all threads have raised since the last call.
static inline unsigned d1_take_matrix_flags(void) {
  return (unsigned)D1_CSR_SWAP(D1_CSR_MXFLAGS, 0);
}

// The instructions. Parameters belong to the thread and stay until set again, by a GEMM too.
#define D1_MX(funct7, first, second) \
  __asm__ volatile(".insn r 0x0B, 4, %2, x0, %z0, %z1" : : "rJ"(first), "rJ"(second), "i"(funct7))

static inline void d1_mx_a(const void* a, size_t stride) { D1_MX(0, a, stride); }
static inline void d1_mx_b(const void* b, size_t stride) { D1_MX(1, b, stride); }
static inline void d1_mx_c(void* c, size_t stride) { D1_MX(2, c, stride); }
static inline void d1_mx_bias(const float* bias) { D1_MX(3, bias, 0); }

static inline void d1_mx_shape(uint32_t m, uint32_t n, uint32_t k) {
  D1_MX(4, ((uint64_t)n << 32) | m, (uint64_t)k);
}

static inline void d1_mx_random(uint32_t seed, uint32_t index, uint32_t index_stride) {
  D1_MX(5, seed, ((uint64_t)index_stride << 32) | index);
}

static inline void d1_mx_mul(uint64_t mode, unsigned semaphore) {
  __asm__ volatile(".insn r 0x0B, 4, 6, x0, %0, %1" : : "r"(mode), "r"(semaphore) : "memory");
}

#undef D1_MX

#ifdef __cplusplus
}
#endif

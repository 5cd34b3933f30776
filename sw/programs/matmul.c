// The node's side of `d1sim matmul`: one call of the GEMM kernel.
#include <d1.h>
#include <stddef.h>

#include "matmul_request.h"

const size_t d1_stack_bytes = MATMUL_STACK_BYTES;

struct MatmulRequest matmul_request;

int main(void) {
  const d1_gemm_t gemm = {
      .m = (uint32_t)matmul_request.m,
      .n = (uint32_t)matmul_request.n,
      .k = (uint32_t)matmul_request.k,
      .a = (const void*)matmul_request.a,
      .a_stride = matmul_request.a_stride,
      .b = (const void*)matmul_request.b,
      .b_stride = matmul_request.b_stride,
      .c = (void*)matmul_request.c,
      .c_stride = matmul_request.c_stride,
      .mode = matmul_request.mode,
  };
  d1_gemm(&gemm);
  return 0;
}

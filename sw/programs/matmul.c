// The node's side of `d1sim matmul`: one product, on one node or all.
#include <d1.h>
#include <stddef.h>

#include "matmul_request.h"

const size_t d1_stack_bytes = MATMUL_STACK_BYTES;

struct MatmulRequest matmul_request;

// Every node has A and B, and node (0, 0) collects C.
static void multiply_share_in_sram(const d1_gemm_t* gemm) {
  const unsigned rank = d1_node_rank();
  const d1_gemm_t share = d1_gemm_share(gemm, rank, d1_node_count());
  d1_gemm(&share);
  if (rank == 0) return;
  const d1_global_t c = d1_global(share.c);
  d1_copy_2d(d1_on_rank(0, c), share.c_stride, c, share.c_stride, share.n * sizeof(float), share.m);
}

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
  if (matmul_request.workspace != 0) {
    d1_gemm_mesh(&gemm, (void*)matmul_request.workspace, matmul_request.workspace_bytes);
  } else if (d1_node_count() > 1) {
    multiply_share_in_sram(&gemm);
  } else {
    d1_gemm(&gemm);
  }
  return 0;
}

// A matrix command completes though the other threads never leave the system unit a free cycle.
#include <d1.h>
#include <stdlib.h>

enum { kSize = 16 };

static __bf16 operand[kSize * kSize];
static float result[kSize * kSize];

int main(void) {
  const bool is_neighbour = d1_thread_id() != 0;
  while (is_neighbour) {  // NOLINT(bugprone-infinite-loop): the first thread's exit ends it.
    d1_mx_a(operand, 0);
    d1_mx_b(operand, 0);
    d1_mx_c(result, 0);
    d1_mx_bias(result);
  }
  const d1_gemm_t gemm = {.m = kSize,
                          .n = kSize,
                          .k = kSize,
                          .a = operand,
                          .b = operand,
                          .c = result,
                          .c_stride = kSize * sizeof(float),
                          .mode = D1_MX_C(D1_FP32, 0)};
  d1_gemm(&gemm);
  exit(0);
}

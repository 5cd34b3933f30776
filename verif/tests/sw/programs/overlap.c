// The threads go on while the MXU works, and share its queue. The operands are one row of ones,
// read over and over with a stride of 0.
#include <assert.h>
#include <d1.h>

enum { SIDE = 16, K = 1024, ONE = 0x3F80, DONE = 3 };

static uint16_t ones[K];
static float c[8][SIDE][SIDE];

static d1_gemm_t product(unsigned slot, uint32_t k) {
  return (d1_gemm_t){.m = SIDE,
                     .n = SIDE,
                     .k = k,
                     .a = ones,
                     .b = ones,
                     .c = c[slot],
                     .c_stride = sizeof c[0][0],
                     .mode = D1_MX_C(D1_FP32, 0)};
}

static void multiply_on_each(unsigned rank, unsigned count, void* unused) {
  (void)count;
  (void)unused;
  for (uint32_t k = rank + 1; k < 40; k += 13) {
    const d1_gemm_t gemm = product(rank, k);
    d1_gemm(&gemm);
    assert(c[rank][SIDE - 1][SIDE - 1] == (float)k);
  }
}

int main(void) {
  for (int k = 0; k < K; ++k) ones[k] = ONE;

  d1_gemm_t gemm = product(0, K);
  d1_gemm_async(&gemm, DONE);
  gemm.mode |= D1_MX_ACCUMULATE;
  d1_gemm_async(&gemm, DONE);
  unsigned turns = 0;
  for (; d1_sem_read(DONE) == 0; ++turns) assert(((volatile uint16_t*)ones)[turns % K] == ONE);
  assert(turns > 20);
  d1_sem_wait(DONE, 2);
  for (int i = 0; i < SIDE; ++i) assert(c[0][i][i] == 2 * K);

  d1_parallel(multiply_on_each, NULL);
  return 0;
}

// One dense layer on the MXU, y = relu(x W + b), with BF16 activations and CFloat8 weights.
#include <d1.h>
#include <stdio.h>

enum { BATCH = 16, INPUTS = 32, OUTPUTS = 16, WEIGHT_BIAS = 14 };

static __bf16 x[BATCH][INPUTS];
static uint8_t w[INPUTS][OUTPUTS];
static float b[OUTPUTS];
static float y[BATCH][OUTPUTS];

int main(void) {
  for (int k = 0; k < INPUTS; ++k) {
    for (int i = 0; i < BATCH; ++i) x[i][k] = (__bf16)(float)((i + k) & 7);
    for (int j = 0; j < OUTPUTS; ++j) {
      w[k][j] = d1_narrow(0.125F * (float)((j ^ k) & 7) - 0.375F, D1_CF8_143, WEIGHT_BIAS);
    }
  }
  for (int j = 0; j < OUTPUTS; ++j) b[j] = (float)-j;

  const d1_gemm_t layer = {
      .m = BATCH,
      .n = OUTPUTS,
      .k = INPUTS,
      .a = x,
      .a_stride = sizeof x[0],
      .b = w,
      .b_stride = sizeof w[0],
      .c = y,
      .c_stride = sizeof y[0],
      .bias = b,
      .mode = D1_MX_A(D1_BF16, 0) | D1_MX_B(D1_CF8_143, WEIGHT_BIAS) | D1_MX_C(D1_FP32, 0) |
              D1_MX_ADD_BIAS | D1_MX_RELU,
  };
  const uint64_t start = d1_cycles();
  d1_gemm(&layer);
  const uint64_t cycles = d1_cycles() - start;

  printf("y[0] starts %g %g %g %g\n", y[0][0], y[0][1], y[0][2], y[0][3]);
  printf("%d multiply-adds in %lu cycles\n", BATCH * INPUTS * OUTPUTS, cycles);
  return 0;
}

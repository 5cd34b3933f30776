// Each option of the kernel, against scalar code. The values are small integers, so sums are exact.
#include <assert.h>
#include <d1.h>

enum { M = 3, N = 5, K = 6, SIDE = 8, SEED = 9, FIRST_INDEX = 100, INDEX_STRIDE = 11 };

typedef struct {
  d1_format_t format;
  unsigned bias;
  bool transposed;
} layout_t;

static uint32_t a[SIDE][SIDE], b[SIDE][SIDE + 1], c[SIDE][SIDE + 2];
static float bias[N] = {1, -2, 3, -4, 5};
static int product[M][N];

static int a_value(int i, int k) { return ((i + 2 * k) & 7) - 3; }
static int b_value(int k, int j) { return ((3 * k + j) & 7) - 4; }

static void put(void* row, int column, layout_t layout, float value) {
  if (layout.format == D1_FP32) {
    ((float*)row)[column] = value;
  } else if (d1_format_bytes(layout.format) == 2) {
    ((uint16_t*)row)[column] = d1_narrow(value, layout.format, layout.bias);
  } else {
    ((uint8_t*)row)[column] = d1_narrow(value, layout.format, layout.bias);
  }
}

static void check_element(int i, int j, layout_t layout, uint64_t options) {
  float sum = (float)product[i][j];
  if (options & D1_MX_ACCUMULATE) sum += (float)i;
  if (options & D1_MX_ADD_BIAS) sum += bias[j];
  if ((options & D1_MX_RELU) && sum < 0) sum = 0;
  if (layout.format == D1_FP32) {
    assert(((float*)c[i])[j] == sum);
    return;
  }
  const uint32_t index = FIRST_INDEX + i * INDEX_STRIDE + j;
  const uint16_t code = layout.format == D1_BF16 ? ((uint16_t*)c[i])[j] : ((uint8_t*)c[i])[j];
  assert(code == (options & D1_MX_STOCHASTIC
                      ? d1_narrow_stochastic(sum, layout.format, layout.bias, index)
                      : d1_narrow(sum, layout.format, layout.bias)));
}

static void check(layout_t in_a, layout_t in_b, layout_t out, uint64_t options) {
  for (int k = 0; k < K; ++k) {
    for (int i = 0; i < M; ++i) {
      put(a[in_a.transposed ? k : i], in_a.transposed ? i : k, in_a, (float)a_value(i, k));
    }
    for (int j = 0; j < N; ++j) {
      put(b[in_b.transposed ? j : k], in_b.transposed ? k : j, in_b, (float)b_value(k, j));
    }
  }
  for (int i = 0; i < M * N; ++i) put(c[i % M], i / M, out, (float)(i % M));

  d1_gemm(&(d1_gemm_t){
      .m = M,
      .n = N,
      .k = K,
      .a = a,
      .a_stride = sizeof a[0],
      .b = b,
      .b_stride = sizeof b[0],
      .c = c,
      .c_stride = sizeof c[0],
      .mode = D1_MX_A(in_a.format, in_a.bias) | D1_MX_B(in_b.format, in_b.bias) |
              D1_MX_C(out.format, out.bias) | (in_a.transposed ? D1_MX_TRANSPOSE_A : 0) |
              (in_b.transposed ? D1_MX_TRANSPOSE_B : 0) | options,
      .bias = bias,
      .seed = SEED,
      .index = FIRST_INDEX,
      .index_stride = INDEX_STRIDE,
  });
  for (int i = 0; i < M * N; ++i) check_element(i % M, i / M, out, options);
}

int main(void) {
  for (int i = 0; i < M * N; ++i) {
    for (int k = 0; k < K; ++k) product[i % M][i / M] += a_value(i % M, k) * b_value(k, i / M);
  }
  const layout_t bf16 = {D1_BF16, 0, false};
  const layout_t fp32 = {D1_FP32, 0, false};
  d1_set_rounding_seed(SEED);
  check(bf16, bf16, fp32, 0);
  check((layout_t){D1_CF8_143, 7, true}, bf16, fp32, D1_MX_ACCUMULATE);
  check(bf16, (layout_t){D1_CF8_152, 20, true}, bf16, D1_MX_ADD_BIAS | D1_MX_RELU);
  check(bf16, bf16, (layout_t){D1_CF8_152, 15, false}, D1_MX_STOCHASTIC);
  assert(d1_take_matrix_flags() == 0);
  check(bf16, bf16, (layout_t){D1_CF8_143, 14, false}, 0);
  assert(d1_take_matrix_flags() == D1_FLAG_OVERFLOW);
  return 0;
}

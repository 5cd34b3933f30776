// Layer normalisation and its gradients.
#include "strips.h"

struct moments {
  float mean;
  float inverse_deviation;
};

// Two passes, so that a large mean does not cancel the variance away.
static struct moments moments_of(const float* x, size_t columns, float epsilon) {
  const float mean = d1_sum(x, columns) / (float)columns;
  floats_t squares = no_partials(columns);
  FOR_EACH_STRIP(m4, j, vl, columns) {
    const floats_t centred = __riscv_vfsub(load(x + j, vl), mean, vl);
    squares = __riscv_vfmacc_tu(squares, centred, centred, vl);
  }
  const float variance = total(squares, columns) / (float)columns;
  return (struct moments){mean, 1 / __builtin_sqrtf(variance + epsilon)};
}

INLINE floats_t normalised(const float* x, struct moments row, size_t vl) {
  return __riscv_vfmul(__riscv_vfsub(load(x, vl), row.mean, vl), row.inverse_deviation, vl);
}

void d1_layer_norm(float* y, const float* x, const float* gamma, const float* beta, size_t rows,
                   size_t columns, float epsilon) {
  if (columns == 0) return;
  for (; rows > 0; --rows, y += columns, x += columns) {
    const struct moments row = moments_of(x, columns, epsilon);
    FOR_EACH_STRIP(m4, j, vl, columns) {
      const floats_t z = normalised(x + j, row, vl);
      __riscv_vse32(y + j, __riscv_vfmacc(load(beta + j, vl), z, load(gamma + j, vl), vl), vl);
    }
  }
}

// With z the normalised row and g = dy gamma, dx = (g - mean(g) - z mean(g z)) / deviation.
void d1_layer_norm_gradient(float* dx, float* dgamma, float* dbeta, const float* dy, const float* x,
                            const float* gamma, size_t rows, size_t columns, float epsilon) {
  if (columns == 0) return;
  d1_column_sums(dbeta, dy, rows, columns);
  d1_fill(dgamma, 0, columns);
  for (; rows > 0; --rows, dx += columns, dy += columns, x += columns) {
    const struct moments row = moments_of(x, columns, epsilon);
    floats_t g_sums = no_partials(columns);
    floats_t gz_sums = no_partials(columns);
    FOR_EACH_STRIP(m4, j, vl, columns) {
      const floats_t z = normalised(x + j, row, vl);
      const floats_t slope = load(dy + j, vl);
      const floats_t g = __riscv_vfmul(slope, load(gamma + j, vl), vl);
      __riscv_vse32(dgamma + j, __riscv_vfmacc(load(dgamma + j, vl), slope, z, vl), vl);
      g_sums = __riscv_vfadd_tu(g_sums, g_sums, g, vl);
      gz_sums = __riscv_vfmacc_tu(gz_sums, g, z, vl);
    }
    const float g_mean = total(g_sums, columns) / (float)columns;
    const float gz_mean = total(gz_sums, columns) / (float)columns;
    FOR_EACH_STRIP(m4, j, vl, columns) {
      const floats_t g = __riscv_vfmul(load(dy + j, vl), load(gamma + j, vl), vl);
      const floats_t z = normalised(x + j, row, vl);
      const floats_t rest = __riscv_vfnmsac(__riscv_vfsub(g, g_mean, vl), gz_mean, z, vl);
      __riscv_vse32(dx + j, __riscv_vfmul(rest, row.inverse_deviation, vl), vl);
    }
  }
}

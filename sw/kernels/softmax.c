// Softmax and the cross-entropy loss.
#include "functions.h"

// Returns the sum of exp(x - max) over a row, and puts the terms in y unless that is NULL.
static float exponentials(float* y, const float* x, float max, size_t columns) {
  floats_t partials = no_partials(columns);
  FOR_EACH_STRIP(m4, j, vl, columns) {
    const floats_t term = exp_of_bounded(__riscv_vfsub(load(x + j, vl), max, vl), vl);
    partials = __riscv_vfadd_tu(partials, partials, term, vl);
    if (y != NULL) __riscv_vse32(y + j, term, vl);
  }
  return total(partials, columns);
}

void d1_softmax(float* y, const float* x, size_t rows, size_t columns) {
  if (columns == 0) return;
  for (; rows > 0; --rows, y += columns, x += columns) {
    d1_scale(y, 1 / exponentials(y, x, d1_max(x, columns), columns), y, columns);
  }
}

void d1_softmax_gradient(float* dx, const float* dy, const float* y, size_t rows, size_t columns) {
  for (; rows > 0; --rows, dx += columns, dy += columns, y += columns) {
    const float mean = d1_dot(dy, y, columns);
    FOR_EACH_STRIP(m8, j, vl, columns) {
      const wide_t excess = __riscv_vfsub(load_wide(dy + j, vl), mean, vl);
      __riscv_vse32(dx + j, __riscv_vfmul(load_wide(y + j, vl), excess, vl), vl);
    }
  }
}

static float loss_of_row(float* dlogits, const float* logits, uint32_t label, size_t columns,
                         float scale) {
  if (label >= columns) {
    if (dlogits != NULL) d1_fill(dlogits, 0, columns);
    return 0;
  }
  const float max = d1_max(logits, columns);
  const float shortfall = max - logits[label];
  const float sum = exponentials(dlogits, logits, max, columns);
  if (dlogits != NULL) {
    d1_scale(dlogits, scale / sum, dlogits, columns);
    dlogits[label] -= scale;
  }
  return __riscv_vfmv_f(logarithm(splat(sum, 1), 1)) + shortfall;
}

// A short row would leave the unit waiting on each result, so a batch of them takes a lane each.
#define SHORT_ROW 16
#define BATCH 32

static float loss_of_short_rows(float* dlogits, const float* logits, const uint32_t* labels,
                                size_t columns, float scale, size_t vl) {
  _Alignas(64) float transposed[SHORT_ROW][BATCH];
  const ptrdiff_t stride = (ptrdiff_t)(columns * sizeof(float));
  const vuint32m4_t label = __riscv_vle32_v_u32m4(labels, vl);

  floats_t max = splat(-INFINITY, vl);
  floats_t chosen = splat(0, vl);
  for (size_t j = 0; j < columns; ++j) {
    const floats_t column = __riscv_vlse32_v_f32m4(logits + j, stride, vl);
    __riscv_vse32(transposed[j], column, vl);
    max = __riscv_vfmax(max, column, vl);
    chosen = __riscv_vmerge(chosen, column, __riscv_vmseq(label, j, vl), vl);
  }

  floats_t sum = splat(0, vl);
  for (size_t j = 0; j < columns; ++j) {
    const floats_t term = exp_of_bounded(__riscv_vfsub(load(transposed[j], vl), max, vl), vl);
    __riscv_vse32(transposed[j], term, vl);
    sum = __riscv_vfadd(sum, term, vl);
  }

  const vbool8_t ignored = __riscv_vmsgeu(label, columns, vl);
  const floats_t loss = __riscv_vfadd(logarithm(sum, vl), __riscv_vfsub(max, chosen, vl), vl);
  const float result = total(__riscv_vfmerge(loss, 0, ignored, vl), vl);
  if (dlogits == NULL) return result;

  const floats_t factor = __riscv_vfmul(reciprocal(sum, vl), scale, vl);
  for (size_t j = 0; j < columns; ++j) {
    floats_t slope = __riscv_vfmul(load(transposed[j], vl), factor, vl);
    slope = __riscv_vfsub_mu(__riscv_vmseq(label, j, vl), slope, slope, scale, vl);
    __riscv_vsse32(dlogits + j, stride, __riscv_vfmerge(slope, 0, ignored, vl), vl);
  }
  return result;
}

float d1_cross_entropy(float* dlogits, const float* logits, const uint32_t* labels, size_t rows,
                       size_t columns, float scale) {
  float loss = 0;
  for (size_t i = 0, taken = 1; i < rows; i += taken) {
    float* gradient = dlogits != NULL ? dlogits + i * columns : NULL;
    if (columns <= SHORT_ROW) {
      taken = __riscv_vsetvl_e32m4(rows - i < BATCH ? rows - i : BATCH);
      loss += loss_of_short_rows(gradient, logits + i * columns, labels + i, columns, scale, taken);
    } else {
      loss += loss_of_row(gradient, logits + i * columns, labels[i], columns, scale);
    }
  }
  return loss * scale;
}

// Trains a 64-32-10 network on 8 x 8 handwritten digits. digits.py supplies the data and runs this,
// and docs/training.md describes the recipe. On several nodes, each takes a share of every batch,
// they add their gradients, and all make the same update.
#include <assert.h>
#include <d1.h>
#include <stdio.h>

enum { IMAGES = 1797, TRAINING_IMAGES = 1408, BATCH = 64 };
enum { PIXELS = 64, HIDDEN = 32, CLASSES = 10 };
enum { PARAMETERS = (PIXELS + CLASSES + 1) * HIDDEN };

// How the operands of the matrix products are held. All else is FP32 in every recipe.
enum { FP32, BF16, CF8_STOCHASTIC, CF8_NEAREST };

#define ALIGNED __attribute__((aligned(64)))

// The host fills these. Pixels run from 0 to 16, until encode_images() replaces them.
D1_EXTERNAL uint8_t images[IMAGES][PIXELS];
ALIGNED uint8_t labels[IMAGES];
uint32_t recipe = BF16;
uint32_t epochs = 6;
uint32_t training_images = TRAINING_IMAGES;  // Whole batches. The held-out images follow them.
uint32_t held_out_images = IMAGES - TRAINING_IMAGES;
uint32_t chips = 1;  // Or 2, with the numbers 1 and 2.

static const float first_rate = 0.3F;
static const float momentum = 0.8F;

// The largest values are 15, 7.5, 60 and 3.5.
static const d1_encoding_t image_cf8 = {D1_CF8_143, 12};
static const d1_encoding_t weight_cf8 = {D1_CF8_143, 13};
static const d1_encoding_t activation_cf8 = {D1_CF8_143, 10};
static const d1_encoding_t gradient_cf8 = {D1_CF8_152, 30};

typedef union {
  struct {
    float hidden[PIXELS][HIDDEN];
    float output[CLASSES][HIDDEN];
    float bias[HIDDEN];
  };
  float all[PARAMETERS];
  uint32_t bits[PARAMETERS];
} parameters_t;

// A dense matrix as a product takes it. `rows` and `columns` describe how it is stored.
typedef struct {
  const void* data;
  uint32_t rows, columns;
  d1_encoding_t encoding;
  bool transposed;
} operand_t;

// Sums over images.
typedef union {
  struct {
    float loss, correct;
  };
  float all[2];
} score_t;

typedef struct {
  uint32_t first, count;
} range_t;

static const d1_group_t* group;

ALIGNED parameters_t weights;  // The host reads them.
static ALIGNED parameters_t velocity, gradient;
static operand_t hidden_weights, output_weights;

// The batch in hand. Logits are stored class by class, CLASSES rows with a column for each image,
// so that the softmax needs no reductions.
static ALIGNED uint8_t pixels[BATCH * PIXELS];
static operand_t inputs, activations;
static ALIGNED float hidden[BATCH * HIDDEN], logits[CLASSES * BATCH];

// Rounds a matrix into `codes` as the recipe says. In FP32 it stays where it is.
static operand_t make_operand(uint16_t* codes, const float* values, uint32_t rows, uint32_t columns,
                              d1_encoding_t cf8) {
  static uint32_t rounded;  // No two elements of a node share their random bits.
  if (recipe == FP32) return (operand_t){values, rows, columns, {D1_FP32, 0}, false};

  const d1_encoding_t encoding = recipe == BF16 ? (d1_encoding_t){D1_BF16, 0} : cf8;
  const size_t n = rows * columns;
  if (recipe == CF8_STOCHASTIC) {
    d1_narrow_array_stochastic(codes, values, n, encoding.format, encoding.bias, rounded);
    rounded += n;
  } else {
    d1_narrow_array(codes, values, n, encoding.format, encoding.bias);
  }
  return (operand_t){codes, rows, columns, encoding, false};
}

static operand_t transposed(operand_t matrix) {
  matrix.transposed = true;
  return matrix;
}

// The MXU reads a transposed operand in place, but the vector unit needs a copy.
static const float* untransposed(const operand_t* matrix, float* copy) {
  if (!matrix->transposed) return matrix->data;
  d1_transpose(copy, matrix->rows * sizeof(float), matrix->data, matrix->columns * sizeof(float),
               matrix->rows, matrix->columns, sizeof(float));
  return copy;
}

// c = a b, of which at most one is transposed. With a bias, c = relu(a b + bias).
static void multiply(float* c, operand_t a, operand_t b, const float* bias) {
  const uint32_t m = a.transposed ? a.columns : a.rows;
  const uint32_t k = a.transposed ? a.rows : a.columns;
  const uint32_t n = b.transposed ? b.rows : b.columns;
  if (recipe == FP32) {
    static ALIGNED float copy[BATCH * PIXELS];
    d1_sgemm(&(d1_sgemm_t){
        .m = m,
        .n = n,
        .k = k,
        .a = untransposed(&a, copy),
        .a_stride = k * sizeof(float),
        .b = untransposed(&b, copy),
        .b_stride = n * sizeof(float),
        .c = c,
        .c_stride = n * sizeof(float),
    });
    if (bias) {
      d1_add_bias(c, c, bias, m, n);
      d1_relu(c, c, m * n);
    }
    return;
  }
  d1_gemm(&(d1_gemm_t){
      .m = m,
      .n = n,
      .k = k,
      .a = a.data,
      .a_stride = a.columns * d1_format_bytes(a.encoding.format),
      .b = b.data,
      .b_stride = b.columns * d1_format_bytes(b.encoding.format),
      .c = c,
      .c_stride = n * sizeof(float),
      .bias = bias,
      .mode = D1_MX_A(a.encoding.format, a.encoding.bias) |
              D1_MX_B(b.encoding.format, b.encoding.bias) | D1_MX_C(D1_FP32, 0) |
              (a.transposed ? D1_MX_TRANSPOSE_A : 0) | (b.transposed ? D1_MX_TRANSPOSE_B : 0) |
              (bias ? D1_MX_ADD_BIAS | D1_MX_RELU : 0),
  });
}

// Replaces each pixel by (pixel - 5) / 8, whose mean is near 0. CFloat8 holds that exactly, so all
// recipes see the same inputs.
static void encode_pixels(size_t n) {
  for (size_t i = 0, vl; i < n; i += vl) {
    vl = __riscv_vsetvl_e32m8(n - i);
    const vint16m4_t centred =
        __riscv_vwsub_vx_i16m4(__riscv_vle8_v_i8m2((int8_t*)pixels + i, vl), 5, vl);
    // Read with a bias 3 higher, the same codes are an eighth as large.
    const vuint8m2_t codes =
        d1_vnarrow8(__riscv_vfwcvt_f(centred, vl), image_cf8.format, image_cf8.bias - 3, vl);
    __riscv_vse8(pixels + i, codes, vl);
  }
}

// A chip's nodes share its external memory, so they share this work.
static void encode_images(void) {
  const uint32_t count = training_images + held_out_images;
  for (uint32_t first = d1_node_rank() * BATCH; first < count; first += d1_node_count() * BATCH) {
    const size_t n = (count - first < BATCH ? count - first : BATCH) * PIXELS;
    d1_copy(d1_global(pixels), d1_global(images + first), n);
    encode_pixels(n);
    d1_copy(d1_global(images + first), d1_global(pixels), n);
  }
  d1_group_barrier(d1_mesh_group());
}

// Uniform between -1/4 and 1/4, from a hash of each weight's number. Biases start at 0.
static void initialise_weights(void) {
  for (uint32_t i = 0; i < PARAMETERS - HIDDEN; ++i) {
    uint32_t hash = (i + 1) * 0x9E3779B1U;
    hash = (hash ^ (hash >> 16)) * 0x85EBCA6BU;
    hash = (hash ^ (hash >> 13)) * 0xC2B2AE35U;
    weights.all[i] = (float)(int32_t)hash * 0x1p-33F;
  }
}

static void round_weights(void) {
  static ALIGNED uint16_t hidden_codes[PIXELS * HIDDEN], output_codes[CLASSES * HIDDEN];
  hidden_weights = make_operand(hidden_codes, (float*)weights.hidden, PIXELS, HIDDEN, weight_cf8);
  output_weights = make_operand(output_codes, (float*)weights.output, CLASSES, HIDDEN, weight_cf8);
}

// Turns the logits into probabilities, and adds their cross-entropy and right answers to `score`.
// A tie with another class is a wrong answer.
static void softmax(const uint8_t* truth, size_t count, score_t* score) {
  static ALIGNED float true_logits[BATCH], totals[BATCH];
  for (size_t i = 0, vl; i < count; i += vl) {
    vl = __riscv_vsetvl_e32m4(count - i);
    const vuint8m1_t label = __riscv_vle8_v_u8m1(truth + i, vl);
    vfloat32m4_t own = __riscv_vfmv_v_f_f32m4(0, vl);
    vfloat32m4_t rival = __riscv_vfmv_v_f_f32m4(-__builtin_inff(), vl);
    for (size_t digit = 0; digit < CLASSES; ++digit) {
      const vfloat32m4_t logit = __riscv_vle32_v_f32m4(logits + digit * count + i, vl);
      const vbool8_t other = __riscv_vmsne(label, digit, vl);
      own = __riscv_vmerge(logit, own, other, vl);
      rival = __riscv_vfmax_mu(other, rival, rival, logit, vl);
    }
    const vfloat32m4_t top = __riscv_vfmax(own, rival, vl);
    for (float* row = logits + i; row < logits + CLASSES * count; row += count) {
      __riscv_vse32(row, __riscv_vfsub(__riscv_vle32_v_f32m4(row, vl), top, vl), vl);
    }
    __riscv_vse32(true_logits + i, __riscv_vfsub(own, top, vl), vl);
    score->correct += (float)__riscv_vcpop(__riscv_vmfgt(own, rival, vl), vl);
  }

  d1_exp(logits, logits, CLASSES * count);
  d1_column_sums(totals, logits, CLASSES, count);
  for (size_t i = 0, vl; i < count; i += vl) {
    vl = __riscv_vsetvl_e32m4(count - i);
    const vfloat32m4_t scale = __riscv_vfrdiv(__riscv_vle32_v_f32m4(totals + i, vl), 1.0F, vl);
    for (float* row = logits + i; row < logits + CLASSES * count; row += count) {
      __riscv_vse32(row, __riscv_vfmul(__riscv_vle32_v_f32m4(row, vl), scale, vl), vl);
    }
  }

  d1_log(totals, totals, count);
  d1_sub(totals, totals, true_logits, count);
  score->loss += d1_sum(totals, count);
}

static void forward(uint32_t first, uint32_t count, score_t* score) {
  static ALIGNED float wide_inputs[BATCH * PIXELS];
  static ALIGNED uint16_t codes[BATCH * HIDDEN];
  d1_copy(d1_global(pixels), d1_global(images + first), count * PIXELS);
  inputs = (operand_t){pixels, count, PIXELS, image_cf8, false};
  if (recipe == FP32) {
    d1_widen_array(wide_inputs, inputs.data, count * PIXELS, image_cf8.format, image_cf8.bias);
    inputs = (operand_t){wide_inputs, count, PIXELS, {D1_FP32, 0}, false};
  }
  multiply(hidden, inputs, hidden_weights, weights.bias);
  activations = make_operand(codes, hidden, count, HIDDEN, activation_cf8);
  multiply(logits, output_weights, transposed(activations), NULL);
  softmax(labels + first, count, score);
}

// Turns the probabilities into the gradient, at the logits, of the whole batch's mean loss.
static void loss_gradient(const uint8_t* truth, size_t count) {
  for (size_t i = 0, vl; i < count; i += vl) {
    vl = __riscv_vsetvl_e32m4(count - i);
    const vuint8m1_t label = __riscv_vle8_v_u8m1(truth + i, vl);
    for (size_t digit = 0; digit < CLASSES; ++digit) {
      float* const row = logits + digit * count + i;
      vfloat32m4_t error = __riscv_vle32_v_f32m4(row, vl);
      error = __riscv_vfsub_mu(__riscv_vmseq(label, digit, vl), error, error, 1.0F, vl);
      __riscv_vse32(row, __riscv_vfmul(error, 1.0F / BATCH, vl), vl);
    }
  }
}

// Follows forward() on the same images.
static void backward(uint32_t first, uint32_t count) {
  static ALIGNED float hidden_error[BATCH * HIDDEN];
  static ALIGNED uint16_t codes[BATCH * HIDDEN];
  loss_gradient(labels + first, count);
  operand_t error = make_operand(codes, logits, CLASSES, count, gradient_cf8);
  multiply((float*)gradient.output, error, activations, NULL);
  multiply(hidden_error, transposed(error), output_weights, NULL);

  d1_relu_gradient(hidden_error, hidden_error, hidden, count * HIDDEN);
  d1_column_sums(gradient.bias, hidden_error, count, HIDDEN);
  error = make_operand(codes, hidden_error, count, HIDDEN, gradient_cf8);
  multiply((float*)gradient.hidden, transposed(inputs), error, NULL);
}

// This node's part of `count` images.
static range_t own_share(uint32_t count) {
  const uint32_t first = count * d1_group_rank(group) / d1_group_size(group);
  const uint32_t end = count * (d1_group_rank(group) + 1) / d1_group_size(group);
  return (range_t){first, end - first};
}

// The rate falls in a straight line, to reach 0 at the end of the last epoch.
static score_t train(uint32_t epoch) {
  const range_t share = own_share(BATCH);
  score_t score = {.all = {0, 0}};
  for (uint32_t first = 0; first < training_images; first += BATCH) {
    const float progress = ((float)epoch + (float)first / (float)training_images) / (float)epochs;
    const d1_sgd_t sgd = {.rate = first_rate * (1 - progress), .momentum = momentum};
    forward(first + share.first, share.count, &score);
    backward(first + share.first, share.count);
    d1_all_reduce(group, gradient.all, PARAMETERS, d1_add);
    d1_sgd(weights.all, velocity.all, gradient.all, PARAMETERS, &sgd);
    round_weights();
  }
  d1_all_reduce(group, score.all, 2, d1_add);
  return score;
}

static score_t evaluate(void) {
  const range_t share = own_share(held_out_images);
  score_t score = {.all = {0, 0}};
  for (uint32_t done = 0; done < share.count; done += BATCH) {
    const uint32_t left = share.count - done;
    forward(training_images + share.first + done, left < BATCH ? left : BATCH, &score);
  }
  d1_all_reduce(group, score.all, 2, d1_add);
  return score;
}

static bool has_the_weights_of_rank_0(void) {
  const bool leads = d1_group_rank(group) == 0;
  d1_broadcast(group, leads ? &weights : &gradient, sizeof weights, 0);
  uint32_t differences = 0;
  for (size_t i = 0; !leads && i < PARAMETERS; ++i)
    differences |= weights.bits[i] ^ gradient.bits[i];
  return differences == 0;
}

int main(void) {
  static const uint32_t both[] = {1, 2};
  group = chips == 1 ? d1_mesh_group() : d1_join_chips(both, 2, D1_FOREVER);
  assert(group != NULL);
  d1_set_rounding_seed(1 + d1_group_rank(group));
  encode_images();
  initialise_weights();
  round_weights();
  for (uint32_t epoch = 0; epoch < epochs; ++epoch) {
    const score_t seen = train(epoch);
    const score_t held_out = evaluate();
    if (d1_group_rank(group) != 0) continue;
    printf("epoch %u: loss %.4f, accuracy %.2f%%; held out: loss %.4f, accuracy %.2f%%\n",
           epoch + 1, seen.loss / (float)training_images,
           100 * seen.correct / (float)training_images, held_out.loss / (float)held_out_images,
           100 * held_out.correct / (float)held_out_images);
  }
  if (has_the_weights_of_rank_0()) return 0;
  puts("this node's weights differ from those of rank 0");
  return 1;
}

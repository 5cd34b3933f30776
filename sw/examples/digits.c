// Trains a 64-32-10 network on 8 x 8 handwritten digits. digits.py supplies the data and runs this,
// and docs/training.md describes the recipe.
#include <d1.h>
#include <stdio.h>

enum { IMAGES = 1797, TRAINING_IMAGES = 1408, BATCH = 64 };
enum { PIXELS = 64, HIDDEN = 32, CLASSES = 10 };

// How the operands of the matrix products are held. All else is FP32 in every recipe.
enum { FP32, BF16, CF8_STOCHASTIC, CF8_NEAREST };

#define ALIGNED __attribute__((aligned(64)))

// The host fills these. Pixels run from 0 to 16, until encode_images() replaces them.
ALIGNED uint8_t images[IMAGES][PIXELS];
ALIGNED uint8_t labels[IMAGES];
uint32_t recipe = BF16;
uint32_t epochs = 6;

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
  float all[(PIXELS + CLASSES + 1) * HIDDEN];
} parameters_t;
enum { PARAMETERS = sizeof(parameters_t) / sizeof(float) };

// A dense matrix as a product takes it. `rows` and `columns` describe how it is stored.
typedef struct {
  const void* data;
  uint32_t rows, columns;
  d1_encoding_t encoding;
  bool transposed;
} operand_t;

typedef struct {
  float loss;  // Summed over the images.
  unsigned correct;
} score_t;

static ALIGNED parameters_t weights, velocity, gradient;
static operand_t hidden_weights, output_weights;

// The batch in hand. Logits are stored class by class, CLASSES rows with a column for each image,
// so that the softmax needs no reductions.
static operand_t inputs, activations;
static ALIGNED float hidden[BATCH * HIDDEN], logits[CLASSES * BATCH];

// Rounds a matrix into `codes` as the recipe says. In FP32 it stays where it is.
static operand_t make_operand(uint16_t* codes, const float* values, uint32_t rows, uint32_t columns,
                              d1_encoding_t cf8) {
  static uint32_t rounded;  // No two elements of a run share their random bits.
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
// recipes see the same inputs, and the whole set fits the smaller configuration.
static void encode_images(void) {
  uint8_t* const pixels = (uint8_t*)images;
  for (size_t i = 0, vl; i < sizeof images; i += vl) {
    vl = __riscv_vsetvl_e32m8(sizeof images - i);
    const vint16m4_t centred =
        __riscv_vwsub_vx_i16m4(__riscv_vle8_v_i8m2((int8_t*)pixels + i, vl), 5, vl);
    // Read with a bias 3 higher, the same codes are an eighth as large.
    const vuint8m2_t codes =
        d1_vnarrow8(__riscv_vfwcvt_f(centred, vl), image_cf8.format, image_cf8.bias - 3, vl);
    __riscv_vse8(pixels + i, codes, vl);
  }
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
    score->correct += __riscv_vcpop(__riscv_vmfgt(own, rival, vl), vl);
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
  inputs = (operand_t){images[first], count, PIXELS, image_cf8, false};
  if (recipe == FP32) {
    d1_widen_array(wide_inputs, inputs.data, count * PIXELS, image_cf8.format, image_cf8.bias);
    inputs = (operand_t){wide_inputs, count, PIXELS, {D1_FP32, 0}, false};
  }
  multiply(hidden, inputs, hidden_weights, weights.bias);
  activations = make_operand(codes, hidden, count, HIDDEN, activation_cf8);
  multiply(logits, output_weights, transposed(activations), NULL);
  softmax(labels + first, count, score);
}

// Turns the probabilities into the gradient of the mean loss at the logits.
static void loss_gradient(const uint8_t* truth) {
  for (size_t i = 0, vl; i < BATCH; i += vl) {
    vl = __riscv_vsetvl_e32m4(BATCH - i);
    const vuint8m1_t label = __riscv_vle8_v_u8m1(truth + i, vl);
    for (size_t digit = 0; digit < CLASSES; ++digit) {
      float* const row = logits + digit * BATCH + i;
      vfloat32m4_t error = __riscv_vle32_v_f32m4(row, vl);
      error = __riscv_vfsub_mu(__riscv_vmseq(label, digit, vl), error, error, 1.0F, vl);
      __riscv_vse32(row, __riscv_vfmul(error, 1.0F / BATCH, vl), vl);
    }
  }
}

// Follows forward() on a whole batch.
static void backward(uint32_t first) {
  static ALIGNED float hidden_error[BATCH * HIDDEN];
  static ALIGNED uint16_t codes[BATCH * HIDDEN];
  loss_gradient(labels + first);
  operand_t error = make_operand(codes, logits, CLASSES, BATCH, gradient_cf8);
  multiply((float*)gradient.output, error, activations, NULL);
  multiply(hidden_error, transposed(error), output_weights, NULL);

  d1_relu_gradient(hidden_error, hidden_error, hidden, BATCH * HIDDEN);
  d1_column_sums(gradient.bias, hidden_error, BATCH, HIDDEN);
  error = make_operand(codes, hidden_error, BATCH, HIDDEN, gradient_cf8);
  multiply((float*)gradient.hidden, transposed(inputs), error, NULL);
}

// The rate falls in a straight line, to reach 0 at the end of the last epoch.
static score_t train(uint32_t epoch) {
  _Static_assert(TRAINING_IMAGES % BATCH == 0, "Training takes whole batches");
  score_t score = {0, 0};
  for (uint32_t first = 0; first < TRAINING_IMAGES; first += BATCH) {
    const float progress = ((float)epoch + (float)first / TRAINING_IMAGES) / (float)epochs;
    const d1_sgd_t sgd = {.rate = first_rate * (1 - progress), .momentum = momentum};
    forward(first, BATCH, &score);
    backward(first);
    d1_sgd(weights.all, velocity.all, gradient.all, PARAMETERS, &sgd);
    round_weights();
  }
  return score;
}

static score_t evaluate(void) {
  score_t score = {0, 0};
  for (uint32_t first = TRAINING_IMAGES; first < IMAGES; first += BATCH) {
    forward(first, IMAGES - first < BATCH ? IMAGES - first : BATCH, &score);
  }
  return score;
}

int main(void) {
  d1_set_rounding_seed(1);
  encode_images();
  initialise_weights();
  round_weights();
  for (uint32_t epoch = 0; epoch < epochs; ++epoch) {
    const score_t seen = train(epoch);
    const score_t held_out = evaluate();
    printf("epoch %u: loss %.4f, accuracy %.2f%%; held out: loss %.4f, accuracy %.2f%%\n",
           epoch + 1, seen.loss / TRAINING_IMAGES, 100.0F * (float)seen.correct / TRAINING_IMAGES,
           held_out.loss / (IMAGES - TRAINING_IMAGES),
           100.0F * (float)held_out.correct / (IMAGES - TRAINING_IMAGES));
  }
  return 0;
}

// Convolution as MXU commands over strided views of the tensors, with no copy of anything.
//
// The pixels under one kernel row are adjacent in x, so a line of output pixels times that kernel
// row is a matrix product whose rows of A overlap. Padding only shortens it: the output is cut into
// boxes whose pixels all use the same taps, and each box into lines along its longest side.
#include <d1.h>

#include "runtime/runtime.h"

typedef struct {
  int64_t size, kernel, stride, pad, outputs;
} axis_t;

typedef struct {
  int64_t first, count;
} range_t;

// One side of a box: `count` output pixels, and the pixels from one to the next in x and in y.
typedef struct {
  int64_t count, x_step, y_step;
} side_t;

// Output pixels, and the input pixels that one tap pairs them with. Each is numbered through its
// whole tensor.
typedef struct {
  int64_t x_pixel, y_pixel;
  side_t line, across[2];
} box_t;

// One call of a kernel. The tensors have the shapes of x, w and y, and one is the result.
typedef struct {
  const d1_conv_t* conv;
  axis_t rows, columns;
  const char *x, *w, *y;
  int64_t x_bytes, w_bytes, y_bytes;  // Of a pixel, a tap and a pixel.
  uint64_t mode;
  uint64_t last_mode;  // Joins `mode` in the command that completes a pixel of y.
  unsigned semaphore;
  uint32_t commands;
} job_t;

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t greatest(int64_t a, int64_t b) { return a > b ? a : b; }

static range_t between(int64_t first, int64_t end) {
  return end > first ? (range_t){first, end - first} : (range_t){0, 0};
}

static axis_t make_axis(int64_t size, int64_t kernel, int64_t stride, int64_t pad) {
  const int64_t travel = size + 2 * pad - kernel;
  return (axis_t){size, kernel, stride, pad, travel < 0 || stride == 0 ? 0 : travel / stride + 1};
}

static axis_t row_axis(const d1_conv_t* conv) {
  return make_axis(conv->height, conv->kernel_height, conv->stride_y, conv->pad_y);
}

static axis_t column_axis(const d1_conv_t* conv) {
  return make_axis(conv->width, conv->kernel_width, conv->stride_x, conv->pad_x);
}

uint32_t d1_conv_output_height(const d1_conv_t* conv) { return row_axis(conv).outputs; }
uint32_t d1_conv_output_width(const d1_conv_t* conv) { return column_axis(conv).outputs; }

static int64_t input_at(const axis_t* axis, int64_t output, int64_t tap) {
  return output * axis->stride + tap - axis->pad;
}

// The taps of an output that fall inside the image.
static range_t taps_inside(const axis_t* axis, int64_t output) {
  const int64_t start = input_at(axis, output, 0);
  return between(greatest(0, -start), least(axis->kernel, axis->size - start));
}

// The outputs for which a tap falls inside the image.
static range_t outputs_inside(const axis_t* axis, int64_t tap) {
  const int64_t start = input_at(axis, 0, tap);
  const int64_t first = (greatest(0, -start) + axis->stride - 1) / axis->stride;
  const int64_t end = (greatest(0, axis->size - start) + axis->stride - 1) / axis->stride;
  return between(first, least(end, axis->outputs));
}

// The outputs from `first` on that use the same taps as it does.
static range_t outputs_alike(const axis_t* axis, int64_t first) {
  const range_t taps = taps_inside(axis, first);
  int64_t end = first + 1;
  for (; end < axis->outputs; ++end) {
    const range_t next = taps_inside(axis, end);
    if (next.first != taps.first || next.count != taps.count) break;
  }
  return between(first, end);
}

// Lengthens the line by a side that continues it in both tensors, as in a 1 x 1 convolution.
// Otherwise the longer of the two becomes the line. Returns what is left to step across.
static side_t take_side(side_t* line, side_t side) {
  if (side.x_step == line->count * line->x_step && side.y_step == line->count * line->y_step) {
    line->count *= side.count;
    return (side_t){1, 0, 0};
  }
  if (side.count <= line->count) return side;
  const side_t shorter = *line;
  *line = side;
  return shorter;
}

// These rows and columns of every image of y.
static box_t make_box(const job_t* job, range_t rows, range_t columns, int64_t row_tap,
                      int64_t column_tap) {
  const axis_t* down = &job->rows;
  const axis_t* right = &job->columns;
  box_t box = {
      .x_pixel = input_at(down, rows.first, row_tap) * right->size +
                 input_at(right, columns.first, column_tap),
      .y_pixel = rows.first * right->outputs + columns.first,
      // A lone column never takes its stride, which may be more than the MXU accepts.
      .line = {columns.count, columns.count > 1 ? right->stride : 1, 1},
  };
  box.across[0] =
      take_side(&box.line, (side_t){rows.count, down->stride * right->size, right->outputs});
  box.across[1] = take_side(&box.line, (side_t){job->conv->images, down->size * right->size,
                                                down->outputs * right->outputs});
  return box;
}

// Queues the commands for one line, which starts at `x` and `y`. It has `rows` kernel rows of
// `columns` taps, the first at `w`.
typedef void line_kernel_t(job_t* job, const side_t* line, const char* x, const char* w,
                           const char* y, int64_t rows, int64_t columns);

static void for_each_line(job_t* job, line_kernel_t* kernel, range_t rows, range_t columns,
                          range_t row_taps, range_t column_taps) {
  if (rows.count == 0 || columns.count == 0) return;
  const box_t box = make_box(job, rows, columns, row_taps.first, column_taps.first);
  const side_t inner = box.across[0];
  const side_t outer = box.across[1];
  const int64_t tap = row_taps.first * job->columns.kernel + column_taps.first;
  for (int64_t i = 0; i < outer.count; ++i) {
    for (int64_t j = 0; j < inner.count; ++j) {
      const int64_t x_pixel = box.x_pixel + i * outer.x_step + j * inner.x_step;
      const int64_t y_pixel = box.y_pixel + i * outer.y_step + j * inner.y_step;
      kernel(job, &box.line, job->x + x_pixel * job->x_bytes, job->w + tap * job->w_bytes,
             job->y + y_pixel * job->y_bytes, row_taps.count, column_taps.count);
    }
  }
}

// Visits each pixel of y once, with all its taps that fall inside the image.
static void for_all_outputs(job_t* job, line_kernel_t* kernel) {
  for (int64_t row = 0; row < job->rows.outputs;) {
    const range_t rows = outputs_alike(&job->rows, row);
    for (int64_t column = 0; column < job->columns.outputs;) {
      const range_t columns = outputs_alike(&job->columns, column);
      for_each_line(job, kernel, rows, columns, taps_inside(&job->rows, row),
                    taps_inside(&job->columns, column));
      column += columns.count;
    }
    row += rows.count;
  }
}

static void queue(job_t* job, uint64_t mode) {
  d1_mx_mul(mode | D1_MX_C(D1_FP32, 0), job->semaphore);
  ++job->commands;
}

// A product with K = 0 writes zeros.
static void queue_clear(job_t* job, float* result, uint32_t rows, uint32_t columns) {
  d1_mx_shape(rows, columns, 0);
  d1_mx_c(result, columns * sizeof(float));
  queue(job, 0);
}

static bool start_job(job_t* job, const d1_conv_t* conv, const void* x, d1_format_t x_format,
                      const void* w, d1_format_t w_format, const void* y, d1_format_t y_format) {
  *job = (job_t){
      .conv = conv,
      .rows = row_axis(conv),
      .columns = column_axis(conv),
      .x = x,
      .w = w,
      .y = y,
      .x_bytes = d1_format_bytes(x_format) * conv->channels,
      .w_bytes = d1_format_bytes(w_format) * conv->channels * conv->filters,
      .y_bytes = d1_format_bytes(y_format) * conv->filters,
      .semaphore = own_semaphore(),
  };
  return job->rows.outputs > 0 && job->columns.outputs > 0;
}

// y (pixels x filters) = the sum over the kernel rows of x (pixels x taps and channels) times w.
static void forward_line(job_t* job, const side_t* line, const char* x, const char* w,
                         const char* y, int64_t rows, int64_t columns) {
  const d1_conv_t* conv = job->conv;
  // A pixel that sees only padding still takes one empty product, for its zero or its bias.
  const int64_t last = greatest(rows - 1, 0);
  d1_mx_shape(line->count, conv->filters, rows == 0 ? 0 : columns * conv->channels);
  d1_mx_c((void*)y, line->y_step * job->y_bytes);
  for (int64_t row = 0; row <= last; ++row) {
    d1_mx_a(x + row * conv->width * job->x_bytes, line->x_step * job->x_bytes);
    d1_mx_b(w + row * conv->kernel_width * job->w_bytes,
            conv->filters * d1_format_bytes(conv->w.format));
    queue(job, job->mode | (row > 0 ? D1_MX_ACCUMULATE : 0) | (row == last ? job->last_mode : 0));
  }
}

bool d1_conv(float* y, const void* x, const void* w, const float* bias, bool relu,
             const d1_conv_t* conv) {
  job_t job;
  if (!start_job(&job, conv, x, conv->x.format, w, conv->w.format, y, D1_FP32)) return false;
  job.mode = D1_MX_A(conv->x.format, conv->x.bias) | D1_MX_B(conv->w.format, conv->w.bias);
  job.last_mode = (bias ? D1_MX_ADD_BIAS : 0) | (relu ? D1_MX_RELU : 0);
  d1_mx_bias(bias);
  for_all_outputs(&job, forward_line);
  d1_sem_wait(job.semaphore, job.commands);
  return true;
}

// Each kernel row of dw (taps and channels x filters) += x transposed times dy (pixels x filters).
static void weight_gradient_line(job_t* job, const side_t* line, const char* x, const char* dw,
                                 const char* dy, int64_t rows, int64_t columns) {
  const d1_conv_t* conv = job->conv;
  d1_mx_shape(columns * conv->channels, conv->filters, line->count);
  d1_mx_b(dy, line->y_step * job->y_bytes);
  for (int64_t row = 0; row < rows; ++row) {
    d1_mx_a(x + row * conv->width * job->x_bytes, line->x_step * job->x_bytes);
    d1_mx_c((void*)(dw + row * conv->kernel_width * job->w_bytes), conv->filters * sizeof(float));
    queue(job, job->mode);
  }
}

bool d1_conv_weight_gradient(float* dw, const void* dy, const void* x, const d1_conv_t* conv) {
  job_t job;
  if (!start_job(&job, conv, x, conv->x.format, dw, D1_FP32, dy, conv->dy.format)) return false;
  job.mode = D1_MX_A(conv->x.format, conv->x.bias) | D1_MX_TRANSPOSE_A |
             D1_MX_B(conv->dy.format, conv->dy.bias) | D1_MX_ACCUMULATE;
  queue_clear(&job, dw, conv->kernel_height * conv->kernel_width * conv->channels, conv->filters);
  for_all_outputs(&job, weight_gradient_line);
  d1_sem_wait(job.semaphore, job.commands);
  return true;
}

// dx (pixels x channels) += dy (pixels x filters) times one tap of w, transposed.
static void input_gradient_line(job_t* job, const side_t* line, const char* dx, const char* w,
                                const char* dy, int64_t rows, int64_t columns) {
  (void)rows;
  (void)columns;
  const d1_conv_t* conv = job->conv;
  d1_mx_shape(line->count, conv->channels, conv->filters);
  d1_mx_a(dy, line->y_step * job->y_bytes);
  d1_mx_b(w, conv->filters * d1_format_bytes(conv->w.format));
  d1_mx_c((void*)dx, line->x_step * job->x_bytes);
  queue(job, job->mode);
}

// A tap at a time, since the rows of a result may not overlap as those of A do.
bool d1_conv_input_gradient(float* dx, const void* dy, const void* w, const d1_conv_t* conv) {
  job_t job;
  if (!start_job(&job, conv, dx, D1_FP32, w, conv->w.format, dy, conv->dy.format)) return false;
  job.mode = D1_MX_A(conv->dy.format, conv->dy.bias) | D1_MX_B(conv->w.format, conv->w.bias) |
             D1_MX_TRANSPOSE_B | D1_MX_ACCUMULATE;
  queue_clear(&job, dx, conv->images * conv->height * conv->width, conv->channels);
  for (int64_t row = 0; row < job.rows.kernel; ++row) {
    for (int64_t column = 0; column < job.columns.kernel; ++column) {
      for_each_line(&job, input_gradient_line, outputs_inside(&job.rows, row),
                    outputs_inside(&job.columns, column), (range_t){row, 1}, (range_t){column, 1});
    }
  }
  d1_sem_wait(job.semaphore, job.commands);
  return true;
}

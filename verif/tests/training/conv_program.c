#include <d1.h>

#include "verif/tests/training/conv_request.h"

struct conv_batch batch;

static void* data(struct conv_tensor tensor) { return batch.arena + tensor.offset; }

static d1_encoding_t encoding(struct conv_tensor tensor) {
  return (d1_encoding_t){tensor.format, tensor.bias};
}

static void serve(struct conv_request* r) {
  const d1_conv_t conv = {
      .images = r->images,
      .height = r->rows.size,
      .width = r->columns.size,
      .channels = r->channels,
      .kernel_height = r->rows.kernel,
      .kernel_width = r->columns.kernel,
      .filters = r->filters,
      .stride_y = r->rows.stride,
      .stride_x = r->columns.stride,
      .pad_y = r->rows.pad,
      .pad_x = r->columns.pad,
      .x = encoding(r->x),
      .w = encoding(r->w),
      .dy = encoding(r->dy),
  };
  const float* bias = r->add_bias ? data(r->bias) : NULL;
  r->output_height = d1_conv_output_height(&conv);
  r->output_width = d1_conv_output_width(&conv);
  r->accepted = d1_conv(data(r->y), data(r->x), data(r->w), bias, r->relu, &conv);
  r->accepted += d1_conv_input_gradient(data(r->dx), data(r->dy), data(r->w), &conv);
  r->accepted += d1_conv_weight_gradient(data(r->dw), data(r->dy), data(r->x), &conv);
}

int main(void) {
  for (uint32_t i = 0; i < batch.count; ++i) serve(&batch.requests[i]);
  return 0;
}

// What conv_test.cpp asks of conv_program.c.
#pragma once

#include <stdint.h>

#define CONV_MAX_REQUESTS 16
#define CONV_ARENA_BYTES (96 * 1024)

// NOLINTBEGIN(readability-identifier-naming): C names.
struct conv_axis {
  uint32_t size, kernel, stride, pad;
};

struct conv_tensor {
  uint32_t offset;  // In the arena.
  uint32_t format, bias;
};

// All three kernels on one shape.
struct conv_request {
  uint32_t images, channels, filters;
  struct conv_axis rows, columns;
  uint32_t add_bias, relu;
  struct conv_tensor x, w, dy, bias, y, dx, dw;
  // The program's answers: the sizes of y, and how many of the kernels returned true.
  uint32_t output_height, output_width, accepted;
};

struct conv_batch {
  uint32_t count;
  struct conv_request requests[CONV_MAX_REQUESTS];
  uint8_t arena[CONV_ARENA_BYTES];
};
// NOLINTEND(readability-identifier-naming)

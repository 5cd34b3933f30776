// What `d1sim matmul` and its program on the node agree on. The host puts the matrices between
// `_end` and the stacks, and fills in the symbol `matmul_request`.
#pragma once

#include <stdint.h>

#define MATMUL_STACK_BYTES 2048
// What each thread takes at the top of SRAM: that stack, its trap frame and its thread-local data.
#define MATMUL_THREAD_BYTES (MATMUL_STACK_BYTES + 1024)

struct MatmulRequest {
  uint64_t m, n, k;
  uint64_t a, a_stride;
  uint64_t b, b_stride;
  uint64_t c, c_stride;
  uint64_t mode;
};

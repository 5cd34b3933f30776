// What `d1sim matmul` and its program on the node agree on. The host puts the matrices, or
// the workspace if they are in external memory, between `_end` and the stacks of every node, and
// fills in the symbol `matmul_request`.
#pragma once

#include <stdint.h>

#define MATMUL_STACK_BYTES 2048
// Room at the top of SRAM for each thread: that stack, its trap frame and its thread-local data.
#define MATMUL_THREAD_BYTES (MATMUL_STACK_BYTES + 1536)

struct MatmulRequest {
  uint64_t m, n, k;
  uint64_t a, a_stride;
  uint64_t b, b_stride;
  uint64_t c, c_stride;
  uint64_t mode;
  uint64_t workspace, workspace_bytes;  // 0 if the matrices are in SRAM.
};

// What the host and kernel_calls.c agree on. The host puts a list of calls after `_end`, ended by
// one with no function, and its address in the symbol `kernel_calls`.
#pragma once

#include <stdint.h>

struct KernelCall {
  uint64_t function;
  uint64_t integers[8];  // Its integer and pointer arguments, in order.
  float real;            // Its float argument, if it has one.
  float real_result;
  uint64_t integer_result;
  uint64_t cycles;  // Until its last store is in memory.
};

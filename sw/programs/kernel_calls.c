// Calls and times the kernels that the host lists, for the benchmarks and tests.
#include <d1.h>

#include "kernel_call.h"

// The ABI passes integers and floats in separate registers, and returns this pair in one of each.
// So one signature fits every kernel.
struct result {
  float real;
  uint64_t integer;
};
typedef struct result (*kernel_t)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                                  uint64_t, uint64_t, float);

struct KernelCall* kernel_calls;

int main(void) {
  for (struct KernelCall* call = kernel_calls; call->function != 0; ++call) {
    const uint64_t* x = call->integers;
    const uint64_t start = d1_cycles();
    const struct result result =
        ((kernel_t)call->function)(x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7], call->real);
    d1_fence();
    call->cycles = d1_cycles() - start;
    call->real_result = result.real;
    call->integer_result = result.integer;
  }
  return 0;
}

// The loader's data survives start-up, and the heap ends where the stacks begin.
#include <assert.h>
#include <d1.h>
#include <unistd.h>

const size_t d1_stack_bytes = 2048;

uint64_t in_bss;
uint64_t in_data = 1;

static void* stack_address(void* unused) {
  (void)unused;
  return __builtin_frame_address(0);
}

int main(void) {
  assert(in_bss == 0x1234 && in_data == 0x1234);
  for (ptrdiff_t step = 1 << 24; step > 0; step /= 2) sbrk(step);
  const char* heap_end = sbrk(0);
  const char* own = __builtin_frame_address(0);
  const char* other = d1_thread_join(d1_thread_spawn(stack_address, NULL));
  const char* top = (const char*)D1_SRAM_BASE + d1_sram_bytes();
  assert(own - heap_end > 1800 && other - own > 2048 && other < top);
  assert(top - heap_end < 4096L * d1_thread_count());
  return 0;
}

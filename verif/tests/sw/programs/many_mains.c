// For `--threads N`: the constructor runs once and first, and the exit waits for the slowest
// thread.
#include <assert.h>
#include <d1.h>
#include <stdio.h>

uint64_t last_status;

static volatile unsigned constructions;
static d1_barrier_t barrier;

__attribute__((constructor)) static void construct(void) {
  d1_sleep(200);
  constructions = constructions + 1;
}

int main(void) {
  assert(constructions == 1);
  d1_barrier_wait(&barrier, d1_main_threads());
  if (d1_thread_id() + 1 != d1_main_threads()) return 0;
  d1_sleep(500);
  printf("last of %u", d1_main_threads());
  return (int)last_status;
}

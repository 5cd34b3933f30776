// Each way in which a failed DMA command reaches the program. The host makes `faulty` answer with
// an error.
#include <assert.h>
#include <d1.h>

D1_EXTERNAL volatile char faulty[64];
uint64_t scenario;

static char buffer[8];
static volatile unsigned handled;

static void* read_faulty(void* unused) {
  d1_copy(d1_global(buffer), d1_global(faulty), 1);
  return unused;
}

static unsigned try_copy(d1_global_t destination, d1_global_t source) {
  return d1_dma_try(
      &(d1_dma_t){.source = source, .destination = destination, .bytes = 1, .rows = 1});
}

static void* try_each(void* unused) {
  const d1_global_t own = d1_global(buffer);
  assert(try_copy(own, d1_global(faulty)) == (D1_DMA_SOURCE | D1_DMA_MEMORY_ERROR));
  assert(try_copy(own, own + 1) == 0);
  assert(try_copy(8, own) == (D1_DMA_DESTINATION | D1_DMA_ILLEGAL));
  return unused;
}

static void on_fault(d1_trap_t* trap) {
  (void)trap;
  handled = d1_dma_take_fault();
}

static void tries_and_handlers_keep_to_their_own(void) {
  try_each(NULL);
  d1_on_interrupt(D1_INTERRUPT_DMA_FAULT, on_fault);
  const int other = d1_thread_spawn(try_each, NULL);
  try_each(NULL);
  d1_thread_join(other);
  assert(handled == 0);
  d1_copy_async(d1_global(faulty), d1_global(buffer), 1, 5);
  while (handled == 0) continue;
  assert(handled == (5 << 8 | D1_DMA_DESTINATION | D1_DMA_MEMORY_ERROR));
}

int main(void) {
  static const uint32_t index = 2;
  const d1_global_t own = d1_global(buffer);
  if (scenario == 0) tries_and_handlers_keep_to_their_own();
  if (scenario == 1) read_faulty(NULL);
  if (scenario == 2) d1_thread_join(d1_thread_spawn(read_faulty, NULL));
  if (scenario == 3) d1_copy(D1_EXTERNAL_BASE + d1_external_bytes() - 1, own, 2);
  if (scenario == 4) d1_gather(own, own + 4, 2, 1, &index, 1);
  if (scenario == 5) faulty[0] = 1;
  if (scenario == 6) d1_on_rank(1, own);
  if (scenario == 7) d1_external_free(D1_EXTERNAL_BASE);
  if (scenario == 8) d1_broadcast(d1_mesh_group(), buffer, 1, 1);
  if (scenario == 9) d1_gemm_stream(&(d1_gemm_t){.m = 1, .n = 1}, buffer, sizeof buffer);
  if (scenario == 10) d1_ttp_receive(own, 1, D1_FOREVER);
  if (scenario == 11) d1_ttp_meet(d1_on_chip(2, own), D1_FOREVER);
  if (scenario == 12) d1_interrupts_mask();
  if (scenario >= 12) {
    // The read waits behind a copy that outlasts main.
    d1_copy_async(D1_EXTERNAL_BASE + 64, D1_SRAM_BASE, 32 << 10, 0);
    d1_copy_async(own, d1_global(faulty), 1, 0);
  }
  return 0;
}

#include "runtime.h"

// Borrows the timer with interrupts masked, and gives it back after each wake-up so that whatever
// is pending can be taken.
void d1_sleep(uint64_t cycles) {
  const uint64_t start = d1_time();
  const uint64_t end = cycles < UINT64_MAX - start ? start + cycles : UINT64_MAX;
  const uint64_t timer_bit = 1UL << D1_INTERRUPT_TIMER;
  while (d1_time() < end) {
    const uint64_t interrupts = d1_interrupts_mask();
    const uint64_t deadline = D1_MTIMECMP[d1_thread_id()];
    const uint64_t enabled = D1_CSR_SET(mie, timer_bit);
    if ((enabled & timer_bit) == 0 || end < deadline) d1_timer_set(end);
    d1_wait_for_interrupt();
    d1_timer_set(deadline);
    D1_CSR_SWAP(mie, enabled);
    d1_interrupts_restore(interrupts);
  }
}

// A periodic timer interrupt, with the thread asleep between ticks.
#include <d1.h>
#include <stdio.h>

enum { PERIOD = 4000, TICKS = 3 };

static int ticks;
static uint64_t deadline;

static void tick(d1_trap_t* trap) {
  (void)trap;
  printf("tick %d, %lu cycles late\n", ++ticks, d1_time() - deadline);
  deadline += PERIOD;
  d1_timer_set(ticks < TICKS ? deadline : UINT64_MAX);
}

int main(void) {
  d1_on_interrupt(D1_INTERRUPT_TIMER, tick);
  deadline = d1_time() + PERIOD;
  d1_timer_set(deadline);
  d1_interrupt_enable(D1_INTERRUPT_TIMER);

  // Masked from the test to the sleep, so that the last tick cannot come between them.
  for (bool done = false; !done;) {
    const uint64_t state = d1_interrupts_mask();
    done = ticks == TICKS;
    if (!done) d1_wait_for_interrupt();
    d1_interrupts_restore(state);
  }
  return 0;
}

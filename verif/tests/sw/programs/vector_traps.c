// Handlers that use the vector unit, in the middle of code that does.
#include <assert.h>
#include <d1.h>

static volatile unsigned ticks;

// Changes all of the vector state.
static void use_vectors(void) {
  __asm__ volatile(
      "vsetvli t0, zero, e8, m8, ta, ma\n\t"
      "vmv.v.i v0, -1; vmv.v.i v8, -1; vmv.v.i v16, -1; vmv.v.i v24, -1\n\t"
      "csrwi vcsr, 7"
      :
      :
      : "t0", "vl", "vtype");
}

static void tick(d1_trap_t* trap) {
  (void)trap;
  use_vectors();
  ticks = ticks + 1;
  d1_timer_set(d1_time() + 1500);
}

static void interrupted_kernel(void) {
  enum { N = 300 };
  static float x[N], y[N];
  d1_fill(x, 3, N);
  d1_on_interrupt(D1_INTERRUPT_TIMER, tick);
  d1_timer_set(d1_time() + 100);
  d1_interrupt_enable(D1_INTERRUPT_TIMER);
  for (unsigned rounds = 1; ticks < 6; ++rounds) {
    d1_axpy(y, 2, x, N);
    assert(d1_dot(x, y, N) == (float)(18 * N * rounds));
  }
  d1_interrupt_disable(D1_INTERRUPT_TIMER);
  assert(D1_CSR_READ(vcsr) == 0);
}

static const uint32_t elsewhere[4] = {10, 11, 12, 13};

static void load_from_elsewhere(d1_trap_t* trap) {
  assert(trap->vstart == 2);
  use_vectors();
  trap->x[10] = (uintptr_t)elsewhere;
}

static void skip_load(d1_trap_t* trap) { trap->pc += 4; }

// Loads four words over 7s, of which the last two lie beyond the SRAM.
static void load_past_the_end(d1_trap_handler_t handler, uint32_t third, uint32_t fourth) {
  uint32_t* const last = (uint32_t*)(D1_SRAM_BASE + d1_sram_bytes()) - 2;
  last[0] = 1;  // In the slot of a thread that does not run.
  last[1] = 2;
  d1_on_exception(D1_EXCEPTION_LOAD_FAULT, handler);
  uint32_t loaded[5] = {0};
  register const uint32_t* from __asm__("a0") = last;
  __asm__ volatile(
      "vsetivli zero, 4, e32, m1, tu, mu; vmv.v.i v9, 7; vle32.v v9, (%0); vse32.v v9, (%1)"
      : "+&r"(from)
      : "r"(loaded)
      : "memory", "v9", "vl", "vtype");
  assert(loaded[0] == 1 && loaded[1] == 2 && loaded[2] == third && loaded[3] == fourth);
  assert(loaded[4] == 0);
}

int main(void) {
  interrupted_kernel();
  load_past_the_end(load_from_elsewhere, 12, 13);
  load_past_the_end(skip_load, 7, 7);
  return 0;
}

// Interrupts and exceptions that the program handles and goes on from.
#include <assert.h>
#include <d1.h>
#include <stdio.h>
#include <stdlib.h>

static volatile unsigned ticks, pokes;

static void answer_call(d1_trap_t* trap) {
  trap->x[10] += trap->x[5];
  trap->pc += 4;
}

static void skip_load(d1_trap_t* trap) {
  assert(trap->cause == D1_EXCEPTION_LOAD_FAULT && trap->value == 16);
  printf("handler\n");
  trap->pc += 4;
}

static void exceptions(void) {
  d1_on_exception(D1_EXCEPTION_ECALL, answer_call);
  register uint64_t a0 __asm__("a0") = 40;
  register uint64_t t0 __asm__("t0") = 2;
  __asm__ volatile("ecall" : "+r"(a0), "+r"(t0) : : "memory");
  assert(a0 == 42 && t0 == 2);

  d1_on_exception(D1_EXCEPTION_LOAD_FAULT, skip_load);
  printf("half ");
  __asm__ volatile("lw zero, 16(zero)" : : : "memory");
  printf("a line\n");
}

static uint64_t contested;

// A compare-and-swap that fails ends with its `lr`, and so leaves the word reserved.
static void change_and_reserve(d1_trap_t* trap) {
  __asm__ volatile("sd %1, (%0); lr.d zero, (%0)" : : "r"(&contested), "r"(7) : "memory");
  trap->pc += 4;
}

static void reservation(void) {
  d1_on_exception(D1_EXCEPTION_ECALL, change_and_reserve);
  uint64_t failed = 0;
  __asm__ volatile("lr.d zero, (%1); ecall; sc.d %0, zero, (%1)"
                   : "=&r"(failed)
                   : "r"(&contested)
                   : "memory");
  assert(failed && contested == 7);
}

// Uses the floating-point registers, their flags and the heap, as the interrupted code does.
static void tick(d1_trap_t* trap) {
  (void)trap;
  volatile float zero = 0;
  volatile float infinite = (float)(ticks + 1) / zero;
  void* volatile block = malloc(16);
  free(block);
  (void)infinite;
  ticks = ticks + 1;
  d1_timer_set(d1_time() + 400);
}

static void timer(void) {
  d1_on_interrupt(D1_INTERRUPT_TIMER, tick);
  d1_timer_set(0);
  D1_CSR_SWAP(fflags, 0);
  d1_interrupt_enable(D1_INTERRUPT_TIMER);
  unsigned steps = 0;
  float sum = 0;
  for (; ticks < 5; ++steps) {
    void* volatile block = malloc(8);
    free(block);
    sum += 2;
  }
  assert(sum == (float)(2 * steps) && D1_CSR_READ(fflags) == 0);

  const unsigned before = ticks;
  const uint64_t start = d1_time();
  d1_sleep(2500);
  assert(d1_time() - start >= 2500 && ticks > before);

  const uint64_t state = d1_interrupts_mask();
  const unsigned masked = ticks;
  d1_sleep(600);
  assert(ticks == masked);
  d1_interrupts_restore(state);
  d1_interrupt_disable(D1_INTERRUPT_TIMER);
  assert(ticks > masked);
  d1_timer_cancel();
}

static d1_mutex_t outer, inner;

static void poked(d1_trap_t* trap) {
  (void)trap;
  d1_software_interrupt_clear();
  d1_sem_post(0, 1);
  d1_mutex_lock(&inner);
  pokes = pokes + 1;
}

static void* sleep_on_outer(void* unused) {
  d1_interrupt_enable(D1_INTERRUPT_SOFTWARE);
  d1_sem_post(0, 1);
  d1_mutex_lock(&outer);
  return unused;
}

// The thread is woken from its outer wait while its handler sleeps in another.
static void nested_sleeps(void) {
  d1_on_interrupt(D1_INTERRUPT_SOFTWARE, poked);
  d1_mutex_lock(&outer);
  d1_mutex_lock(&inner);
  const int thread = d1_thread_spawn(sleep_on_outer, NULL);
  d1_sem_wait(0, 1);
  d1_sleep(400);
  d1_software_interrupt_raise(thread);
  d1_sem_wait(0, 1);
  d1_sleep(400);
  d1_mutex_unlock(&outer);
  d1_sleep(200);
  assert(pokes == 0);
  d1_mutex_unlock(&inner);
  d1_thread_join(thread);
  assert(pokes == 1);
}

int main(void) {
  exceptions();
  reservation();
  timer();
  nested_sleeps();
  return 0;
}

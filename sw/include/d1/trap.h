// Trap handlers, interrupts and the timer.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "d1/csr.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  D1_EXCEPTION_MISALIGNED_JUMP = 0,
  D1_EXCEPTION_FETCH_FAULT = 1,
  D1_EXCEPTION_ILLEGAL_INSTRUCTION = 2,
  D1_EXCEPTION_BREAKPOINT = 3,
  D1_EXCEPTION_MISALIGNED_LOAD = 4,
  D1_EXCEPTION_LOAD_FAULT = 5,
  D1_EXCEPTION_MISALIGNED_STORE = 6,
  D1_EXCEPTION_STORE_FAULT = 7,
  D1_EXCEPTION_ECALL = 11,
  D1_EXCEPTION_MATRIX_REFUSED = 24,
  D1_EXCEPTION_DMA_REFUSED = 25
} d1_exception_t;

typedef enum {
  D1_INTERRUPT_SOFTWARE = 3,
  D1_INTERRUPT_TIMER = 7,
  D1_INTERRUPT_MEMORY_ERROR = 16,
  D1_INTERRUPT_DMA_FAULT = 17
} d1_interrupt_t;

// The thread as the trap found it. It goes on with what the handler leaves in `x`, `f`, `fcsr` and
// `pc`, so adding 4 to `pc` skips the instruction that raised an exception.
typedef struct {
  uint64_t x[32];
  float f[32];
  uint64_t fcsr;
  uint64_t pc;
  uint64_t cause;  // mcause
  uint64_t value;  // mtval
  // The element at which a vector load or store stopped. It resumes from what the handler leaves
  // here, unless `pc` has changed.
  uint64_t vstart;
} d1_trap_t;

// Runs on the trapping thread's stack with interrupts masked. It may print, allocate and use the
// vector unit, whose state waits on that stack.
typedef void (*d1_trap_handler_t)(d1_trap_t* trap);

// The threads share the handlers. NULL restores the default, which reports the trap and exits.
void d1_on_exception(d1_exception_t exception, d1_trap_handler_t handler);
void d1_on_interrupt(d1_interrupt_t interrupt, d1_trap_handler_t handler);

// Which interrupts this thread takes. Thread 0 starts with the memory error and the DMA fault, and
// the others with none.
static inline void d1_interrupt_enable(d1_interrupt_t interrupt) {
  D1_CSR_SET(mie, 1UL << interrupt);
}
static inline void d1_interrupt_disable(d1_interrupt_t interrupt) {
  D1_CSR_CLEAR(mie, 1UL << interrupt);
}

#define D1_MSTATUS_MIE 8UL

// Holds all of this thread's interrupts back, until the result is passed to the restore.
static inline uint64_t d1_interrupts_mask(void) {
  return D1_CSR_CLEAR(mstatus, D1_MSTATUS_MIE) & D1_MSTATUS_MIE;
}
static inline void d1_interrupts_restore(uint64_t state) { D1_CSR_SET(mstatus, state); }

// Sleeps until an enabled interrupt is pending, masked or not.
static inline void d1_wait_for_interrupt(void) { __asm__ volatile("wfi" : : : "memory"); }

#define D1_MSIP ((volatile uint32_t*)0x02000000)
#define D1_MTIMECMP ((volatile uint64_t*)0x02004000)
#define D1_MTIME ((volatile uint64_t*)0x0200BFF8)

// A thread's software interrupt is pending until it is cleared.
static inline void d1_software_interrupt_raise(unsigned thread) {
  d1_fence();
  D1_MSIP[thread] = 1;
}
static inline void d1_software_interrupt_clear(void) { D1_MSIP[d1_thread_id()] = 0; }

// Time is in clock cycles. This thread's timer interrupt is pending from `deadline` on, until the
// timer is set again or cancelled.
static inline uint64_t d1_time(void) { return *D1_MTIME; }
static inline void d1_timer_set(uint64_t deadline) { D1_MTIMECMP[d1_thread_id()] = deadline; }
static inline void d1_timer_cancel(void) { d1_timer_set(UINT64_MAX); }

// Sleeps for at least `cycles`. Interrupts, the timer's too, are taken meanwhile.
void d1_sleep(uint64_t cycles);

#ifdef __cplusplus
}
#endif

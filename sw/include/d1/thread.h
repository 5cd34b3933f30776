// Threads, mutexes and barriers. A thread that waits for any of them sleeps, and takes no issue
// slots from the others.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Define this to choose the size of every thread's stack. The default is 1/32 of the SRAM.
extern const size_t d1_stack_bytes;

// How many threads run main: the N of `d1sim run --threads N`. They are threads 0 to N - 1.
unsigned d1_main_threads(void);

// Runs function(argument) on a free hardware thread. Returns its number, or -1 if none is free.
int d1_thread_spawn(void* (*function)(void*), void* argument);

// Waits for a spawned thread, frees it, and returns what its function returned.
void* d1_thread_join(int thread);

// Runs function(rank, count, argument) on the caller, as rank 0, and on every free thread. Returns
// when all `count` of them have.
void d1_parallel(void (*function)(unsigned rank, unsigned count, void* argument), void* argument);

// All zeros is the initial state of a mutex and of a barrier. Their fields are private.
typedef struct {
  uint32_t guard;
  struct d1_sleeper* first;
} d1_wait_queue_t;

typedef struct {
  d1_wait_queue_t queue;
  bool locked;
} d1_mutex_t;

typedef struct {
  d1_wait_queue_t queue;
  unsigned arrived;
} d1_barrier_t;

// Threads get a mutex in the order in which they asked. It is not recursive.
void d1_mutex_lock(d1_mutex_t* mutex);
void d1_mutex_unlock(d1_mutex_t* mutex);

// Returns once `count` threads have arrived. The barrier can then be used again.
void d1_barrier_wait(d1_barrier_t* barrier, unsigned count);

// The bare instructions. A thread started this way has no stack; the result says if it started.
static inline bool d1_thread_start(unsigned thread, void (*entry)(void)) {
  uint64_t refused = 0;
  __asm__ volatile(".insn r 0x0B, 0, 0, %0, %1, %2"
                   : "=r"(refused)
                   : "r"((uint64_t)thread), "r"(entry)
                   : "memory");
  return refused == 0;
}

__attribute__((noreturn)) static inline void d1_thread_stop(void) {
  __asm__ volatile(".insn r 0x0B, 0, 1, x0, x0, x0" : : : "memory");
  __builtin_unreachable();
}

#ifdef __cplusplus
}
#endif

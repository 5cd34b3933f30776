// The node's counting semaphores. All are 0 when a program starts.
#pragma once

#include <stdint.h>

// Programs own the semaphores below this number. The rest belong to the runtime.
#define D1_USER_SEMAPHORES 16

static inline void d1_sem_post(unsigned semaphore, uint32_t amount) {
  __asm__ volatile(".insn r 0x0B, 1, 0, x0, %0, %1" : : "r"(semaphore), "r"(amount) : "memory");
}

// Sleeps until the semaphore holds at least `amount`, then subtracts it.
static inline void d1_sem_wait(unsigned semaphore, uint32_t amount) {
  __asm__ volatile(".insn r 0x0B, 1, 1, x0, %0, %1" : : "r"(semaphore), "r"(amount) : "memory");
}

// Sleeps until the semaphore has counted up to `count`, across the wrap too. It subtracts nothing.
static inline void d1_sem_reach(unsigned semaphore, uint32_t count) {
  __asm__ volatile(".insn r 0x0B, 1, 3, x0, %0, %1" : : "r"(semaphore), "r"(count) : "memory");
}

static inline uint32_t d1_sem_read(unsigned semaphore) {
  uint64_t count = 0;
  __asm__ volatile(".insn r 0x0B, 1, 2, %0, %1, x0" : "=r"(count) : "r"(semaphore) : "memory");
  return (uint32_t)count;
}

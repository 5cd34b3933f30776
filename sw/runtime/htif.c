// The host interface: text and the exit status leave through `tohost`.
#include <unistd.h>

#include "runtime.h"

__attribute__((section(".htif"), aligned(64))) volatile uint64_t tohost;
__attribute__((section(".htif"), aligned(64))) volatile uint64_t fromhost;

#define CONSOLE_PUT ((1UL << 56) | (1UL << 48))
#define CALL_WRITE 64

// The thread that is talking to the host, plus 1. Interrupts are masked meanwhile, but an exception
// can still bring the owner back to report it.
static uint32_t owner;

static uint64_t take_host(void) {
  const uint64_t interrupts = d1_interrupts_mask();
  const uint32_t self = d1_thread_id() + 1;
  uint32_t seen = 0;
  while (!__atomic_compare_exchange_n(&owner, &seen, self, false, __ATOMIC_ACQUIRE,
                                      __ATOMIC_RELAXED) &&
         seen != self) {
    seen = 0;
  }
  return interrupts;
}

static void send(int file, const char* text, size_t length) {
  if (d1_node.has_extension) {
    volatile uint64_t call[8] = {CALL_WRITE, (uint64_t)file, (uintptr_t)text, length};
    d1_fence();
    tohost = (uintptr_t)call;
    while (fromhost == 0) continue;
    fromhost = 0;
    return;
  }
  // QEMU has only the console device.
  for (size_t i = 0; i < length; ++i) {
    tohost = CONSOLE_PUT | (uint8_t)text[i];
    while (tohost != 0) continue;
    fromhost = 0;
  }
}

void d1_host_write(int file, const char* text, size_t length) {
  const uint64_t interrupts = take_host();
  send(file, text, length);
  __atomic_store_n(&owner, 0, __ATOMIC_RELEASE);
  d1_interrupts_restore(interrupts);
}

__attribute__((noreturn)) static void send_exit(int status) {
  d1_fence();
  tohost = ((uint64_t)(uint32_t)status << 1) | 1;
  for (;;) continue;
}

void d1_host_fail(const char* text, size_t length, int status) {
  take_host();
  send(STANDARD_ERROR, text, length);
  send_exit(status);
}

void _exit(int status) {
  d1_console_flush();
  if (status == 0 && d1_node.has_extension) d1_finish_dma();
  take_host();
  send_exit(status);
}

// Control and status registers: the node's sizes, counters and memory error reports.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define D1_SRAM_BASE 0x80000000UL

#define D1_CSR_SRSEED 0x800
#define D1_CSR_CFLAGS 0x801
#define D1_CSR_MXFLAGS 0x802
#define D1_CSR_ECCCOUNT 0x7C0
#define D1_CSR_ECCFAULT 0x7C1
#define D1_CSR_DMAFAULT 0x7C2
#define D1_CSR_MESHROUTE 0x7C3
#define D1_CSR_THREADS 0xCC0
#define D1_CSR_SRAMSIZE 0xCC1
#define D1_CSR_MXUSIZE 0xCC2
#define D1_CSR_MESHPLACE 0xCC3
#define D1_CSR_EXTSIZE 0xCC4

// `csr` is a standard name, such as mstatus, or a number. Each gives the value before the access,
// and the compiler moves no memory access across it.
#define D1_CSR_READ(csr) D1_CSR_ACCESS("csrrs", csr, 0)
#define D1_CSR_SWAP(csr, value) D1_CSR_ACCESS("csrrw", csr, value)
#define D1_CSR_SET(csr, bits) D1_CSR_ACCESS("csrrs", csr, bits)
#define D1_CSR_CLEAR(csr, bits) D1_CSR_ACCESS("csrrc", csr, bits)

#define D1_CSR_ACCESS(mnemonic, csr, operand)      \
  __extension__({                                  \
    uint64_t d1_before;                            \
    __asm__ volatile(mnemonic " %0, " #csr ", %z1" \
                     : "=r"(d1_before)             \
                     : "rJ"((uint64_t)(operand))   \
                     : "memory");                  \
    d1_before;                                     \
  })

// Waits for this thread's vector accesses, which a later scalar store to another place can pass.
static inline void d1_fence(void) { __asm__ volatile("fence" : : : "memory"); }

static inline unsigned d1_thread_id(void) { return (unsigned)D1_CSR_READ(mhartid); }
static inline unsigned d1_thread_count(void) { return (unsigned)D1_CSR_READ(D1_CSR_THREADS); }
static inline size_t d1_sram_bytes(void) { return D1_CSR_READ(D1_CSR_SRAMSIZE); }

// The MXU's multipliers along k and along n, and the rows of C that one set of weights serves.
static inline unsigned d1_mxu_rows(void) { return D1_CSR_READ(D1_CSR_MXUSIZE) & 0xFFFF; }
static inline unsigned d1_mxu_columns(void) { return (D1_CSR_READ(D1_CSR_MXUSIZE) >> 16) & 0xFFFF; }
static inline unsigned d1_mxu_accumulator_rows(void) {
  return (D1_CSR_READ(D1_CSR_MXUSIZE) >> 32) & 0xFFFF;
}

static inline uint64_t d1_cycles(void) { return D1_CSR_READ(mcycle); }
static inline uint64_t d1_instructions(void) { return D1_CSR_READ(minstret); }

typedef enum {
  D1_EVENT_NONE = 0,
  D1_EVENT_ISSUE_CYCLES = 1,
  D1_EVENT_SLEEP_CYCLES = 2,
  D1_EVENT_FETCH_STALLS = 3,
  D1_EVENT_OPERAND_STALLS = 4,
  D1_EVENT_SERIAL_STALLS = 5,
  D1_EVENT_UNIT_STALLS = 6,
  D1_EVENT_BLOCKED_STALLS = 7,
  D1_EVENT_MISPREDICTS = 8,
  D1_EVENT_ICACHE_MISSES = 9,
  D1_EVENT_LOADS = 10,
  D1_EVENT_STORES = 11
} d1_event_t;

// Each thread has event counters 3 to 6; `counter` is one of those digits. A start counts from 0.
#define D1_COUNTER_START(counter, event) \
  ((void)D1_CSR_SWAP(mhpmevent##counter, event), (void)D1_CSR_SWAP(mhpmcounter##counter, 0))
#define D1_COUNTER_READ(counter) D1_CSR_READ(mhpmcounter##counter)

// How many reads of a word had a flipped bit corrected.
static inline uint32_t d1_ecc_corrected(void) { return (uint32_t)D1_CSR_READ(D1_CSR_ECCCOUNT); }

// The address of the first uncorrectable word since the last call, or 0. Ends the interrupt.
static inline uintptr_t d1_ecc_take_fault(void) { return D1_CSR_SWAP(D1_CSR_ECCFAULT, 0); }

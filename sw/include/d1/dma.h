// Copies between any two global addresses. docs/parallel.md is the guide, and docs/dma.md has the
// rules.
//
// Commands complete in the order in which the node's threads queued them. One that is refused
// traps, and one that fails later interrupts thread 0. Either ends the program with the reason,
// unless it has a handler or used d1_dma_try.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "d1/csr.h"
#include "d1/mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

// A mode is the OR of these.
#define D1_DMA_PAD 1U       // Zeros surround the data: `left`, `right`, `top` and `bottom` count.
#define D1_DMA_GATHER 2U    // Row i comes from source row indices[i].
#define D1_DMA_SCATTER 4U   // Row i goes to destination row indices[i].
#define D1_DMA_STREAM 8U    // The destination is a port, and does not advance.
#define D1_DMA_OVERLAP 16U  // In a list: this reads nothing that those before it write.

// A descriptor: `rows` rows of `bytes` bytes. A stride is the bytes from one row to the next.
typedef struct __attribute__((aligned(64))) {
  d1_global_t source, destination;
  uint32_t source_stride, destination_stride;
  uint32_t bytes, rows;
  uint16_t left, right;  // In bytes.
  uint16_t top, bottom;  // In rows.
  uint32_t indices;      // d1_local() of `rows` numbers of 32 bits, each below `table_rows`.
  uint32_t table_rows;
  d1_global_t signal;  // If not 0, gets `amount` once the data has landed. A semaphore adds it.
  uint16_t mode, amount;
  uint32_t next;  // In a list: d1_local() of the next descriptor, or 0.
} d1_dma_t;

static inline uint32_t d1_local(const void* pointer) { return (uint32_t)(uintptr_t)pointer; }

// These return when the data has landed.
void d1_copy(d1_global_t destination, d1_global_t source, size_t bytes);
void d1_copy_2d(d1_global_t destination, uint32_t destination_stride, d1_global_t source,
                uint32_t source_stride, uint32_t bytes, uint32_t rows);
// `rows` rows of `bytes` bytes, from or to the rows of a table that `indices` names.
void d1_gather(d1_global_t destination, d1_global_t table, uint32_t table_rows, uint32_t bytes,
               const uint32_t* indices, uint32_t rows);
void d1_scatter(d1_global_t table, uint32_t table_rows, d1_global_t source, uint32_t bytes,
                const uint32_t* indices, uint32_t rows);
void d1_dma(const d1_dma_t* dma);  // One descriptor: `next` is ignored.
void d1_dma_list(const d1_dma_t* first);

// Adds to the semaphore at a global address, after all earlier commands' data has landed.
void d1_signal(d1_global_t semaphore, uint16_t amount);

// Why a command failed: a part, ORed with a cause.
enum {
  D1_DMA_MODE = 0x00,
  D1_DMA_SOURCE = 0x10,
  D1_DMA_DESTINATION = 0x20,
  D1_DMA_INDICES = 0x30,
  D1_DMA_DESCRIPTOR = 0x40,
  D1_DMA_SIGNAL = 0x50
};
enum {
  D1_DMA_ILLEGAL = 0x1,  // An unknown mode; a range that is misaligned or outside memory.
  D1_DMA_BAD_INDEX = 0x2,
  D1_DMA_NO_SUCH_ADDRESS = 0x9,
  D1_DMA_MEMORY_ERROR = 0xA,
  D1_DMA_REFUSED = 0xB,  // By another chip's windows.
  D1_DMA_UNREACHABLE = 0xC
};
static inline unsigned d1_dma_cause(unsigned reason) { return reason & 0xF; }

// As d1_dma_list, but a failure neither traps nor reaches a handler. Returns its reason, or 0.
unsigned d1_dma_try(const d1_dma_t* first);

// For a handler of D1_INTERRUPT_DMA_FAULT: the reason in bits 7:0 and the command's semaphore in
// bits 12:8, of the first failure since the last call, or 0. Ends the interrupt.
static inline unsigned d1_dma_take_fault(void) { return (unsigned)D1_CSR_SWAP(D1_CSR_DMAFAULT, 0); }

#define D1_DMA(funct7, first, second)                                               \
  __asm__ volatile(".insn r 0x0B, 5, %2, x0, %z0, %z1"                              \
                   :                                                                \
                   : "rJ"((uint64_t)(first)), "rJ"((uint64_t)(second)), "i"(funct7) \
                   : "memory")

// These queue a command, which adds 1 to `semaphore` when its data has landed. `dma` is free at
// once, but a list and any indices must stay until then.
static inline void d1_dma_async(const d1_dma_t* dma, unsigned semaphore) {
  const d1_dma_t own = *dma;
  D1_DMA(0, own.source, own.destination);
  D1_DMA(1, own.source_stride | (uint64_t)own.destination_stride << 32,
         own.bytes | (uint64_t)own.rows << 32);
  D1_DMA(
      2,
      own.left | (uint64_t)own.right << 16 | (uint64_t)own.top << 32 | (uint64_t)own.bottom << 48,
      own.indices | (uint64_t)own.table_rows << 32);
  D1_DMA(3, own.mode | (uint64_t)own.amount << 16 | (uint64_t)semaphore << 32, own.signal);
}

static inline void d1_copy_async(d1_global_t destination, d1_global_t source, uint32_t bytes,
                                 unsigned semaphore) {
  D1_DMA(0, source, destination);
  D1_DMA(1, 0, bytes | 1UL << 32);
  D1_DMA(3, (uint64_t)semaphore << 32, 0);
}

static inline void d1_dma_list_async(const d1_dma_t* first, unsigned semaphore) {
  D1_DMA(4, (uintptr_t)first, semaphore);
}

#undef D1_DMA

#ifdef __cplusplus
}
#endif

// The DMA calls that wait for their command.
#include "runtime/runtime.h"

// Longer copies take several commands.
#define MAX_COMMAND_BYTES (1UL << 31)

static void finish(void) { d1_sem_wait(own_semaphore(), 1); }

void d1_dma(const d1_dma_t* dma) {
  d1_dma_async(dma, own_semaphore());
  finish();
}

void d1_dma_list(const d1_dma_t* first) {
  d1_dma_list_async(first, own_semaphore());
  finish();
}

void d1_copy(d1_global_t destination, d1_global_t source, size_t bytes) {
  size_t done = 0;
  do {
    const size_t part = smaller(bytes - done, MAX_COMMAND_BYTES);
    d1_copy_async(destination + done, source + done, (uint32_t)part, own_semaphore());
    finish();
    done += part;
  } while (done < bytes);
}

void d1_copy_2d(d1_global_t destination, uint32_t destination_stride, d1_global_t source,
                uint32_t source_stride, uint32_t bytes, uint32_t rows) {
  d1_dma(&(d1_dma_t){.source = source,
                     .destination = destination,
                     .source_stride = source_stride,
                     .destination_stride = destination_stride,
                     .bytes = bytes,
                     .rows = rows});
}

static void copy_indexed(uint16_t mode, d1_global_t destination, d1_global_t source,
                         uint32_t table_rows, uint32_t bytes, const uint32_t* indices,
                         uint32_t rows) {
  d1_dma(&(d1_dma_t){.source = source,
                     .destination = destination,
                     .source_stride = bytes,
                     .destination_stride = bytes,
                     .bytes = bytes,
                     .rows = rows,
                     .indices = d1_local(indices),
                     .table_rows = table_rows,
                     .mode = mode});
}

void d1_gather(d1_global_t destination, d1_global_t table, uint32_t table_rows, uint32_t bytes,
               const uint32_t* indices, uint32_t rows) {
  copy_indexed(D1_DMA_GATHER, destination, table, table_rows, bytes, indices, rows);
}

void d1_scatter(d1_global_t table, uint32_t table_rows, d1_global_t source, uint32_t bytes,
                const uint32_t* indices, uint32_t rows) {
  copy_indexed(D1_DMA_SCATTER, table, source, table_rows, bytes, indices, rows);
}

void d1_signal(d1_global_t semaphore, uint16_t amount) {
  d1_dma(&(d1_dma_t){.signal = semaphore, .amount = amount});
}

// `dmafault` holds one fault, so tries take turns. Thread 0 passes over theirs: see runtime/trap.c.
unsigned d1_dma_try(const d1_dma_t* first) {
  static d1_mutex_t turn;
  const uint64_t interrupt = 1UL << D1_INTERRUPT_DMA_FAULT;
  d1_mutex_lock(&turn);
  const uint64_t enabled = D1_CSR_CLEAR(mie, interrupt) & interrupt;
  d1_dma_list_async(first, TRY_SEMAPHORE);
  d1_sem_wait(TRY_SEMAPHORE, 1);
  const bool failed = D1_CSR_READ(D1_CSR_DMAFAULT) >> 8 == TRY_SEMAPHORE;
  const unsigned reason = failed ? d1_dma_take_fault() & 0xFF : 0;
  D1_CSR_SET(mie, enabled);
  d1_mutex_unlock(&turn);
  return reason;
}

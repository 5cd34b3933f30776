// Two chips exchange a tensor over TTPoE. Each writes its own into the other's SRAM by DMA.
//
//   d1cc exchange.c -o exchange.elf
//   d1sim run exchange.elf --node 1 --wire unix:one,two &
//   d1sim run exchange.elf --node 2 --wire unix:two,one
#include <d1.h>
#include <stdio.h>

enum { ROWS = 32, COLUMNS = 32 };
enum { ARRIVED };  // A semaphore.

_Alignas(64) float own[ROWS][COLUMNS], received[ROWS][COLUMNS];

int main(void) {
  if (!d1_ttp_start() || d1_chip() > 2 || d1_node_count() > 1) {
    puts("run this on one node, with --node 1 or 2 and a --wire");
    return 1;
  }
  const uint32_t peer = 3 - d1_chip();
  for (uint32_t i = 0; i < ROWS; ++i) d1_fill(own[i], (float)(100 * d1_chip() + i), COLUMNS);

  // Remote access is off until a window opens, and then reaches nothing outside the windows.
  const d1_global_t arrived = d1_semaphore_address(ARRIVED);
  d1_ttp_open_window(&peer, 1, arrived, 4, D1_TTP_WRITE);
  d1_ttp_open_window(&peer, 1, d1_global(received), sizeof received, D1_TTP_READ | D1_TTP_WRITE);

  // Either chip may start first.
  const d1_global_t destination = d1_on_chip(peer, d1_global(received));
  if (d1_ttp_meet(destination, D1_FOREVER) != 0) return 1;

  d1_dma(&(d1_dma_t){.source = d1_global(own),
                     .destination = destination,
                     .bytes = sizeof own,
                     .rows = 1,
                     .signal = d1_on_chip(peer, arrived),
                     .amount = 1});
  d1_sem_wait(ARRIVED, 1);
  printf("chip %u has a tensor from chip %u, whose sum is %d\n", d1_chip(), peer,
         (int)d1_sum((const float*)received, ROWS * COLUMNS));
  return 0;
}

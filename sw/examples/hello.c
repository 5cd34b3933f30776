// Every thread that runs main says hello. Try `d1sim run hello.elf --threads 4`.
#include <d1.h>
#include <stdio.h>

int main(void) {
  printf("Hello from thread %u of %u, with %zu KiB of SRAM and %u x %u multipliers\n",
         d1_thread_id(), d1_thread_count(), d1_sram_bytes() / 1024, d1_mxu_rows(),
         d1_mxu_columns());
  return 0;
}

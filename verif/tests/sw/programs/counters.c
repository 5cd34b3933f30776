#include <assert.h>
#include <d1.h>

enum { TURNS = 100 };

static uint64_t word;

int main(void) {
  D1_COUNTER_START(3, D1_EVENT_LOADS);
  D1_COUNTER_START(4, D1_EVENT_STORES);
  D1_COUNTER_START(5, D1_EVENT_MISPREDICTS);
  D1_COUNTER_START(6, D1_EVENT_SLEEP_CYCLES);
  const uint64_t first_cycle = d1_cycles();
  const uint64_t first_instruction = d1_instructions();
  uint64_t turns = TURNS;
  __asm__ volatile("1: ld t0, (%1); ld t0, (%1); sd t0, (%1); addi %0, %0, -1; bnez %0, 1b"
                   : "+r"(turns)
                   : "r"(&word)
                   : "t0", "memory");
  const uint64_t instructions = d1_instructions() - first_instruction;
  const uint64_t cycles = d1_cycles() - first_cycle;
  const uint64_t loads = D1_COUNTER_READ(3);
  const uint64_t stores = D1_COUNTER_READ(4);
  const uint64_t mispredicts = D1_COUNTER_READ(5);

  assert(loads == 2 * TURNS && stores == TURNS);
  assert(instructions > 5 * TURNS && instructions < 5 * TURNS + 8);
  assert(cycles >= instructions / 4 && cycles < 3 * instructions);
  assert(mispredicts >= 1 && mispredicts < TURNS / 4);
  assert(D1_COUNTER_READ(6) == 0);
  d1_sleep(1000);
  assert(D1_COUNTER_READ(6) > 700 && D1_COUNTER_READ(6) < 1100);
  assert(d1_ecc_corrected() == 0 && d1_ecc_take_fault() == 0);
  return 0;
}

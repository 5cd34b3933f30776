// Counts primes on all threads, and shows what each did with its cycles.
#include <d1.h>
#include <stdatomic.h>
#include <stdio.h>

enum { LIMIT = 200 };

static atomic_uint next_candidate = 2;
static atomic_uint primes;

static bool is_prime(unsigned number) {
  for (unsigned divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return false;
  }
  return true;
}

static void search(unsigned rank, unsigned count, void* unused) {
  (void)unused;
  D1_COUNTER_START(3, D1_EVENT_MISPREDICTS);
  const uint64_t cycles = d1_cycles();
  const uint64_t instructions = d1_instructions();
  for (unsigned number = next_candidate++; number < LIMIT; number = next_candidate++) {
    if (is_prime(number)) ++primes;
  }
  printf("thread %u of %u: %lu instructions, %lu cycles, %lu mispredictions\n", rank, count,
         d1_instructions() - instructions, d1_cycles() - cycles, D1_COUNTER_READ(3));
}

int main(void) {
  d1_parallel(search, NULL);
  printf("%u primes below %d\n", primes, LIMIT);
  return 0;
}

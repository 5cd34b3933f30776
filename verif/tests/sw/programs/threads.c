#include <assert.h>
#include <d1.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 8 };

static _Thread_local int local = 5;
static d1_mutex_t mutex;
static d1_barrier_t barrier;
static volatile unsigned guarded;
static atomic_uint added, ranks;
static atomic_ulong exchanged;
static atomic_uchar narrow;

static void* twice(void* argument) {
  assert(local == 5);
  ++local;
  return (void*)(2 * (uintptr_t)argument);
}

static void* wait_for_post(void* unused) {
  d1_sem_wait(0, 1);
  return unused;
}

static void spawn_and_join(void) {
  for (uintptr_t i = 1; i <= 3; ++i) {
    assert(d1_thread_join(d1_thread_spawn(twice, (void*)i)) == (void*)(2 * i));
  }
  assert(local == 5);

  const int others = (int)d1_thread_count() - 1;
  for (int id = 1; id <= others; ++id) assert(d1_thread_spawn(wait_for_post, NULL) == id);
  assert(d1_thread_spawn(wait_for_post, NULL) == -1);
  d1_sem_post(0, others + 2);
  for (int id = 1; id <= others; ++id) d1_thread_join(id);
  assert(d1_sem_read(0) == 2);
}

static void contend(unsigned rank, unsigned count, void* unused) {
  (void)unused;
  ranks |= 1U << rank;
  for (unsigned round = 1; round <= ROUNDS; ++round) {
    d1_mutex_lock(&mutex);
    for (int i = 0; i < 4; ++i) guarded = guarded + 1;
    d1_mutex_unlock(&mutex);
    for (int i = 0; i < 4; ++i) {
      ++added;
      ++narrow;
      unsigned long seen = exchanged;
      while (!atomic_compare_exchange_weak(&exchanged, &seen, seen + 1)) continue;
    }

    volatile unsigned* block = malloc(8 * round);
    *block = rank;
    d1_barrier_wait(&barrier, count);
    const unsigned expected = 4 * round * count;
    assert(guarded == expected && added == expected && exchanged == expected);
    assert(narrow == (uint8_t)expected && *block == rank);
    d1_barrier_wait(&barrier, count);
    free((void*)block);
  }
  for (int i = 0; i < 20; ++i) putchar((int)('a' + rank));
  putchar('\n');
}

int main(void) {
  spawn_and_join();
  d1_parallel(contend, NULL);
  assert(ranks == (1U << d1_thread_count()) - 1);
  return 0;
}

// The threads that the host starts at main, and those that the program spawns.
#include <stdlib.h>

#include "runtime.h"

struct thread {
  uint32_t taken;
  void* (*function)(void*);
  void* argument;
  void* result;
  d1_barrier_t finished;  // Where it meets the thread that joins it.
};

static struct thread threads[MAX_THREADS];
static unsigned main_threads = 1;

unsigned d1_main_threads(void) { return main_threads; }

// A thread that refuses to start is already running, so the host must have started it.
void d1_count_main_threads(void) {
  while (main_threads < d1_node.threads && !d1_thread_start(main_threads, d1_thread_halt)) {
    threads[main_threads++].taken = 1;
  }
}

void d1_release_main_threads(void) {
  if (main_threads > 1) d1_sem_post(START_SEMAPHORE, main_threads - 1);
}

void d1_join_main_threads(void) {
  for (unsigned id = 1; id < main_threads; ++id) d1_thread_join((int)id);
}

void d1_run_thread(void) {
  struct thread* self = &threads[d1_thread_id()];
  d1_enter_thread();
  if (self->function == NULL) {
    d1_run_main();
  } else {
    self->result = self->function(self->argument);
    d1_console_flush();
  }
  d1_interrupts_mask();
  d1_barrier_wait(&self->finished, 2);
  d1_thread_stop();
}

int d1_thread_spawn(void* (*function)(void*), void* argument) {
  for (unsigned id = 1; id < d1_node.threads; ++id) {
    struct thread* thread = &threads[id];
    if (__atomic_exchange_n(&thread->taken, 1, __ATOMIC_ACQUIRE) != 0) continue;
    thread->function = function;
    thread->argument = argument;
    // A thread that was just joined may still be on its way to stopping.
    while (!d1_thread_start(id, d1_thread_entry)) continue;
    return (int)id;
  }
  return -1;
}

void* d1_thread_join(int thread) {
  if (thread < 1 || thread >= MAX_THREADS || !threads[thread].taken) {
    FAIL("d1_thread_join: no such thread was spawned");
  }
  d1_barrier_wait(&threads[thread].finished, 2);
  void* result = threads[thread].result;
  __atomic_store_n(&threads[thread].taken, 0, __ATOMIC_RELEASE);
  return result;
}

struct team {
  void (*function)(unsigned rank, unsigned count, void* argument);
  void* argument;
  d1_mutex_t forming;  // Held by rank 0 until `count` is known.
  unsigned count;
  unsigned last_rank;
};

static void* run_member(void* argument) {
  struct team* team = argument;
  d1_mutex_lock(&team->forming);
  const unsigned rank = ++team->last_rank;
  d1_mutex_unlock(&team->forming);
  team->function(rank, team->count, team->argument);
  return NULL;
}

void d1_parallel(void (*function)(unsigned rank, unsigned count, void* argument), void* argument) {
  struct team team = {.function = function, .argument = argument, .count = 1};
  int members[MAX_THREADS];
  d1_mutex_lock(&team.forming);
  for (int id; team.count < MAX_THREADS && (id = d1_thread_spawn(run_member, &team)) >= 0;) {
    members[team.count++] = id;
  }
  d1_mutex_unlock(&team.forming);
  function(0, team.count, argument);
  for (unsigned i = 1; i < team.count; ++i) d1_thread_join(members[i]);
}

// Mutexes and barriers. Their state is in memory, so a program can have any number of them; a
// thread that must wait joins a queue there and sleeps until some queue has been woken.
#include "runtime.h"

// Lives on the sleeping thread's stack.
struct d1_sleeper {
  struct d1_sleeper* next;
  bool woken;
};

// The guard is held for a few instructions, with interrupts masked so that a handler never spins on
// its own thread.
static uint64_t enter(d1_wait_queue_t* queue) {
  const uint64_t interrupts = d1_interrupts_mask();
  while (__atomic_exchange_n(&queue->guard, 1, __ATOMIC_ACQUIRE) != 0) continue;
  return interrupts;
}

static void leave(d1_wait_queue_t* queue, uint64_t interrupts) {
  __atomic_store_n(&queue->guard, 0, __ATOMIC_RELEASE);
  d1_interrupts_restore(interrupts);
}

static void leave_and_sleep(d1_wait_queue_t* queue, uint64_t interrupts) {
  struct d1_sleeper self = {NULL, false};
  struct d1_sleeper** link = &queue->first;
  while (*link != NULL) link = &(*link)->next;
  *link = &self;
  leave(queue, interrupts);

  for (;;) {
    // Read first, so that a waking after the look at `woken` is not slept through.
    const uint32_t wakings = d1_sem_read(WAKE_SEMAPHORE);
    if (__atomic_load_n(&self.woken, __ATOMIC_ACQUIRE)) return;
    d1_sem_reach(WAKE_SEMAPHORE, wakings + 1);
  }
}

// The queue is left first, because a thread that wakes may free it.
static void leave_and_wake(d1_wait_queue_t* queue, uint64_t interrupts, struct d1_sleeper* list) {
  leave(queue, 0);
  while (list != NULL) {
    struct d1_sleeper* sleeper = list;
    list = sleeper->next;
    __atomic_store_n(&sleeper->woken, true, __ATOMIC_RELEASE);
    if (list == NULL) d1_sem_post(WAKE_SEMAPHORE, 1);
  }
  d1_interrupts_restore(interrupts);
}

void d1_mutex_lock(d1_mutex_t* mutex) {
  const uint64_t interrupts = enter(&mutex->queue);
  if (mutex->locked) {
    leave_and_sleep(&mutex->queue, interrupts);
  } else {
    mutex->locked = true;
    leave(&mutex->queue, interrupts);
  }
}

// The first sleeper wakes as the owner, so nobody can overtake it.
void d1_mutex_unlock(d1_mutex_t* mutex) {
  const uint64_t interrupts = enter(&mutex->queue);
  struct d1_sleeper* heir = mutex->queue.first;
  if (heir != NULL) {
    mutex->queue.first = heir->next;
    heir->next = NULL;
  } else {
    mutex->locked = false;
  }
  leave_and_wake(&mutex->queue, interrupts, heir);
}

void d1_barrier_wait(d1_barrier_t* barrier, unsigned count) {
  const uint64_t interrupts = enter(&barrier->queue);
  if (++barrier->arrived < count) {
    leave_and_sleep(&barrier->queue, interrupts);
    return;
  }
  barrier->arrived = 0;
  struct d1_sleeper* sleepers = barrier->queue.first;
  barrier->queue.first = NULL;
  leave_and_wake(&barrier->queue, interrupts, sleepers);
}

// The locks that picolibc takes, around malloc above all. They are all one recursive mutex. Its
// holder takes no interrupts, so a handler may allocate too.
#include <sys/lock.h>

#include "runtime.h"

struct __lock {
  d1_mutex_t mutex;
  uint64_t interrupts;
};

struct __lock __lock___libc_recursive_mutex;
static _Thread_local unsigned depth;

void __retarget_lock_acquire_recursive(_LOCK_T lock) {
  (void)lock;
  const uint64_t interrupts = d1_interrupts_mask();
  if (depth++ != 0) return;
  d1_mutex_lock(&__lock___libc_recursive_mutex.mutex);
  __lock___libc_recursive_mutex.interrupts = interrupts;
}

void __retarget_lock_release_recursive(_LOCK_T lock) {
  (void)lock;
  if (--depth != 0) return;
  const uint64_t interrupts = __lock___libc_recursive_mutex.interrupts;
  d1_mutex_unlock(&__lock___libc_recursive_mutex.mutex);
  d1_interrupts_restore(interrupts);
}

void __retarget_lock_acquire(_LOCK_T lock) { __retarget_lock_acquire_recursive(lock); }
void __retarget_lock_release(_LOCK_T lock) { __retarget_lock_release_recursive(lock); }

void __retarget_lock_init(_LOCK_T* lock) { *lock = &__lock___libc_recursive_mutex; }
void __retarget_lock_init_recursive(_LOCK_T* lock) { __retarget_lock_init(lock); }
void __retarget_lock_close(_LOCK_T lock) { (void)lock; }
void __retarget_lock_close_recursive(_LOCK_T lock) { (void)lock; }

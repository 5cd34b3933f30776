// What picolibc asks of an operating system. All are weak, so a program may bring its own.
#include <errno.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#include "runtime.h"

#define WEAK __attribute__((weak))

extern char _end[];

// Constructors and destructors are all in .init_array and .fini_array.
WEAK void _init(void) {}
WEAK void _fini(void) {}

// malloc calls this with its lock held.
WEAK void* sbrk(ptrdiff_t increment) {
  static char* heap_end = _end;
  if (increment > d1_node.stacks - heap_end || increment < _end - heap_end) {
    errno = ENOMEM;
    return (void*)-1;
  }
  char* const start = heap_end;
  heap_end += increment;
  return start;
}

WEAK ssize_t write(int file, const void* bytes, size_t length) {
  if (file != STANDARD_OUTPUT && file != STANDARD_ERROR) {
    errno = EBADF;
    return -1;
  }
  d1_console_flush();
  d1_host_write(file, bytes, length);
  return (ssize_t)length;
}

// The node has no source of entropy.
WEAK int getentropy(void* bytes, size_t length) {
  (void)bytes;
  (void)length;
  errno = ENOSYS;
  return -1;
}

// abort() and raise() end here.
WEAK pid_t getpid(void) { return 1; }
WEAK int kill(pid_t process, int signal) {
  (void)process;
  _exit(128 + signal);
}

// Time starts at reset, and counts cycles of D1's 2 GHz clock.
#define CYCLES_PER_SECOND 2000000000UL

WEAK int gettimeofday(struct timeval* restrict now, void* restrict zone) {
  (void)zone;
  const uint64_t cycles = d1_time();
  now->tv_sec = (time_t)(cycles / CYCLES_PER_SECOND);
  now->tv_usec = (suseconds_t)(cycles % CYCLES_PER_SECOND / (CYCLES_PER_SECOND / 1000000));
  return 0;
}

WEAK clock_t times(struct tms* used) {
  *used = (struct tms){.tms_utime = d1_time() / (CYCLES_PER_SECOND / CLOCKS_PER_SEC)};
  return used->tms_utime;
}

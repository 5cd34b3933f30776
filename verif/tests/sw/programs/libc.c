// Plain C with nothing of the node in it, so QEMU runs it too.
#include <assert.h>
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Thread_local int local = 41;
static int constructed;
static jmp_buf resume;

__attribute__((constructor)) static void construct(void) { constructed = 1; }
__attribute__((destructor)) static void destruct(void) { printf("destructor"); }
static void at_exit(void) { puts("atexit"); }

static int compare(const void* a, const void* b) { return *(const int*)a - *(const int*)b; }

int main(int argc, char** argv) {
  ++local;
  assert(argc == 1 && argv[1] == NULL && constructed && local == 42);
  atexit(at_exit);

  volatile float two = 2;
  printf("%d %s %#llx %.4f %.3e\n", -7, "text", 1ULL << 40, sqrtf(two), exp((double)two));
  printf("%0300d\n", 1);
  printf("out ");
  fprintf(stderr, "err ");
  write(STDOUT_FILENO, "raw\n", 4);
  assert(getchar() == EOF);

  int* numbers = calloc(3, sizeof(int));
  memcpy(numbers, (int[]){3, 1, 2}, 3 * sizeof(int));
  int* grown = realloc(numbers, 64 * sizeof(int));
  qsort(grown, 3, sizeof(int), compare);
  printf("%d %d %d\n", grown[0], grown[1], grown[2]);
  free(grown);

  void* volatile too_much = malloc(1 << 25);
  assert(too_much == NULL && errno == ENOMEM);
  if (setjmp(resume) == 0) longjmp(resume, 1);
  return 7;
}

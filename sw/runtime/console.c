// The standard streams. Each thread collects whole lines, so the output of threads does not mix
// within one. A trap handler has buffers of its own, as it may interrupt a line.
#include <stdio.h>

#include "runtime.h"

struct line {
  size_t length;
  int file;
  char text[256];
};

static _Thread_local struct line lines[2];

static struct line* own_line(void) { return &lines[own_trap_frame()->active != 0]; }

static void send_line(struct line* line) {
  if (line->length == 0) return;
  d1_host_write(line->file, line->text, line->length);
  line->length = 0;
}

void d1_console_flush(void) { send_line(own_line()); }

static int put(char character, FILE* stream) {
  struct line* line = own_line();
  const int file = stream == stderr ? STANDARD_ERROR : STANDARD_OUTPUT;
  if (line->file != file) {
    send_line(line);
    line->file = file;
  }
  line->text[line->length++] = character;
  if (character == '\n' || line->length == sizeof line->text) send_line(line);
  return (unsigned char)character;
}

static int flush(FILE* stream) {
  (void)stream;
  d1_console_flush();
  return 0;
}

static int get_nothing(FILE* stream) {
  (void)stream;
  return _FDEV_EOF;
}

static FILE input = FDEV_SETUP_STREAM(NULL, get_nothing, NULL, _FDEV_SETUP_READ);
static FILE output = FDEV_SETUP_STREAM(put, NULL, flush, _FDEV_SETUP_WRITE);
static FILE errors = FDEV_SETUP_STREAM(put, NULL, flush, _FDEV_SETUP_WRITE);

FILE* const stdin = &input;
FILE* const stdout = &output;
FILE* const stderr = &errors;

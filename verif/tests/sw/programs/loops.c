// Ordinary loops, each of which clang vectorises at -O3. Prints a checksum of what each leaves in
// memory. None sums floats, which QEMU does in another order.
#include <stdint.h>
#include <stdio.h>

#define ROOM 160
#define LOOP __attribute__((noinline)) static void

int16_t samples[2 * ROOM] = {1, 2, 3, 4, 5, 6, 7, 8, [200] = 9, 10, 11};
volatile int count = 141;  // Ragged, and unknown to the compiler.

static _Alignas(8) struct {
  float x[ROOM], y[ROOM];
  int32_t words[ROOM], others[ROOM];
  int16_t halves[ROOM];
  uint8_t bytes[ROOM], pixels[3 * ROOM];
} m;

LOOP scramble(int n) {
  for (int i = 0; i < n; ++i) m.words[i] = (int32_t)((uint32_t)(i + 1) * 0x9E3779B1U);
}
LOOP fill_pixels(int n) {
  for (int i = 0; i < 3 * n; ++i) m.pixels[i] = (uint8_t)(i * i + 7);
}
LOOP narrow(int n) {
  for (int i = 0; i < n; ++i) m.halves[i] = (int16_t)(m.words[i] >> 11);
}
LOOP to_grey(int n) {
  for (int i = 0; i < n; ++i) {
    m.bytes[i] = (77 * m.pixels[3 * i] + 150 * m.pixels[3 * i + 1] + 29 * m.pixels[3 * i + 2]) >> 8;
  }
}
LOOP add_saturating(int n) {
  for (int i = 0; i < n; ++i) {
    const unsigned sum = m.bytes[i] + m.pixels[i];
    m.bytes[i] = sum > 255 ? 255 : sum;
  }
}
LOOP divide(int n) {
  for (int i = 0; i < n; ++i) m.others[i] = m.words[i] / (m.bytes[i] + 2) + m.words[i] % 7;
}
LOOP to_float(int n) {
  for (int i = 0; i < n; ++i) m.x[i] = (float)m.others[i] / 1000;
}
LOOP every_other(int n) {
  for (int i = 0; i < n; ++i) m.y[i] = m.x[i] - samples[2 * i];
}
LOOP axpy(int n) {
  for (int i = 0; i < n; ++i) m.y[i] += 0.3F * m.x[i];
}
LOOP roots(int n) {
  for (int i = 0; i < n; ++i) m.x[i] = __builtin_sqrtf(__builtin_fabsf(m.y[i]));
}
LOOP store_if(int n) {
  for (int i = 0; i < n; ++i) {
    if (m.y[i] > m.x[i]) m.words[i] = m.halves[i] * m.halves[i];
  }
}
LOOP difference(int n) {
  for (int i = 0; i < n; ++i) m.others[i] = (m.words[i + 1] >> 1) - (m.words[i] >> 1);
}
LOOP dot(int n) {
  int32_t sum = 0;
  for (int i = 0; i < n; ++i) sum += m.halves[i] * m.bytes[i];
  m.others[0] = sum;
}
LOOP largest(int n) {
  int32_t max = INT32_MIN;
  for (int i = 0; i < n; ++i) max = m.words[i] > max ? m.words[i] : max;
  m.others[1] = max;
}

typedef uint64_t __attribute__((may_alias)) chunk_t;

static uint64_t checksum(void) {
  uint64_t sum = 0;
  const chunk_t* chunks = (const chunk_t*)&m;
#pragma clang loop vectorize(disable)
  for (size_t i = 0; i < sizeof m / sizeof *chunks; ++i) sum = (sum << 7 | sum >> 57) + chunks[i];
  return sum;
}

int main(void) {
  static void (*const loops[])(int) = {scramble, fill_pixels, narrow,      to_grey, add_saturating,
                                       divide,   to_float,    every_other, axpy,    roots,
                                       store_if, difference,  dot,         largest};
  for (size_t i = 0; i < sizeof loops / sizeof *loops; ++i) {
    loops[i](count);
    printf("%lx\n", checksum());
  }
  return 0;
}

// The custom vector instructions, to go with the intrinsics of <riscv_vector.h>. Each function is
// overloaded for LMUL 1, 2, 4 and 8 of its widest operand, and works on the first `vl` elements.
//
//   d1_vnarrow8(x, format, bias, vl)                     vfloat32 to CFloat8 codes in a vuint8
//   d1_vnarrow16(x, format, bias, vl)                    to BF16, SHP or UHP codes in a vuint16
//   d1_vnarrow8_stochastic(x, format, bias, index, vl)   element i has the index `index` + i
//   d1_vnarrow16_stochastic(x, format, bias, index, vl)
//   d1_vwiden(codes, format, bias, vl)                   either kind of codes to vfloat32
//   d1_vzip_lo(a, b, vl), d1_vzip_hi(a, b, vl)           a[j], b[j], a[j + 1], b[j + 1] and so on,
//                                                        from j = 0 or VLMAX / 2; on any vuint
//
// A format of the wrong width stops the program at a breakpoint.
#pragma once

#include <riscv_vector.h>
#include <stddef.h>
#include <stdint.h>

#include "d1/convert.h"

#define D1_OVERLOAD static inline __attribute__((overloadable, always_inline, unused))

// NOLINTBEGIN(bugprone-macro-parentheses): types and asm operands cannot be parenthesised.
#define D1_VCVT_CASE(format, funct3, funct6, lmul)                       \
  case format:                                                           \
    __asm__ volatile("vsetvli zero, %3, e32, " #lmul                     \
                     ", ta, ma\n\t"                                      \
                     ".insn r 0x2B, %4, %5, %0, %2, %1"                  \
                     : "=&vr"(result)                                    \
                     : "vr"(source), "r"(control), "r"(vl), "i"(funct3), \
                       "i"(2 * ((funct6) + (format)) + 1)                \
                     : "vl", "vtype");                                   \
    return result;
#define D1_VCVT_CASES8(...) \
  D1_VCVT_CASE(D1_CF8_143, __VA_ARGS__) D1_VCVT_CASE(D1_CF8_152, __VA_ARGS__)
#define D1_VCVT_CASES16(...)         \
  D1_VCVT_CASE(D1_BF16, __VA_ARGS__) \
  D1_VCVT_CASE(D1_SHP, __VA_ARGS__) D1_VCVT_CASE(D1_UHP, __VA_ARGS__)

#define D1_VCVT(result_t, bits, index, ...)                  \
  const uint64_t control = ((uint64_t)(index) << 32) | bias; \
  result_t result;                                           \
  switch (format) {                                          \
    D1_VCVT_CASES##bits(__VA_ARGS__);                        \
    default:                                                 \
      for (;;) __builtin_debugtrap();                        \
  }

#define D1_VCVT_FUNCTIONS(bits, codes_t, lmul)                                                     \
  D1_OVERLOAD codes_t d1_vnarrow##bits(vfloat32##lmul##_t source, d1_format_t format,              \
                                       unsigned bias, size_t vl) {                                 \
    D1_VCVT(codes_t, bits, 0, 0, 0, lmul);                                                         \
  }                                                                                                \
  D1_OVERLOAD codes_t d1_vnarrow##bits##_stochastic(vfloat32##lmul##_t source, d1_format_t format, \
                                                    unsigned bias, uint32_t index, size_t vl) {    \
    D1_VCVT(codes_t, bits, index, 0, 8, lmul);                                                     \
  }                                                                                                \
  D1_OVERLOAD vfloat32##lmul##_t d1_vwiden(codes_t source, d1_format_t format, unsigned bias,      \
                                           size_t vl) {                                            \
    D1_VCVT(vfloat32##lmul##_t, bits, 0, 1, 0, lmul);                                              \
  }

#define D1_VZIP(name, half, bits, lmul)                                                          \
  D1_OVERLOAD vuint##bits##lmul##_t name(vuint##bits##lmul##_t a, vuint##bits##lmul##_t b,       \
                                         size_t vl) {                                            \
    vuint##bits##lmul##_t result;                                                                \
    __asm__("vsetvli zero, %3, e" #bits ", " #lmul ", ta, ma\n\t.insn r 0x2B, 2, %4, %0, %2, %1" \
            : "=&vr"(result)                                                                     \
            : "vr"(a), "vr"(b), "r"(vl), "i"(2 * (half) + 1)                                     \
            : "vl", "vtype");                                                                    \
    return result;                                                                               \
  }
#define D1_VZIPS(bits, lmul) D1_VZIP(d1_vzip_lo, 0, bits, lmul) D1_VZIP(d1_vzip_hi, 1, bits, lmul)
// NOLINTEND(bugprone-macro-parentheses)

#define D1_VECTOR_FUNCTIONS(lmul, half, quarter)  \
  D1_VCVT_FUNCTIONS(8, vuint8##quarter##_t, lmul) \
  D1_VCVT_FUNCTIONS(16, vuint16##half##_t, lmul)  \
  D1_VZIPS(8, lmul) D1_VZIPS(16, lmul) D1_VZIPS(32, lmul)

D1_VECTOR_FUNCTIONS(m1, mf2, mf4)
D1_VECTOR_FUNCTIONS(m2, m1, mf2)
D1_VECTOR_FUNCTIONS(m4, m2, m1)
D1_VECTOR_FUNCTIONS(m8, m4, m2)

#undef D1_VECTOR_FUNCTIONS
#undef D1_VZIPS
#undef D1_VZIP
#undef D1_VCVT_FUNCTIONS
#undef D1_VCVT
#undef D1_VCVT_CASES16
#undef D1_VCVT_CASES8
#undef D1_VCVT_CASE
#undef D1_OVERLOAD

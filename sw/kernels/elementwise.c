// Kernels of one operation an element, which run as fast as memory.
#include "strips.h"

typedef wide_t (*operation_t)(wide_t a, wide_t b, float scalar, size_t vl);

// A register is in use for longer than a strip lasts, from its load to its store, and the unit does
// not rename. So the main loop has two strips in flight, in different registers.
INLINE void map(float* y, const float* a, const float* b, float scalar, size_t n,
                operation_t operation) {
  const size_t full = __riscv_vsetvlmax_e32m8();
  for (; n >= 2 * full; n -= 2 * full, y += 2 * full, a += 2 * full, b += 2 * full) {
    const wide_t a0 = load_wide(a, full);
    const wide_t b0 = load_wide(b, full);
    const wide_t a1 = load_wide(a + full, full);
    const wide_t b1 = load_wide(b + full, full);
    __riscv_vse32(y, operation(a0, b0, scalar, full), full);
    __riscv_vse32(y + full, operation(a1, b1, scalar, full), full);
  }
  FOR_EACH_STRIP(m8, i, vl, n) {
    __riscv_vse32(y + i, operation(load_wide(a + i, vl), load_wide(b + i, vl), scalar, vl), vl);
  }
}

// Defines an operation_t. The loads of an operand that it leaves out are optimised away.
#define OPERATION(name, result)                                     \
  INLINE wide_t name(wide_t a, wide_t b, float scalar, size_t vl) { \
    (void)a, (void)b, (void)scalar;                                 \
    return result;                                                  \
  }

OPERATION(fill, __riscv_vfmv_v_f_f32m8(scalar, vl))
OPERATION(add, __riscv_vfadd(a, b, vl))
OPERATION(sub, __riscv_vfsub(a, b, vl))
OPERATION(mul, __riscv_vfmul(a, b, vl))
OPERATION(scale, __riscv_vfmul(a, scalar, vl))
OPERATION(axpy, __riscv_vfmacc(b, scalar, a, vl))

void d1_fill(float* y, float value, size_t n) { map(y, y, y, value, n, fill); }
void d1_add(float* y, const float* a, const float* b, size_t n) { map(y, a, b, 0, n, add); }
void d1_sub(float* y, const float* a, const float* b, size_t n) { map(y, a, b, 0, n, sub); }
void d1_mul(float* y, const float* a, const float* b, size_t n) { map(y, a, b, 0, n, mul); }
void d1_scale(float* y, float alpha, const float* x, size_t n) { map(y, x, x, alpha, n, scale); }

#define AXPY_STRIP(group)          \
  "vle32.v v0, (%[x])\n\t"         \
  "vle32.v " group                 \
  ", (%[y])\n\t"                   \
  "vfmacc.vf " group               \
  ", %[alpha], v0\n\t"             \
  "vse32.v " group                 \
  ", (%[y])\n\t"                   \
  "sh2add %[x], %[full], %[x]\n\t" \
  "sh2add %[y], %[full], %[y]\n\t"

// Two sets of registers leave no slack for a bank conflict. x is read as soon as it arrives, so it
// needs only one group, and y can take turns in three. The compiler would not share them out so.
void d1_axpy(float* y, float alpha, const float* x, size_t n) {
  const size_t full = __riscv_vsetvlmax_e32m8();
  const float* const end = x + n;
  if (n >= 3 * full) {
    __asm__ volatile("vsetvli zero, %[full], e32, m8, ta, ma\n1:\n\t"      //
                     AXPY_STRIP("v8") AXPY_STRIP("v16") AXPY_STRIP("v24")  //
                     "bleu %[x], %[last], 1b"
                     : [x] "+&r"(x), [y] "+&r"(y)
                     : [last] "r"(end - 3 * full), [full] "r"(full), [alpha] "f"(alpha)
                     : "memory", ALL_VECTOR_STATE);
  }
  map(y, x, y, alpha, (size_t)(end - x), axpy);
}

void d1_add_bias(float* y, const float* x, const float* bias, size_t rows, size_t columns) {
  FOR_EACH_STRIP(m8, j, vl, columns) {
    const wide_t addend = load_wide(bias + j, vl);
    size_t at = j;
    for (size_t pairs = rows / 2; pairs > 0; --pairs, at += 2 * columns) {
      const wide_t first = load_wide(x + at, vl);
      const wide_t second = load_wide(x + at + columns, vl);
      __riscv_vse32(y + at, __riscv_vfadd(first, addend, vl), vl);
      __riscv_vse32(y + at + columns, __riscv_vfadd(second, addend, vl), vl);
    }
    if (rows % 2 != 0) __riscv_vse32(y + at, __riscv_vfadd(load_wide(x + at, vl), addend, vl), vl);
  }
}

// Transposes a tile at a time. The tile is packed on the stack with a power of two of rows, and
// zipping its first half with its second, once for each bit of a row's number, transposes it.
#include "strips.h"

#define VTYPE_M4 2
#define VTYPE_SEW_SHIFT 3

// Four rows at a time, so that their loads and stores overlap. A row fits a group of four.
static void copy_rows(uint8_t* to, size_t to_stride, const uint8_t* from, size_t from_stride,
                      size_t rows, size_t bytes) {
  for (; rows >= 4; rows -= 4, to += 4 * to_stride, from += 4 * from_stride) {
    const vuint8m4_t row0 = __riscv_vle8_v_u8m4(from, bytes);
    const vuint8m4_t row1 = __riscv_vle8_v_u8m4(from + from_stride, bytes);
    const vuint8m4_t row2 = __riscv_vle8_v_u8m4(from + 2 * from_stride, bytes);
    const vuint8m4_t row3 = __riscv_vle8_v_u8m4(from + 3 * from_stride, bytes);
    __riscv_vse8(to, row0, bytes);
    __riscv_vse8(to + to_stride, row1, bytes);
    __riscv_vse8(to + 2 * to_stride, row2, bytes);
    __riscv_vse8(to + 3 * to_stride, row3, bytes);
  }
  for (; rows > 0; --rows, to += to_stride, from += from_stride) {
    __riscv_vse8(to, __riscv_vle8_v_u8m4(from, bytes), bytes);
  }
}

#define ZIP_GROUPS(a, b, low, high)         \
  "vl4re8.v " a                             \
  ", (%[first])\n\t"                        \
  "vl4re8.v " b                             \
  ", (%[second])\n\t"                       \
  "add %[first], %[first], %[group]\n\t"    \
  "add %[second], %[second], %[group]\n\t"  \
  ".insn r 0x2B, 2, 1, " low ", " b ", " a  \
  "\n\t"                                    \
  ".insn r 0x2B, 2, 3, " high ", " b ", " a \
  "\n\t"                                    \
  "vs8r.v " low                             \
  ", (%[to])\n\t"                           \
  "sh1add %[to], %[group], %[to]\n\t"

// Rounds its work up to 16 registers. It is assembly to keep vset* out of the loop, to alternate
// between two sets of registers, and to serve every element width.
static void zip_halves(uint8_t* to, const uint8_t* from, size_t half_bytes, size_t element_bytes) {
  const uint8_t* second = from + half_bytes;
  const size_t vtype = ((size_t)__builtin_ctzl(element_bytes) << VTYPE_SEW_SHIFT) | VTYPE_M4;
  __asm__ volatile(
      "vsetvl t0, zero, %[vtype]\n"
      "1:\n\t"                                //
      ZIP_GROUPS("v0", "v4", "v8", "v12")     //
      ZIP_GROUPS("v16", "v20", "v24", "v28")  //
      "bltu %[first], %[end], 1b"
      : [first] "+&r"(from), [second] "+&r"(second), [to] "+&r"(to)
      : [end] "r"(second), [group] "r"(4 * __riscv_vlenb()), [vtype] "r"(vtype)
      : "memory", "t0", ALL_VECTOR_STATE);
}

INLINE size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

void d1_transpose(void* y, size_t y_stride, const void* x, size_t x_stride, size_t rows,
                  size_t columns, size_t element_bytes) {
  if (element_bytes != 1 && element_bytes != 2 && element_bytes != 4) __builtin_debugtrap();
  // A tile's column fills a register, and it has as many columns as a register has bytes.
  const size_t tile_columns = __riscv_vlenb();
  const size_t tile_rows = tile_columns >> __builtin_ctzl(element_bytes);
  const size_t tile_bytes = tile_columns * tile_columns;
  uint8_t* const scratch = __builtin_alloca_with_align(2 * tile_bytes, 8 * 64);

  for (size_t i = 0; i < rows; i += tile_rows) {
    const size_t height = smaller(tile_rows, rows - i);
    size_t rounds = 0;
    while ((1UL << rounds) < height) ++rounds;
    for (size_t j = 0; j < columns; j += tile_columns) {
      const size_t width = smaller(tile_columns, columns - j);
      const size_t row_bytes = width * element_bytes;
      uint8_t* tile = scratch;
      uint8_t* spare = scratch + tile_bytes;
      copy_rows(tile, row_bytes, (const uint8_t*)x + i * x_stride + j * element_bytes, x_stride,
                height, row_bytes);
      for (size_t round = 0; round < rounds; ++round) {
        uint8_t* const zipped = spare;
        zip_halves(zipped, tile, row_bytes << (rounds - 1), element_bytes);
        spare = tile;
        tile = zipped;
      }
      copy_rows((uint8_t*)y + j * y_stride + i * element_bytes, y_stride, tile,
                element_bytes << rounds, width, height * element_bytes);
    }
  }
}

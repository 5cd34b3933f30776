// Streamed products in external memory, against one d1_gemm in SRAM. Every node makes the same
// random choices.
#include <assert.h>
#include <d1.h>
#include <stdio.h>

enum { BYTES = 48 << 10, MAX_SIDE = 100, GAP = 8 };

uint64_t seed, cases;
uint64_t side = MAX_SIDE;  // M and N are at most this.
uint64_t bytes = BYTES;    // Of each array, as far as it is used.

static _Alignas(64) uint32_t operands[BYTES / 4], expected[BYTES / 4], workspace[80 << 8];
static float bias[MAX_SIDE];
D1_EXTERNAL uint32_t far_operands[BYTES / 4], far_c[BYTES / 4];
D1_EXTERNAL float far_bias[MAX_SIDE];

static uint32_t below(uint32_t limit) {
  seed = seed * 6364136223846793005UL + 1442695040888963407UL;
  return (uint32_t)(seed >> 33) % limit;
}

// In every format these are finite, of both signs and of moderate size.
static void fill(uint32_t* words, size_t n) {
  const uint32_t salt = below(1 << 30);
  for (uint32_t i = 0; i < n; ++i) {
    const uint32_t hash = (i + salt) * 0x9E3779B1U;
    words[i] = ((hash ^ (hash >> 13)) * 0x85EBCA6BU & 0x83FF83FF) | 0x3C003C00;
  }
}

// Returns the stride of a matrix with a gap after each row, or 0 if it needs more than `room`.
static size_t lay_out(size_t rows, size_t columns, bool turned, d1_format_t format, size_t room) {
  const size_t stride = ((turned ? rows : columns) + 1 + below(GAP)) * d1_format_bytes(format);
  return (turned ? columns : rows) * stride <= room ? stride : 0;
}

static d1_gemm_t choose(void) {
  static const uint32_t depths[] = {0, 1, 37, 256, 257, 300, 512, 777};
  for (;;) {
    const d1_format_t a = below(3);
    const d1_format_t b = below(3);
    const d1_format_t c = below(2) ? D1_FP32 : below(3);
    d1_gemm_t gemm = {.m = below(side + 1),
                      .n = below(side + 1),
                      .k = depths[below(8)],
                      .a = operands,
                      .b = operands + bytes / 8,
                      .c = expected,
                      .bias = bias,
                      .seed = below(1000),
                      .index = -below(1000),
                      .index_stride = below(1000)};
    gemm.mode = D1_MX_A(a, 12) | D1_MX_B(b, 13) | D1_MX_C(c, 8) | below(2) * D1_MX_TRANSPOSE_A |
                below(2) * D1_MX_TRANSPOSE_B | below(16) * D1_MX_ACCUMULATE;
    gemm.a_stride = lay_out(gemm.m, gemm.k, gemm.mode & D1_MX_TRANSPOSE_A, a, bytes);
    gemm.b_stride = lay_out(gemm.k, gemm.n, gemm.mode & D1_MX_TRANSPOSE_B, b, bytes / 2);
    gemm.c_stride = lay_out(gemm.m + 1, gemm.n, false, c, bytes);
    if (gemm.a_stride != 0 && gemm.b_stride != 0 && gemm.c_stride != 0) return gemm;
  }
}

static void check(uint64_t number) {
  const d1_gemm_t near = choose();
  d1_gemm_t far = near;
  far.a = far_operands;
  far.b = far_operands + bytes / 8;
  far.c = far_c;
  far.bias = far_bias;
  const size_t words = (near.m + 1) * near.c_stride / 4;  // With a row beyond C.
  fill(expected, words);
  if (d1_node_rank() == 0) d1_copy(d1_global(far_c), d1_global(expected), 4 * words);
  d1_gemm(&near);
  const unsigned flags = d1_take_matrix_flags();

  const size_t room = D1_GEMM_MIN_WORKSPACE + below(sizeof workspace - D1_GEMM_MIN_WORKSPACE - 8);
  char* const start = (char*)workspace + below(4);
  start[room] = 'G';
  d1_gemm_mesh(&far, start, room);
  assert(start[room] == 'G');
  const unsigned own_flags = d1_take_matrix_flags();
  assert(d1_node_count() > 1 ? (own_flags & ~flags) == 0 : own_flags == flags);

  d1_copy(d1_global(workspace), d1_global(far_c), 4 * words);
  uint32_t differences = 0;
  for (size_t i = 0; i < words; ++i) differences |= workspace[i] ^ expected[i];
  if (differences != 0) {
    printf("case %lu: %u x %u x %u, mode %#lx\n", number, near.m, near.n, near.k, near.mode);
  }
  assert(differences == 0);
  d1_group_barrier(d1_mesh_group());
}

int main(void) {
  fill(operands, bytes / 4);
  fill((uint32_t*)bias, MAX_SIDE);
  if (d1_node_rank() == 0) {
    d1_copy(d1_global(far_operands), d1_global(operands), bytes);
    d1_copy(d1_global(far_bias), d1_global(bias), sizeof bias);
  }
  for (uint64_t number = 0; number < cases; ++number) check(number);
  return 0;
}

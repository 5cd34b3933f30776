// The wrappers of d1/vector.h, at each LMUL, against the scalar instructions.
#include <assert.h>
#include <d1.h>

enum { ROOM = 8, BIAS = 9, INDEX = 1000 };

static const float values[ROOM] = {0.3F, -1.7F, 12.1F, 0.051F};

#define CHECK_CONVERSIONS(lmul, bits, format)                                                     \
  {                                                                                               \
    uint##bits##_t nearest[ROOM], stochastic[ROOM];                                               \
    float restored[ROOM];                                                                         \
    const vfloat32##lmul##_t x = __riscv_vle32_v_f32##lmul(values, 4);                            \
    __riscv_vse##bits(nearest, d1_vnarrow##bits(x, format, BIAS, 4), 4);                          \
    __riscv_vse##bits(stochastic, d1_vnarrow##bits##_stochastic(x, format, BIAS, INDEX, 4), 4);   \
    __riscv_vse32(restored, d1_vwiden(d1_vnarrow##bits(x, format, BIAS, 4), format, BIAS, 4), 4); \
    for (unsigned i = 0; i < 4; ++i) {                                                            \
      assert(nearest[i] == d1_narrow(values[i], format, BIAS));                                   \
      assert(stochastic[i] == d1_narrow_stochastic(values[i], format, BIAS, INDEX + i));          \
      assert(restored[i] == d1_widen(nearest[i], format, BIAS));                                  \
    }                                                                                             \
  }

#define CHECK_ZIPS(lmul, bits)                                                    \
  {                                                                               \
    const size_t most = __riscv_vsetvlmax_e##bits##lmul();                        \
    const vuint##bits##lmul##_t a = __riscv_vid_v_u##bits##lmul(most);            \
    const vuint##bits##lmul##_t b = __riscv_vadd(a, 50, most);                    \
    uint##bits##_t low[ROOM], high[ROOM];                                         \
    __riscv_vse##bits(low, d1_vzip_lo(a, b, 4), 4);                               \
    __riscv_vse##bits(high, d1_vzip_hi(a, b, 4), 4);                              \
    assert(low[0] == 0 && low[1] == 50 && low[2] == 1 && low[3] == 51);           \
    assert(high[2] == (uint##bits##_t)(most / 2 + 1) && high[3] == high[2] + 50); \
  }

#define CHECK(lmul)                       \
  CHECK_CONVERSIONS(lmul, 8, D1_CF8_143); \
  CHECK_CONVERSIONS(lmul, 16, D1_SHP);    \
  CHECK_ZIPS(lmul, 8);                    \
  CHECK_ZIPS(lmul, 16);                   \
  CHECK_ZIPS(lmul, 32)

int main(void) {
  d1_set_rounding_seed(77);
  CHECK(m1);
  CHECK(m2);
  CHECK(m4);
  CHECK(m8);
  return 0;
}

// Codes worked out from the table of formats in docs/numerics.md.
#include <assert.h>
#include <d1.h>

int main(void) {
  static const struct {
    d1_format_t format;
    unsigned bias;
    uint16_t code;
  } three[] = {{D1_BF16, 0, 0x4040},
               {D1_CF8_143, 7, 0x44},
               {D1_CF8_152, 20, 0x56},
               {D1_SHP, 15, 0x4200},
               {D1_UHP, 0, 0x8200}};
  for (size_t i = 0; i < sizeof three / sizeof three[0]; ++i) {
    assert(d1_narrow(3, three[i].format, three[i].bias) == three[i].code);
    assert(d1_narrow_stochastic(3, three[i].format, three[i].bias, i) == three[i].code);
    assert(d1_widen(three[i].code, three[i].format, three[i].bias) == 3);
  }
  assert(d1_take_convert_flags() == 0);
  assert(d1_narrow(1e9F, D1_CF8_143, 7) == 0x7F && d1_take_convert_flags() == D1_FLAG_OVERFLOW);
  assert(d1_take_convert_flags() == 0);

  // A quarter of the way from 3 to 3.25. Bit i says that element i rounded up.
  uint64_t ups[3] = {0};
  for (int pass = 0; pass < 3; ++pass) {
    d1_set_rounding_seed(pass % 2);
    for (uint32_t i = 0; i < 64; ++i) {
      ups[pass] |= (uint64_t)(d1_narrow_stochastic(3.0625F, D1_CF8_143, 7, i) - 0x44) << i;
    }
    assert(__builtin_popcountl(ups[pass]) > 5 && __builtin_popcountl(ups[pass]) < 28);
  }
  assert(ups[0] == ups[2] && ups[0] != ups[1]);
  return 0;
}

// Arrays to and from the narrow formats.
#include "strips.h"

static void copy(float* y, const float* x, size_t n) {
  FOR_EACH_STRIP(m8, i, vl, n) __riscv_vse32(y + i, load_wide(x + i, vl), vl);
}

void d1_narrow_array(void* codes, const float* x, size_t n, d1_format_t format, unsigned bias) {
  if (format == D1_FP32) {
    copy(codes, x, n);
  } else if (d1_format_bytes(format) == 1) {
    FOR_EACH_STRIP(m8, i, vl, n) {
      __riscv_vse8((uint8_t*)codes + i, d1_vnarrow8(load_wide(x + i, vl), format, bias, vl), vl);
    }
  } else {
    FOR_EACH_STRIP(m8, i, vl, n) {
      __riscv_vse16((uint16_t*)codes + i, d1_vnarrow16(load_wide(x + i, vl), format, bias, vl), vl);
    }
  }
}

void d1_narrow_array_stochastic(void* codes, const float* x, size_t n, d1_format_t format,
                                unsigned bias, uint32_t index) {
  if (format == D1_FP32) {
    copy(codes, x, n);
  } else if (d1_format_bytes(format) == 1) {
    FOR_EACH_STRIP(m8, i, vl, n) {
      const wide_t values = load_wide(x + i, vl);
      __riscv_vse8((uint8_t*)codes + i,
                   d1_vnarrow8_stochastic(values, format, bias, index + (uint32_t)i, vl), vl);
    }
  } else {
    FOR_EACH_STRIP(m8, i, vl, n) {
      const wide_t values = load_wide(x + i, vl);
      __riscv_vse16((uint16_t*)codes + i,
                    d1_vnarrow16_stochastic(values, format, bias, index + (uint32_t)i, vl), vl);
    }
  }
}

void d1_widen_array(float* y, const void* codes, size_t n, d1_format_t format, unsigned bias) {
  if (format == D1_FP32) {
    copy(y, codes, n);
  } else if (d1_format_bytes(format) == 1) {
    FOR_EACH_STRIP(m8, i, vl, n) {
      const vuint8m2_t strip = __riscv_vle8_v_u8m2((const uint8_t*)codes + i, vl);
      __riscv_vse32(y + i, d1_vwiden(strip, format, bias, vl), vl);
    }
  } else {
    FOR_EACH_STRIP(m8, i, vl, n) {
      const vuint16m4_t strip = __riscv_vle16_v_u16m4((const uint16_t*)codes + i, vl);
      __riscv_vse32(y + i, d1_vwiden(strip, format, bias, vl), vl);
    }
  }
}

// A thread's vector registers and CSRs.
#pragma once

#include <cstdint>
#include <vector>

#include "verif/golden/bits.h"

namespace d1::golden {

inline constexpr unsigned kElen = 32;
inline constexpr unsigned kVectorRegisters = 32;

// The value of the vtype CSR.
struct VectorType {
  static constexpr std::uint64_t kIllegal = 1ULL << 63;

  std::uint64_t bits = kIllegal;

  [[nodiscard]] constexpr bool illegal() const { return bits == kIllegal; }
  [[nodiscard]] constexpr unsigned sew() const { return 8U << Bits(bits, 5, 3); }
  [[nodiscard]] constexpr int log2_lmul() const { return static_cast<int>(SignExtend(bits, 3)); }
  [[nodiscard]] constexpr unsigned Vlmax(unsigned vlen) const {
    return (vlen << (log2_lmul() + 4)) / 16 / sew();
  }

  // What vtype becomes when vset* asks for `request`.
  static constexpr VectorType Grant(std::uint64_t request) {
    const VectorType type{request};
    const bool supported =
        request < 0x100 && type.sew() <= kElen && type.Vlmax(/*vlen=*/kElen) >= 1;
    return supported ? type : VectorType{};
  }
};

// Numbered as the vxrm CSR.
enum class FixedRounding : std::uint8_t { kNearestUp, kNearestEven, kDown, kOdd };

struct VectorState {
  std::vector<std::uint8_t> registers;  // v0 to v31, VLEN / 8 bytes each.
  VectorType vtype;
  unsigned vl = 0;
  unsigned vstart = 0;
  FixedRounding vxrm = FixedRounding::kNearestUp;
  bool vxsat = false;
};

}  // namespace d1::golden

// IEEE 754 binary32 arithmetic as RISC-V's F and Zfbfmin extensions define it: plain functions on
// bit patterns, with no state and no use of the host's floating point. Every NaN result is the
// canonical one, and tininess is detected after rounding.
#pragma once

#include <cstdint>

namespace d1::golden {

// Numbered as the frm CSR.
enum class Rounding : std::uint8_t { kNearestEven, kToZero, kDown, kUp, kNearestAway };

// Laid out as the fflags CSR.
namespace fflag {
inline constexpr std::uint8_t kInexact = 1;
inline constexpr std::uint8_t kUnderflow = 2;
inline constexpr std::uint8_t kOverflow = 4;
inline constexpr std::uint8_t kDivideByZero = 8;
inline constexpr std::uint8_t kInvalid = 16;
}  // namespace fflag

// Numbered as the rs2 field of fcvt.
enum class IntType : std::uint8_t { kInt32, kUint32, kInt64, kUint64 };

struct FpResult {
  std::uint32_t value = 0;
  std::uint8_t flags = 0;
  bool operator==(const FpResult&) const = default;
};

struct FpIntResult {
  std::uint64_t value = 0;
  std::uint8_t flags = 0;
  bool operator==(const FpIntResult&) const = default;
};

// A 16-bit value as an f register holds it.
constexpr std::uint32_t NanBox(std::uint16_t half) { return 0xFFFF'0000 | half; }

namespace fp32 {

inline constexpr std::uint32_t kSignBit = 0x8000'0000;
inline constexpr std::uint32_t kInfinity = 0x7F80'0000;
inline constexpr std::uint32_t kCanonicalNan = 0x7FC0'0000;

constexpr bool IsNegative(std::uint32_t a) { return (a & kSignBit) != 0; }
constexpr bool IsZero(std::uint32_t a) { return (a & ~kSignBit) == 0; }
constexpr bool IsSubnormal(std::uint32_t a) { return (a & kInfinity) == 0 && !IsZero(a); }
constexpr bool IsInfinite(std::uint32_t a) { return (a & ~kSignBit) == kInfinity; }
constexpr bool IsNan(std::uint32_t a) { return (a & ~kSignBit) > kInfinity; }
constexpr bool IsSignalingNan(std::uint32_t a) { return IsNan(a) && (a & 0x0040'0000) == 0; }

FpResult Add(std::uint32_t a, std::uint32_t b, Rounding mode);
FpResult Sub(std::uint32_t a, std::uint32_t b, Rounding mode);
FpResult Mul(std::uint32_t a, std::uint32_t b, Rounding mode);
FpResult Div(std::uint32_t a, std::uint32_t b, Rounding mode);
FpResult Sqrt(std::uint32_t a, Rounding mode);

// fmadd: a*b + c; fmsub: a*b - c; fnmsub: -(a*b) + c; fnmadd: -(a*b) - c.
FpResult MulAdd(std::uint32_t a, std::uint32_t b, std::uint32_t c, Rounding mode);
FpResult MulSub(std::uint32_t a, std::uint32_t b, std::uint32_t c, Rounding mode);
FpResult NegMulSub(std::uint32_t a, std::uint32_t b, std::uint32_t c, Rounding mode);
FpResult NegMulAdd(std::uint32_t a, std::uint32_t b, std::uint32_t c, Rounding mode);

// fsgnj, fsgnjn and fsgnjx, which raise no flags.
std::uint32_t SignCopy(std::uint32_t a, std::uint32_t b);
std::uint32_t SignNegate(std::uint32_t a, std::uint32_t b);
std::uint32_t SignXor(std::uint32_t a, std::uint32_t b);

FpResult Min(std::uint32_t a, std::uint32_t b);
FpResult Max(std::uint32_t a, std::uint32_t b);

// The value is 0 or 1.
FpResult Equal(std::uint32_t a, std::uint32_t b);
FpResult Less(std::uint32_t a, std::uint32_t b);
FpResult LessEqual(std::uint32_t a, std::uint32_t b);

// The ten-bit mask of fclass.
std::uint32_t Classify(std::uint32_t a);

// A 32-bit result is sign-extended, unsigned or not.
FpIntResult ToInt(std::uint32_t a, IntType type, Rounding mode);
// A 32-bit type ignores the upper half of `value`.
FpResult FromInt(std::uint64_t value, IntType type, Rounding mode);

// fcvt.bf16.s; the result is NaN-boxed to 32 bits.
FpResult ToBf16(std::uint32_t a, Rounding mode);
// fcvt.s.bf16; an `a` that is not NaN-boxed counts as the canonical NaN.
FpResult FromBf16(std::uint32_t a);

}  // namespace fp32
}  // namespace d1::golden

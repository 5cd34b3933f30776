// Integer and fixed-point arithmetic and their reductions: chapters 11, 12 and 14 of RVV 1.0.
#include <algorithm>

#include "verif/golden/vector/table.h"

namespace d1::golden {
namespace {

using enum Operand;
using namespace shape;  // NOLINT(google-build-using-namespace)

constexpr Shape kCarryOut{.vd = kMask, .masking = Masking::kNever};
constexpr Shape kCarryInOut{.vd = kMask, .masking = Masking::kOperand};
constexpr Shape kWidening{.vd = kDouble};
constexpr Shape kWide{.vd = kDouble, .vs2 = kDouble};
constexpr Shape kNarrowing{.vs2 = kDouble};
constexpr Shape kExtend2{.vs2 = kHalf, .vs1 = kNone};
constexpr Shape kExtend4{.vs2 = kQuarter, .vs1 = kNone};
constexpr Shape kWideningReduction{.vd = kDoubleFirst, .vs1 = kDoubleFirst};

unsigned ShiftAmount(const Element& e) { return e.vs1 % e.x.op.vs2.eew; }

// value >> shift, rounded as vxrm says.
std::int64_t RoundOff(const Element& e, std::int64_t value, unsigned shift) {
  if (shift == 0) {
    return value;
  }
  const std::int64_t kept = value >> shift;
  const std::uint64_t dropped = value & LowMask(shift);
  const std::uint64_t half = 1ULL << (shift - 1);
  switch (e.x.op.vxrm) {
    case FixedRounding::kNearestUp:
      return kept + (dropped >= half);
    case FixedRounding::kNearestEven:
      return kept + (dropped > half || (dropped == half && (kept & 1) != 0));
    case FixedRounding::kOdd:
      return kept | (dropped != 0);
    default:
      return kept;
  }
}

std::int64_t Saturate(Element& e, std::int64_t value, std::int64_t least, std::int64_t most) {
  e.x.outcome.saturated |= value < least || value > most;
  return std::clamp(value, least, most);
}

std::int64_t ClipUnsigned(Element& e, std::int64_t value) {
  return Saturate(e, value, 0, Signed(LowMask(e.sew)));
}

std::int64_t ClipSigned(Element& e, std::int64_t value) {
  const std::int64_t most = Signed(LowMask(e.sew - 1));
  return Saturate(e, value, -most - 1, most);
}

// Operands have 32 bits at most, so 64 hold every exact result, and no division overflows.
// clang-format off
void AddOpi(VectorTable& table) {
  AddRows(table, Category::kOpi, ForEachElement, {
    {"vadd.v*",    "vxi", {0b000000}, kBinary,     VALUE(e.vs2 + e.vs1)},
    {"vsub.v*",    "vx",  {0b000010}, kBinary,     VALUE(e.vs2 - e.vs1)},
    {"vrsub.v*",   "xi",  {0b000011}, kBinary,     VALUE(e.vs1 - e.vs2)},
    {"vminu.v*",   "vx",  {0b000100}, kBinary,     VALUE(std::min(e.vs2, e.vs1))},
    {"vmin.v*",    "vx",  {0b000101}, kBinary,     VALUE(std::min(e.signed_vs2(), e.signed_vs1()))},
    {"vmaxu.v*",   "vx",  {0b000110}, kBinary,     VALUE(std::max(e.vs2, e.vs1))},
    {"vmax.v*",    "vx",  {0b000111}, kBinary,     VALUE(std::max(e.signed_vs2(), e.signed_vs1()))},
    {"vand.v*",    "vxi", {0b001001}, kBinary,     VALUE(e.vs2 & e.vs1)},
    {"vor.v*",     "vxi", {0b001010}, kBinary,     VALUE(e.vs2 | e.vs1)},
    {"vxor.v*",    "vxi", {0b001011}, kBinary,     VALUE(e.vs2 ^ e.vs1)},
    {"vadc.v*m",   "vxi", {0b010000}, kWithV0,     VALUE(e.vs2 + e.vs1 + e.v0())},
    {"vmadc.v*m",  "vxi", {0b010001}, kCarryInOut, VALUE((e.vs2 + e.vs1 + e.v0()) >> e.sew)},
    {"vmadc.v*",   "vxi", {0b010001}, kCarryOut,   VALUE((e.vs2 + e.vs1) >> e.sew)},
    {"vsbc.v*m",   "vx",  {0b010010}, kWithV0,     VALUE(e.vs2 - e.vs1 - e.v0())},
    {"vmsbc.v*m",  "vx",  {0b010011}, kCarryInOut, VALUE(e.vs2 < e.vs1 + e.v0())},
    {"vmsbc.v*",   "vx",  {0b010011}, kCarryOut,   VALUE(e.vs2 < e.vs1)},
    {"vmerge.v*m", "vxi", {0b010111}, kWithV0,     VALUE(e.v0() != 0 ? e.vs1 : e.vs2)},
    {"vmv.v.*",    "vxi", {0b010111}, kMove,       VALUE(e.vs1)},
    {"vmseq.v*",   "vxi", {0b011000}, kCompare,    VALUE(e.vs2 == e.vs1)},
    {"vmsne.v*",   "vxi", {0b011001}, kCompare,    VALUE(e.vs2 != e.vs1)},
    {"vmsltu.v*",  "vx",  {0b011010}, kCompare,    VALUE(e.vs2 < e.vs1)},
    {"vmslt.v*",   "vx",  {0b011011}, kCompare,    VALUE(e.signed_vs2() < e.signed_vs1())},
    {"vmsleu.v*",  "vxi", {0b011100}, kCompare,    VALUE(e.vs2 <= e.vs1)},
    {"vmsle.v*",   "vxi", {0b011101}, kCompare,    VALUE(e.signed_vs2() <= e.signed_vs1())},
    {"vmsgtu.v*",  "xi",  {0b011110}, kCompare,    VALUE(e.vs2 > e.vs1)},
    {"vmsgt.v*",   "xi",  {0b011111}, kCompare,    VALUE(e.signed_vs2() > e.signed_vs1())},
    {"vsll.v*",    "vxu", {0b100101}, kBinary,     VALUE(e.vs2 << ShiftAmount(e))},
    {"vsrl.v*",    "vxu", {0b101000}, kBinary,     VALUE(e.vs2 >> ShiftAmount(e))},
    {"vsra.v*",    "vxu", {0b101001}, kBinary,     VALUE(e.signed_vs2() >> ShiftAmount(e))},
    {"vnsrl.w*",   "vxu", {0b101100}, kNarrowing,  VALUE(e.vs2 >> ShiftAmount(e))},
    {"vnsra.w*",   "vxu", {0b101101}, kNarrowing,  VALUE(e.signed_vs2() >> ShiftAmount(e))},
  });
}

void AddOpm(VectorTable& table) {
  AddRows(table, Category::kOpm, ForEachElement, {
    {"vzext.vf4",   "v",  {0b010010, 4}, kExtend4,  VALUE(e.vs2)},
    {"vsext.vf4",   "v",  {0b010010, 5}, kExtend4,  VALUE(e.signed_vs2())},
    {"vzext.vf2",   "v",  {0b010010, 6}, kExtend2,  VALUE(e.vs2)},
    {"vsext.vf2",   "v",  {0b010010, 7}, kExtend2,  VALUE(e.signed_vs2())},
    {"vdivu.v*",    "vx", {0b100000}, kBinary,      VALUE(e.vs1 == 0 ? ~0ULL : e.vs2 / e.vs1)},
    {"vdiv.v*",     "vx", {0b100001}, kBinary,
     VALUE(e.vs1 == 0 ? -1 : e.signed_vs2() / e.signed_vs1())},
    {"vremu.v*",    "vx", {0b100010}, kBinary,      VALUE(e.vs1 == 0 ? e.vs2 : e.vs2 % e.vs1)},
    {"vrem.v*",     "vx", {0b100011}, kBinary,
     VALUE(e.vs1 == 0 ? e.signed_vs2() : e.signed_vs2() % e.signed_vs1())},
    {"vmulhu.v*",   "vx", {0b100100}, kBinary,      VALUE(e.vs2 * e.vs1 >> e.sew)},
    {"vmul.v*",     "vx", {0b100101}, kBinary,      VALUE(e.vs2 * e.vs1)},
    {"vmulhsu.v*",  "vx", {0b100110}, kBinary,      VALUE(e.signed_vs2() * e.vs1 >> e.sew)},
    {"vmulh.v*",    "vx", {0b100111}, kBinary,      VALUE(e.signed_vs2() * e.signed_vs1() >> e.sew)},
    {"vmadd.v*",    "vx", {0b101001}, kMultiplyAdd, VALUE(e.vs2 + e.vs1 * e.vd)},
    {"vnmsub.v*",   "vx", {0b101011}, kMultiplyAdd, VALUE(e.vs2 - e.vs1 * e.vd)},
    {"vmacc.v*",    "vx", {0b101101}, kMultiplyAdd, VALUE(e.vd + e.vs1 * e.vs2)},
    {"vnmsac.v*",   "vx", {0b101111}, kMultiplyAdd, VALUE(e.vd - e.vs1 * e.vs2)},
    {"vwaddu.v*",   "vx", {0b110000}, kWidening,    VALUE(e.vs2 + e.vs1)},
    {"vwadd.v*",    "vx", {0b110001}, kWidening,    VALUE(e.signed_vs2() + e.signed_vs1())},
    {"vwsubu.v*",   "vx", {0b110010}, kWidening,    VALUE(e.vs2 - e.vs1)},
    {"vwsub.v*",    "vx", {0b110011}, kWidening,    VALUE(e.signed_vs2() - e.signed_vs1())},
    {"vwaddu.w*",   "vx", {0b110100}, kWide,        VALUE(e.vs2 + e.vs1)},
    {"vwadd.w*",    "vx", {0b110101}, kWide,        VALUE(e.vs2 + e.signed_vs1())},
    {"vwsubu.w*",   "vx", {0b110110}, kWide,        VALUE(e.vs2 - e.vs1)},
    {"vwsub.w*",    "vx", {0b110111}, kWide,        VALUE(e.vs2 - e.signed_vs1())},
    {"vwmulu.v*",   "vx", {0b111000}, kWidening,    VALUE(e.vs2 * e.vs1)},
    {"vwmulsu.v*",  "vx", {0b111010}, kWidening,    VALUE(e.signed_vs2() * e.vs1)},
    {"vwmul.v*",    "vx", {0b111011}, kWidening,    VALUE(e.signed_vs2() * e.signed_vs1())},
    {"vwmaccu.v*",  "vx", {0b111100}, kWideningMultiplyAdd, VALUE(e.vd + e.vs1 * e.vs2)},
    {"vwmacc.v*",   "vx", {0b111101}, kWideningMultiplyAdd,
     VALUE(e.vd + e.signed_vs1() * e.signed_vs2())},
    {"vwmaccus.v*", "x",  {0b111110}, kWideningMultiplyAdd, VALUE(e.vd + e.vs1 * e.signed_vs2())},
    {"vwmaccsu.v*", "vx", {0b111111}, kWideningMultiplyAdd, VALUE(e.vd + e.signed_vs1() * e.vs2)},
  });
}

void AddFixedPoint(VectorTable& table) {
  AddRows(table, Category::kOpi, ForEachElement, {
    {"vsaddu.v*",  "vxi", {0b100000}, kBinary, VALUE(ClipUnsigned(e, e.vs2 + e.vs1))},
    {"vsadd.v*",   "vxi", {0b100001}, kBinary, VALUE(ClipSigned(e, e.signed_vs2() + e.signed_vs1()))},
    {"vssubu.v*",  "vx",  {0b100010}, kBinary, VALUE(ClipUnsigned(e, e.vs2 - e.vs1))},
    {"vssub.v*",   "vx",  {0b100011}, kBinary, VALUE(ClipSigned(e, e.signed_vs2() - e.signed_vs1()))},
    {"vsmul.v*",   "vx",  {0b100111}, kBinary,
     VALUE(ClipSigned(e, RoundOff(e, e.signed_vs2() * e.signed_vs1(), e.sew - 1)))},
    {"vssrl.v*",   "vxu", {0b101010}, kBinary, VALUE(RoundOff(e, e.vs2, ShiftAmount(e)))},
    {"vssra.v*",   "vxu", {0b101011}, kBinary, VALUE(RoundOff(e, e.signed_vs2(), ShiftAmount(e)))},
    {"vnclipu.w*", "vxu", {0b101110}, kNarrowing,
     VALUE(ClipUnsigned(e, RoundOff(e, e.vs2, ShiftAmount(e))))},
    {"vnclip.w*",  "vxu", {0b101111}, kNarrowing,
     VALUE(ClipSigned(e, RoundOff(e, e.signed_vs2(), ShiftAmount(e))))},
  });
  AddRows(table, Category::kOpm, ForEachElement, {
    {"vaaddu.v*", "vx", {0b001000}, kBinary, VALUE(RoundOff(e, e.vs2 + e.vs1, 1))},
    {"vaadd.v*",  "vx", {0b001001}, kBinary, VALUE(RoundOff(e, e.signed_vs2() + e.signed_vs1(), 1))},
    {"vasubu.v*", "vx", {0b001010}, kBinary, VALUE(RoundOff(e, e.vs2 - e.vs1, 1))},
    {"vasub.v*",  "vx", {0b001011}, kBinary, VALUE(RoundOff(e, e.signed_vs2() - e.signed_vs1(), 1))},
  });
}

void AddReductions(VectorTable& table) {
  AddRows(table, Category::kOpm, Reduce, {
    {"vredsum.vs",  "v", {0b000000}, kReduction, VALUE(e.vs1 + e.vs2)},
    {"vredand.vs",  "v", {0b000001}, kReduction, VALUE(e.vs1 & e.vs2)},
    {"vredor.vs",   "v", {0b000010}, kReduction, VALUE(e.vs1 | e.vs2)},
    {"vredxor.vs",  "v", {0b000011}, kReduction, VALUE(e.vs1 ^ e.vs2)},
    {"vredminu.vs", "v", {0b000100}, kReduction, VALUE(std::min(e.vs1, e.vs2))},
    {"vredmin.vs",  "v", {0b000101}, kReduction, VALUE(std::min(e.signed_vs1(), e.signed_vs2()))},
    {"vredmaxu.vs", "v", {0b000110}, kReduction, VALUE(std::max(e.vs1, e.vs2))},
    {"vredmax.vs",  "v", {0b000111}, kReduction, VALUE(std::max(e.signed_vs1(), e.signed_vs2()))},
  });
  AddRows(table, Category::kOpi, Reduce, {
    {"vwredsumu.vs", "v", {0b110000}, kWideningReduction, VALUE(e.vs1 + e.vs2)},
    {"vwredsum.vs",  "v", {0b110001}, kWideningReduction, VALUE(e.vs1 + e.signed_vs2())},
  });
}
// clang-format on

}  // namespace

void AddIntegerInstructions(VectorTable& table) {
  AddOpi(table);
  AddOpm(table);
  AddFixedPoint(table);
  AddReductions(table);
}

}  // namespace d1::golden

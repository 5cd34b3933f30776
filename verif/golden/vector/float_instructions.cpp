// Floating-point arithmetic and its reductions: chapters 13 and 14 of RVV 1.0, Zvfbfmin and
// Zvfbfwma.
#include <algorithm>
#include <array>
#include <optional>

#include "verif/golden/vector/estimates.h"
#include "verif/golden/vector/table.h"

namespace d1::golden {
namespace {

using enum Operand;
using namespace fp32;   // NOLINT(google-build-using-namespace)
using namespace shape;  // NOLINT(google-build-using-namespace)

constexpr Shape kWiden{.vd = kDouble, .vs1 = kNone};
constexpr Shape kNarrow{.vs2 = kDouble, .vs1 = kNone};
constexpr Rounding kRtz = Rounding::kToZero;

// To an integer of SEW bits.
std::uint32_t ToInteger(Element& e, std::int64_t least, std::int64_t most, Rounding mode) {
  const FpIntResult wide = ToInt(e.vs2, IntType::kInt64, mode);
  const std::int64_t value = std::clamp(Signed(wide.value), least, most);
  return e.Raise({static_cast<std::uint32_t>(value),
                  value == Signed(wide.value) ? wide.flags : fflag::kInvalid});
}

std::uint32_t ToUnsigned(Element& e, Rounding mode) {
  return ToInteger(e, 0, Signed(LowMask(e.sew)), mode);
}

std::uint32_t ToSigned(Element& e, Rounding mode) {
  const std::int64_t most = Signed(LowMask(e.sew - 1));
  return ToInteger(e, -most - 1, most, mode);
}

std::uint32_t FromInteger(Element& e, std::int64_t value) {
  return e.Raise(FromInt(value, IntType::kInt64, e.frm));
}

std::uint32_t Fuse(Element& e, decltype(MulAdd) fused, std::uint32_t factor, std::uint32_t addend) {
  return e.Raise(fused(e.vs1, factor, addend, e.frm));
}

// vfredusum.vs, in the tree that docs/instruction-set.md gives.
void SumInTree(VectorExecution& x) {
  using Sum = std::optional<std::uint32_t>;
  constexpr unsigned kPartialSums = 16;
  if (x.op.vl == 0) {
    return;
  }
  Element e{x};
  const auto add = [&](Sum& sum, Sum term) {
    if (term) {
      sum = sum ? e.Raise(Add(*sum, *term, e.frm)) : *term;
    }
  };
  std::array<Sum, kPartialSums> sums;
  for (unsigned i = 0; i < x.op.vl; ++i) {
    if (x.Active(i)) {
      add(sums[i % kPartialSums], x.vs2[i]);
    }
  }
  for (unsigned distance = kPartialSums / 2; distance > 0; distance /= 2) {
    for (unsigned i = 0; i < distance; ++i) {
      add(sums[i], sums[i + distance]);
    }
  }
  Sum total = x.vs1[0];
  add(total, sums[0]);
  x.vd.Set(0, *total);
}

// clang-format off
void AddArithmetic(VectorTable& table) {
  AddRows(table, Category::kOpf, ForEachElement, {
    {"vfadd.v*",    "vf", {0b000000}, kBinary,  VALUE(e.Raise(Add(e.vs2, e.vs1, e.frm)))},
    {"vfsub.v*",    "vf", {0b000010}, kBinary,  VALUE(e.Raise(Sub(e.vs2, e.vs1, e.frm)))},
    {"vfmin.v*",    "vf", {0b000100}, kBinary,  VALUE(e.Raise(Min(e.vs2, e.vs1)))},
    {"vfmax.v*",    "vf", {0b000110}, kBinary,  VALUE(e.Raise(Max(e.vs2, e.vs1)))},
    {"vfsgnj.v*",   "vf", {0b001000}, kBinary,  VALUE(SignCopy(e.vs2, e.vs1))},
    {"vfsgnjn.v*",  "vf", {0b001001}, kBinary,  VALUE(SignNegate(e.vs2, e.vs1))},
    {"vfsgnjx.v*",  "vf", {0b001010}, kBinary,  VALUE(SignXor(e.vs2, e.vs1))},
    {"vfmerge.v*m", "f",  {0b010111}, kWithV0,  VALUE(e.v0() != 0 ? e.vs1 : e.vs2)},
    {"vfmv.v.*",    "f",  {0b010111}, kMove,    VALUE(e.vs1)},
    {"vmfeq.v*",    "vf", {0b011000}, kCompare, VALUE(e.Raise(Equal(e.vs2, e.vs1)))},
    {"vmfle.v*",    "vf", {0b011001}, kCompare, VALUE(e.Raise(LessEqual(e.vs2, e.vs1)))},
    {"vmflt.v*",    "vf", {0b011011}, kCompare, VALUE(e.Raise(Less(e.vs2, e.vs1)))},
    {"vmfne.v*",    "vf", {0b011100}, kCompare, VALUE(e.Raise(Equal(e.vs2, e.vs1)) == 0)},
    {"vmfgt.v*",    "f",  {0b011101}, kCompare, VALUE(e.Raise(Less(e.vs1, e.vs2)))},
    {"vmfge.v*",    "f",  {0b011111}, kCompare, VALUE(e.Raise(LessEqual(e.vs1, e.vs2)))},
    {"vfdiv.v*",    "vf", {0b100000}, kBinary,  VALUE(e.Raise(Div(e.vs2, e.vs1, e.frm)))},
    {"vfrdiv.v*",   "f",  {0b100001}, kBinary,  VALUE(e.Raise(Div(e.vs1, e.vs2, e.frm)))},
    {"vfmul.v*",    "vf", {0b100100}, kBinary,  VALUE(e.Raise(Mul(e.vs2, e.vs1, e.frm)))},
    {"vfrsub.v*",   "f",  {0b100111}, kBinary,  VALUE(e.Raise(Sub(e.vs1, e.vs2, e.frm)))},

    {"vfmadd.v*",  "vf", {0b101000}, kMultiplyAdd, VALUE(Fuse(e, MulAdd, e.vd, e.vs2))},
    {"vfnmadd.v*", "vf", {0b101001}, kMultiplyAdd, VALUE(Fuse(e, NegMulAdd, e.vd, e.vs2))},
    {"vfmsub.v*",  "vf", {0b101010}, kMultiplyAdd, VALUE(Fuse(e, MulSub, e.vd, e.vs2))},
    {"vfnmsub.v*", "vf", {0b101011}, kMultiplyAdd, VALUE(Fuse(e, NegMulSub, e.vd, e.vs2))},
    {"vfmacc.v*",  "vf", {0b101100}, kMultiplyAdd, VALUE(Fuse(e, MulAdd, e.vs2, e.vd))},
    {"vfnmacc.v*", "vf", {0b101101}, kMultiplyAdd, VALUE(Fuse(e, NegMulAdd, e.vs2, e.vd))},
    {"vfmsac.v*",  "vf", {0b101110}, kMultiplyAdd, VALUE(Fuse(e, MulSub, e.vs2, e.vd))},
    {"vfnmsac.v*", "vf", {0b101111}, kMultiplyAdd, VALUE(Fuse(e, NegMulSub, e.vs2, e.vd))},

    {"vfsqrt.v",   "v", {0b010011, 0},  kUnary, VALUE(e.Raise(Sqrt(e.vs2, e.frm)))},
    {"vfrsqrt7.v", "v", {0b010011, 4},  kUnary, VALUE(e.Raise(ReciprocalSqrtEstimate(e.vs2)))},
    {"vfrec7.v",   "v", {0b010011, 5},  kUnary, VALUE(e.Raise(ReciprocalEstimate(e.vs2, e.frm)))},
    {"vfclass.v",  "v", {0b010011, 16}, kUnary, VALUE(Classify(e.vs2))},

    {"vfcvt.xu.f.v",     "v", {0b010010, 0}, kUnary, VALUE(ToUnsigned(e, e.frm))},
    {"vfcvt.x.f.v",      "v", {0b010010, 1}, kUnary, VALUE(ToSigned(e, e.frm))},
    {"vfcvt.f.xu.v",     "v", {0b010010, 2}, kUnary, VALUE(FromInteger(e, e.vs2))},
    {"vfcvt.f.x.v",      "v", {0b010010, 3}, kUnary, VALUE(FromInteger(e, e.signed_vs2()))},
    {"vfcvt.rtz.xu.f.v", "v", {0b010010, 6}, kUnary, VALUE(ToUnsigned(e, kRtz))},
    {"vfcvt.rtz.x.f.v",  "v", {0b010010, 7}, kUnary, VALUE(ToSigned(e, kRtz))},
  });
}

void AddHalfWidth(VectorTable& table) {
  AddRows(table, Category::kOpf, ForEachElement, {
    {"vfwcvt.f.xu.v",     "v", {0b010010, 10}, kWiden,  VALUE(FromInteger(e, e.vs2))},
    {"vfwcvt.f.x.v",      "v", {0b010010, 11}, kWiden,  VALUE(FromInteger(e, e.signed_vs2()))},
    {"vfwcvtbf16.f.f.v",  "v", {0b010010, 13}, kWiden,  VALUE(e.Raise(FromBf16(NanBox(e.vs2))))},
    {"vfncvt.xu.f.w",     "v", {0b010010, 16}, kNarrow, VALUE(ToUnsigned(e, e.frm))},
    {"vfncvt.x.f.w",      "v", {0b010010, 17}, kNarrow, VALUE(ToSigned(e, e.frm))},
    {"vfncvt.rtz.xu.f.w", "v", {0b010010, 22}, kNarrow, VALUE(ToUnsigned(e, kRtz))},
    {"vfncvt.rtz.x.f.w",  "v", {0b010010, 23}, kNarrow, VALUE(ToSigned(e, kRtz))},
    {"vfncvtbf16.f.f.w",  "v", {0b010010, 29}, kNarrow, VALUE(e.Raise(ToBf16(e.vs2, e.frm)))},
    {"vfwmaccbf16.v*",    "vf", {0b111011}, kWideningMultiplyAdd,
     VALUE(e.Raise(MulAdd(e.vs1 << 16, e.vs2 << 16, e.vd, e.frm)))},
  }, /*sew=*/16);
}

void AddReductions(VectorTable& table) {
  AddRows(table, Category::kOpf, SumInTree, {{"vfredusum.vs", "v", {0b000001}, kReduction}});
  AddRows(table, Category::kOpf, Reduce, {
    {"vfredosum.vs", "v", {0b000011}, kReduction, VALUE(e.Raise(Add(e.vs1, e.vs2, e.frm)))},
    {"vfredmin.vs",  "v", {0b000101}, kReduction, VALUE(e.Raise(Min(e.vs1, e.vs2)))},
    {"vfredmax.vs",  "v", {0b000111}, kReduction, VALUE(e.Raise(Max(e.vs1, e.vs2)))},
  });
}
// clang-format on

}  // namespace

void AddFloatInstructions(VectorTable& table) {
  AddArithmetic(table);
  AddHalfWidth(table);
  AddReductions(table);
}

}  // namespace d1::golden

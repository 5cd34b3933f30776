// F, Zfbfmin and the custom conversions, apart from loads and stores.
#include "verif/golden/bits.h"
#include "verif/golden/execution.h"
#include "verif/golden/formats.h"
#include "verif/golden/fp32.h"

namespace d1::golden {
namespace {

struct Result {
  std::uint64_t value = 0;
  std::uint8_t fflags = 0;
  std::uint8_t cflags = 0;
};

Result Of(FpResult result) { return {result.value, result.flags}; }
Result Of(FpIntResult result) { return {result.value, result.flags}; }
Result Of(Converted result) { return {result.value, 0, result.flags}; }

Conversion ConversionOf(const Execution& x) {
  return {.format = static_cast<Format>(x.in.imm),
          .bias = static_cast<unsigned>(Bits(x.rs2(), 5, 0)),
          .stochastic = x.in.op == Op::kCvtNarrowSr,
          .seed = x.thread.srseed,
          .index = static_cast<std::uint32_t>(Bits(x.rs2(), 63, 32))};
}

Result Compute(const Execution& x, Rounding mode) {
  const std::uint32_t a = x.rs1();
  const std::uint32_t b = x.rs2();
  const std::uint32_t c = x.rs3();
  switch (x.in.op) {
    using enum Op;
    case kFmaddS:
      return Of(fp32::MulAdd(a, b, c, mode));
    case kFmsubS:
      return Of(fp32::MulSub(a, b, c, mode));
    case kFnmsubS:
      return Of(fp32::NegMulSub(a, b, c, mode));
    case kFnmaddS:
      return Of(fp32::NegMulAdd(a, b, c, mode));
    case kFaddS:
      return Of(fp32::Add(a, b, mode));
    case kFsubS:
      return Of(fp32::Sub(a, b, mode));
    case kFmulS:
      return Of(fp32::Mul(a, b, mode));
    case kFdivS:
      return Of(fp32::Div(a, b, mode));
    case kFsqrtS:
      return Of(fp32::Sqrt(a, mode));
    case kFsgnjS:
      return {fp32::SignCopy(a, b)};
    case kFsgnjnS:
      return {fp32::SignNegate(a, b)};
    case kFsgnjxS:
      return {fp32::SignXor(a, b)};
    case kFminS:
      return Of(fp32::Min(a, b));
    case kFmaxS:
      return Of(fp32::Max(a, b));
    case kFeqS:
      return Of(fp32::Equal(a, b));
    case kFltS:
      return Of(fp32::Less(a, b));
    case kFleS:
      return Of(fp32::LessEqual(a, b));
    case kFclassS:
      return {fp32::Classify(a)};
    case kFcvtWS:
      return Of(fp32::ToInt(a, IntType::kInt32, mode));
    case kFcvtWuS:
      return Of(fp32::ToInt(a, IntType::kUint32, mode));
    case kFcvtLS:
      return Of(fp32::ToInt(a, IntType::kInt64, mode));
    case kFcvtLuS:
      return Of(fp32::ToInt(a, IntType::kUint64, mode));
    case kFcvtSW:
      return Of(fp32::FromInt(x.rs1(), IntType::kInt32, mode));
    case kFcvtSWu:
      return Of(fp32::FromInt(x.rs1(), IntType::kUint32, mode));
    case kFcvtSL:
      return Of(fp32::FromInt(x.rs1(), IntType::kInt64, mode));
    case kFcvtSLu:
      return Of(fp32::FromInt(x.rs1(), IntType::kUint64, mode));
    case kFcvtBf16S:
      return Of(fp32::ToBf16(a, mode));
    case kFcvtSBf16:
      return Of(fp32::FromBf16(a));
    case kFmvXW:
      return {SignExtend(a, 32)};
    case kFmvXH:
      return {SignExtend(a, 16)};
    case kFmvWX:
      return {a};
    case kFmvHX:
      return {NanBox(a)};
    case kCvtNarrow:
    case kCvtNarrowSr:
      return Of(Narrow(a, ConversionOf(x)));
    case kCvtWiden:
      return Of(Widen(a, ConversionOf(x).format, ConversionOf(x).bias));
    default:
      __builtin_trap();
  }
}

}  // namespace

void ExecuteFloat(Execution& x) {
  const Rounding mode{x.in.mode == kDynamicRounding ? x.thread.frm : x.in.mode};
  if (x.FloatIsOff() || mode > Rounding::kNearestAway) {
    return x.TrapAsIllegal();
  }
  const Result result = Compute(x, mode);
  x.WriteRd(result.value);
  x.effects.fflags = result.fflags;
  x.effects.cflags = result.cflags;
  x.thread.fflags |= result.fflags;
  x.thread.cflags |= result.cflags;
  x.thread.status.fs = Status::kFloatDirty;
}

}  // namespace d1::golden

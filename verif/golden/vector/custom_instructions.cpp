// The custom vector instructions of docs/instruction-set.md.
#include <fmt/core.h>

#include "verif/golden/disassemble.h"
#include "verif/golden/formats.h"
#include "verif/golden/vector/table.h"

namespace d1::golden {
namespace {

using enum Operand;

constexpr std::uint32_t Match(unsigned funct3, unsigned funct6) {
  constexpr std::uint32_t kCustom1 = 0x2B;
  return funct6 << 26 | funct3 << 12 | kCustom1;
}

Conversion ConversionOf(const Element& e) {
  const VectorOperation& op = e.x.op;
  return {.format = static_cast<Format>(Bits(op.bits, 28, 26)),
          .bias = static_cast<unsigned>(Bits(op.scalar, 5, 0)),
          .stochastic = Bits(op.bits, 29, 29) != 0,
          .seed = op.seed,
          .index = static_cast<std::uint32_t>(Bits(op.scalar, 63, 32) + e.i)};
}

std::uint64_t Raise(Element& e, Converted converted) {
  e.x.outcome.cflags |= converted.flags;
  return converted.value;
}

std::uint64_t NarrowElement(Element& e) { return Raise(e, Narrow(e.vs2, ConversionOf(e))); }

std::uint64_t WidenElement(Element& e) {
  const Conversion conversion = ConversionOf(e);
  return Raise(e, Widen(e.vs2, conversion.format, conversion.bias));
}

std::uint64_t Zip(Element& e) {
  const unsigned j = e.i / 2 + Bits(e.x.op.bits, 26, 26) * e.x.vlmax() / 2;
  return e.i % 2 == 0 ? e.x.vs2[j] : e.x.vs1[j];
}

}  // namespace

void AddCustomInstructions(VectorTable& table) {
  for (unsigned format = 0; format <= static_cast<unsigned>(Format::kUhp); ++format) {
    const Operand codes = ElementBytes(static_cast<Format>(format)) == 1 ? kEew8 : kEew16;
    const auto add = [&](const char* name, std::uint32_t match, const Shape& shape,
                         ElementFunction function) {
      table.push_back({fmt::format("{}.{}", name, FormatName(format)), match, shape, ForEachElement,
                       function, /*only_sew=*/32});
    };
    add("vcvt.narrow", Match(0, format), {codes, kSew, kX}, NarrowElement);
    add("vcvt.narrow.sr", Match(0, 8 + format), {codes, kSew, kX}, NarrowElement);
    add("vcvt.widen", Match(1, format), {kSew, codes, kX}, WidenElement);
  }
  constexpr Shape kZip{.masking = Masking::kNever, .disjoint = true};
  table.push_back({"vzip.lo", Match(2, 0), kZip, ForEachElement, Zip});
  table.push_back({"vzip.hi", Match(2, 1), kZip, ForEachElement, Zip});
}

}  // namespace d1::golden

// Mask and permutation instructions: chapters 15 and 16 of RVV 1.0.
#include <fmt/core.h>

#include <utility>

#include "verif/golden/vector/table.h"

namespace d1::golden {
namespace {

using enum Operand;
using shape::kBinary;

constexpr Shape kMaskLogic{kMask, kMask, kMask, Masking::kNever};
constexpr Shape kMaskScan{.vd = kMask, .vs2 = kMask, .vs1 = kNone, .disjoint = true};
constexpr Shape kMaskToX{kX, kMask, kNone};
constexpr Shape kIota{.vs2 = kMask, .vs1 = kNone, .disjoint = true};
constexpr Shape kNoSource{kSew, kNone, kNone};
constexpr Shape kDisjoint{.disjoint = true};
constexpr Shape kIndices16{.vs1 = kEew16, .disjoint = true};
constexpr Shape kCompress{.vs1 = kMask, .masking = Masking::kNever, .disjoint = true};
constexpr Shape kFromScalar{kFirst, kNone, kX, Masking::kNever};
constexpr Shape kToX{kX, kFirst, kNone, Masking::kNever};
constexpr Shape kToF{kF, kFirst, kNone, Masking::kNever};

// How many active bits of vs2 are set below this one.
std::uint64_t OnesBefore(Element& e) { return std::exchange(e.count, e.count + e.vs2); }

std::uint64_t Vs2At(const Element& e, std::uint64_t index) {
  return index < e.x.vlmax() ? e.x.vs2[index] : 0;
}

// An offset or index in an x register keeps all its 64 bits.
std::uint64_t Offset(const Element& e) { return e.x.op.scalar; }

std::uint64_t SlideUp(Element& e) { return e.i < Offset(e) ? e.vd : e.x.vs2[e.i - Offset(e)]; }
std::uint64_t SlideDown(Element& e) {
  return Offset(e) < e.x.vlmax() ? Vs2At(e, e.i + Offset(e)) : 0;
}
std::uint64_t Slide1Up(Element& e) { return e.i == 0 ? e.vs1 : e.x.vs2[e.i - 1]; }
std::uint64_t Slide1Down(Element& e) { return e.i + 1 == e.x.op.vl ? e.vs1 : e.x.vs2[e.i + 1]; }

void Compress(VectorExecution& x) {
  unsigned packed = 0;
  for (unsigned i = 0; i < x.op.vl; ++i) {
    if (x.vs1[i] != 0) {
      x.vd.Set(packed++, x.vs2[i]);
    }
  }
}

void CountOnes(VectorExecution& x) {
  for (unsigned i = 0; i < x.op.vl; ++i) {
    x.outcome.scalar += x.Active(i) ? x.vs2[i] : 0;
  }
}

void FindFirstOne(VectorExecution& x) {
  unsigned i = 0;
  while (i < x.op.vl && !(x.Active(i) && x.vs2[i] != 0)) {
    ++i;
  }
  x.outcome.scalar = i < x.op.vl ? i : ~0ULL;
}

void MoveFromScalar(VectorExecution& x) {
  if (x.op.vl != 0) {
    x.vd.Set(0, x.op.scalar);
  }
}

// Both ignore vl.
void MoveToX(VectorExecution& x) { x.outcome.scalar = SignExtend(x.vs2[0], x.op.vs2.eew); }
void MoveToF(VectorExecution& x) { x.outcome.scalar = x.vs2[0]; }

// clang-format off
void AddMaskInstructions(VectorTable& table) {
  AddRows(table, Category::kOpm, ForEachElement, {
    {"vmandn.mm", "v", {0b011000},     kMaskLogic, VALUE(e.vs2 & ~e.vs1)},
    {"vmand.mm",  "v", {0b011001},     kMaskLogic, VALUE(e.vs2 & e.vs1)},
    {"vmor.mm",   "v", {0b011010},     kMaskLogic, VALUE(e.vs2 | e.vs1)},
    {"vmxor.mm",  "v", {0b011011},     kMaskLogic, VALUE(e.vs2 ^ e.vs1)},
    {"vmorn.mm",  "v", {0b011100},     kMaskLogic, VALUE(e.vs2 | ~e.vs1)},
    {"vmnand.mm", "v", {0b011101},     kMaskLogic, VALUE(~(e.vs2 & e.vs1))},
    {"vmnor.mm",  "v", {0b011110},     kMaskLogic, VALUE(~(e.vs2 | e.vs1))},
    {"vmxnor.mm", "v", {0b011111},     kMaskLogic, VALUE(~(e.vs2 ^ e.vs1))},
    {"vmsbf.m",   "v", {0b010100, 1},  kMaskScan,  VALUE(OnesBefore(e) == 0 && e.vs2 == 0)},
    {"vmsof.m",   "v", {0b010100, 2},  kMaskScan,  VALUE(OnesBefore(e) == 0 && e.vs2 == 1)},
    {"vmsif.m",   "v", {0b010100, 3},  kMaskScan,  VALUE(OnesBefore(e) == 0)},
    {"viota.m",   "v", {0b010100, 16}, kIota,      OnesBefore},
    {"vid.v",     "v", {0b010100, 17}, kNoSource,  VALUE(e.i)},
  });
  AddRows(table, Category::kOpm, CountOnes,    {{"vcpop.m",  "v", {0b010000, 16}, kMaskToX}});
  AddRows(table, Category::kOpm, FindFirstOne, {{"vfirst.m", "v", {0b010000, 17}, kMaskToX}});
}

void AddMoves(VectorTable& table) {
  AddRows(table, Category::kOpi, ForEachElement, {
    {"vrgather.vv",     "v",  {0b001100}, kDisjoint,  VALUE(Vs2At(e, e.vs1))},
    {"vrgather.v*",     "xu", {0b001100}, kDisjoint,  VALUE(Vs2At(e, Offset(e)))},
    {"vrgatherei16.vv", "v",  {0b001110}, kIndices16, VALUE(Vs2At(e, e.vs1))},
    {"vslideup.v*",     "xu", {0b001110}, kDisjoint,  SlideUp},
    {"vslidedown.v*",   "xu", {0b001111}, kBinary,    SlideDown},
  });
  AddRows(table, Category::kOpm, ForEachElement, {
    {"vslide1up.vx",    "x", {0b001110}, kDisjoint, Slide1Up},
    {"vslide1down.vx",  "x", {0b001111}, kBinary,   Slide1Down},
  });
  AddRows(table, Category::kOpf, ForEachElement, {
    {"vfslide1up.vf",   "f", {0b001110}, kDisjoint, Slide1Up},
    {"vfslide1down.vf", "f", {0b001111}, kBinary,   Slide1Down},
  });
  AddRows(table, Category::kOpm, Compress,       {{"vcompress.vm", "v", {0b010111}, kCompress}});
  AddRows(table, Category::kOpm, MoveFromScalar, {{"vmv.s.x",      "x", {0b010000}, kFromScalar}});
  AddRows(table, Category::kOpf, MoveFromScalar, {{"vfmv.s.f",     "f", {0b010000}, kFromScalar}});
  AddRows(table, Category::kOpm, MoveToX,        {{"vmv.x.s",      "v", {0b010000}, kToX}});
  AddRows(table, Category::kOpf, MoveToF,        {{"vfmv.f.s",     "v", {0b010000}, kToF}});
}
// clang-format on

void AddWholeRegisterMoves(VectorTable& table) {
  for (const unsigned registers : {1, 2, 4, 8}) {
    const Shape whole{.vs1 = kNone,
                      .masking = Masking::kNever,
                      .extent = Extent::kWholeRegisters,
                      .registers = registers};
    const std::string name = fmt::format("vmv{}r.v", registers);
    AddRows(table, Category::kOpi, ForEachElement,
            {{name, "i", {0b100111, registers - 1}, whole, VALUE(e.vs2)}});
  }
}

}  // namespace

void AddPermutationInstructions(VectorTable& table) {
  AddMaskInstructions(table);
  AddMoves(table);
  AddWholeRegisterMoves(table);
}

}  // namespace d1::golden

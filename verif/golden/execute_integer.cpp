// RV64I's computations, jumps and branches, and M, Zba and Zbb.
#include <algorithm>
#include <bit>

#include "verif/golden/bits.h"
#include "verif/golden/execution.h"

namespace d1::golden {
namespace {

using Wide = __int128_t;
using UnsignedWide = __uint128_t;

// The low word of a register, and a word result in a register.
std::uint32_t Low(std::uint64_t value) { return static_cast<std::uint32_t>(value); }
std::uint64_t Word(std::uint64_t value) { return SignExtend(value, 32); }

// Dividing by -1 is negation, which overflows as the manual asks.
std::uint64_t Quotient(std::uint64_t a, std::uint64_t b) {
  if (b == 0) {
    return ~0ULL;
  }
  return Signed(b) == -1 ? -a : Signed(a) / Signed(b);
}

std::uint64_t Remainder(std::uint64_t a, std::uint64_t b) { return a - Quotient(a, b) * b; }
std::uint64_t UnsignedQuotient(std::uint64_t a, std::uint64_t b) { return b == 0 ? ~0ULL : a / b; }
std::uint64_t UnsignedRemainder(std::uint64_t a, std::uint64_t b) { return b == 0 ? a : a % b; }

std::uint64_t OrCombineBytes(std::uint64_t value) {
  std::uint64_t result = 0;
  for (std::uint64_t byte = 0xFF; byte != 0; byte <<= 8) {
    result |= (value & byte) != 0 ? byte : 0;
  }
  return result;
}

// `b` is rs2 or the immediate.
std::uint64_t Compute(Op op, std::uint64_t a, std::uint64_t b, std::uint64_t pc) {
  const int shift = Bits(b, 5, 0);
  const int word_shift = Bits(b, 4, 0);
  // clang-format off
  switch (op) {
    using enum Op;
    case kLui:                return b;
    case kAuipc:              return pc + b;
    case kAdd:  case kAddi:   return a + b;
    case kSub:                return a - b;
    case kSlt:  case kSlti:   return Signed(a) < Signed(b) ? 1 : 0;
    case kSltu: case kSltiu:  return a < b ? 1 : 0;
    case kXor:  case kXori:   return a ^ b;
    case kOr:   case kOri:    return a | b;
    case kAnd:  case kAndi:   return a & b;
    case kSll:  case kSlli:   return a << shift;
    case kSrl:  case kSrli:   return a >> shift;
    case kSra:  case kSrai:   return Signed(a) >> shift;
    case kAddw: case kAddiw:  return Word(a + b);
    case kSubw:               return Word(a - b);
    case kSllw: case kSlliw:  return Word(a << word_shift);
    case kSrlw: case kSrliw:  return Word(Low(a) >> word_shift);
    case kSraw: case kSraiw:  return Signed(Word(a)) >> word_shift;

    case kMul:                return a * b;
    case kMulh:               return Wide{Signed(a)} * Signed(b) >> 64;
    case kMulhsu:             return Wide{Signed(a)} * b >> 64;
    case kMulhu:              return UnsignedWide{a} * b >> 64;
    case kDiv:                return Quotient(a, b);
    case kDivu:               return UnsignedQuotient(a, b);
    case kRem:                return Remainder(a, b);
    case kRemu:               return UnsignedRemainder(a, b);
    case kMulw:               return Word(a * b);
    case kDivw:               return Word(Quotient(Word(a), Word(b)));
    case kDivuw:              return Word(UnsignedQuotient(Low(a), Low(b)));
    case kRemw:               return Word(Remainder(Word(a), Word(b)));
    case kRemuw:              return Word(UnsignedRemainder(Low(a), Low(b)));

    case kAddUw:              return b + Bits(a, 31, 0);
    case kSh1add:             return b + (a << 1);
    case kSh2add:             return b + (a << 2);
    case kSh3add:             return b + (a << 3);
    case kSh1addUw:           return b + (Bits(a, 31, 0) << 1);
    case kSh2addUw:           return b + (Bits(a, 31, 0) << 2);
    case kSh3addUw:           return b + (Bits(a, 31, 0) << 3);
    case kSlliUw:             return Bits(a, 31, 0) << shift;

    case kAndn:               return a & ~b;
    case kOrn:                return a | ~b;
    case kXnor:               return ~(a ^ b);
    case kClz:                return std::countl_zero(a);
    case kCtz:                return std::countr_zero(a);
    case kCpop:               return std::popcount(a);
    case kClzw:               return std::countl_zero(Low(a));
    case kCtzw:               return std::countr_zero(Low(a));
    case kCpopw:              return std::popcount(Low(a));
    case kMin:                return std::min(Signed(a), Signed(b));
    case kMinu:               return std::min(a, b);
    case kMax:                return std::max(Signed(a), Signed(b));
    case kMaxu:               return std::max(a, b);
    case kSextB:              return SignExtend(a, 8);
    case kSextH:              return SignExtend(a, 16);
    case kZextH:              return Bits(a, 15, 0);
    case kRol:                return std::rotl(a, shift);
    case kRor:  case kRori:   return std::rotr(a, shift);
    case kRolw:               return Word(std::rotl(Low(a), word_shift));
    case kRorw: case kRoriw:  return Word(std::rotr(Low(a), word_shift));
    case kOrcB:               return OrCombineBytes(a);
    case kRev8:               return __builtin_bswap64(a);
    default:                  __builtin_trap();
  }
  // clang-format on
}

bool IsTaken(Op op, std::uint64_t a, std::uint64_t b) {
  switch (op) {
    case Op::kBeq:
      return a == b;
    case Op::kBne:
      return a != b;
    case Op::kBlt:
      return Signed(a) < Signed(b);
    case Op::kBge:
      return Signed(a) >= Signed(b);
    case Op::kBltu:
      return a < b;
    case Op::kBgeu:
      return a >= b;
    default:
      return true;
  }
}

}  // namespace

void ExecuteInteger(Execution& x) {
  // No instruction has both rs2 and an immediate, and the one that it lacks is zero.
  x.WriteRd(Compute(x.in.op, x.rs1(), x.rs2() | x.imm(), x.thread.pc));
}

void ExecuteControl(Execution& x) {
  if (!IsTaken(x.in.op, x.rs1(), x.rs2())) {
    return;
  }
  const std::uint64_t target =
      x.in.op == Op::kJalr ? (x.rs1() + x.imm()) & ~1ULL : x.thread.pc + x.imm();
  if (target % 4 != 0) {
    return x.Trap(cause::kMisalignedJump, target);
  }
  x.WriteRd(x.next_pc);
  x.next_pc = target;
}

}  // namespace d1::golden

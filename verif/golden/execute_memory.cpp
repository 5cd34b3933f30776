// Loads, stores and the A extension.
#include <algorithm>

#include "verif/golden/bits.h"
#include "verif/golden/execution.h"

namespace d1::golden {
namespace {

// Every access has the log2 of its size in the low bits of funct3.
unsigned AccessSize(const Execution& x) { return 1U << Bits(x.effects.instruction, 13, 12); }

// Opens the access at rs1 + imm, or traps and returns false.
bool BeginAccess(Execution& x, bool stores, bool may_reach_timer) {
  const std::uint64_t address = x.rs1() + x.imm();
  const unsigned size = AccessSize(x);
  if ((address & (size - 1)) != 0) {
    x.Trap(stores ? cause::kMisalignedStore : cause::kMisalignedLoad, address);
    return false;
  }
  if (!x.state.sram.Contains(address, size) &&
      !(may_reach_timer && x.state.timer.Accepts(address, size))) {
    x.Trap(stores ? cause::kStoreFault : cause::kLoadFault, address);
    return false;
  }
  x.effects.access.address = address;
  x.effects.access.size = size;
  x.thread.counters.Count(stores ? Event::kStore : Event::kLoad);
  return true;
}

// Zero-extended.
std::uint64_t Read(Execution& x) {
  Access& access = x.effects.access;
  access.reads = true;
  const std::uint64_t mask = LowMask(8 * access.size);
  if (access.address >= kSramBase) {
    const auto word = x.state.sram.Load<std::uint64_t>(WordOf(access.address));
    return word >> (8 * (access.address % 8)) & mask;
  }
  if (WordOf(access.address) == kMtimeAddress && x.state.input) {
    return *x.state.input & mask;
  }
  return x.state.timer.Load(access.address, access.size);
}

std::uint64_t ReadSigned(Execution& x) { return SignExtend(Read(x), 8 * x.effects.access.size); }

void Write(Execution& x, std::uint64_t value) {
  Access& access = x.effects.access;
  access.writes = true;
  access.written = value & LowMask(8 * access.size);
  if (access.address >= kSramBase) {
    const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(value);
    x.state.sram.Write(access.address, std::span(bytes).first(access.size));
  } else {
    x.state.timer.Store(access.address, access.size, value);
  }
}

// Words come sign-extended, which keeps their order both as signed and as unsigned numbers.
std::uint64_t Combine(Op op, std::uint64_t old, std::uint64_t operand) {
  // clang-format off
  switch (op) {
    using enum Op;
    case kAmoswapW: case kAmoswapD:  return operand;
    case kAmoaddW:  case kAmoaddD:   return old + operand;
    case kAmoxorW:  case kAmoxorD:   return old ^ operand;
    case kAmoandW:  case kAmoandD:   return old & operand;
    case kAmoorW:   case kAmoorD:    return old | operand;
    case kAmominW:  case kAmominD:   return std::min(Signed(old), Signed(operand));
    case kAmomaxW:  case kAmomaxD:   return std::max(Signed(old), Signed(operand));
    case kAmominuW: case kAmominuD:  return std::min(old, operand);
    case kAmomaxuW: case kAmomaxuD:  return std::max(old, operand);
    default:                         __builtin_trap();
  }
  // clang-format on
}

}  // namespace

void ExecuteLoad(Execution& x) {
  const bool is_float = x.in.rd >= kFirstFloatRegister;
  if (is_float && x.FloatIsOff()) {
    return x.TrapAsIllegal();
  }
  if (!BeginAccess(x, /*stores=*/false, /*may_reach_timer=*/true)) {
    return;
  }
  if (is_float) {
    x.thread.status.fs = Status::kFloatDirty;
  }
  switch (x.in.op) {
    case Op::kLb:
    case Op::kLh:
    case Op::kLw:
      return x.WriteRd(ReadSigned(x));
    case Op::kFlh:
      return x.WriteRd(NanBox(Read(x)));
    default:
      return x.WriteRd(Read(x));
  }
}

void ExecuteStore(Execution& x) {
  if (x.in.rs2 >= kFirstFloatRegister && x.FloatIsOff()) {
    return x.TrapAsIllegal();
  }
  if (BeginAccess(x, /*stores=*/true, /*may_reach_timer=*/true)) {
    Write(x, x.rs2());
  }
}

void ExecuteAtomic(Execution& x) {
  const Op op = x.in.op;
  const bool is_lr = op == Op::kLrW || op == Op::kLrD;
  if (!BeginAccess(x, /*stores=*/!is_lr, /*may_reach_timer=*/false)) {
    return;
  }
  const std::uint64_t address = x.effects.access.address;
  if (is_lr) {
    x.state.sram.Reserve(x.thread.id, address);
    x.WriteRd(ReadSigned(x));
  } else if (op == Op::kScW || op == Op::kScD) {
    const bool reserved = x.state.sram.Redeem(x.thread.id, address);
    if (reserved) {
      Write(x, x.rs2());
    }
    x.WriteRd(reserved ? 0 : 1);
  } else {
    const std::uint64_t old = ReadSigned(x);
    Write(x, Combine(op, old, SignExtend(x.rs2(), 8 * AccessSize(x))));
    x.WriteRd(old);
  }
}

}  // namespace d1::golden

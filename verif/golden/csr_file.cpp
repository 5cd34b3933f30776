#include "verif/golden/csr_file.h"

#include "verif/golden/bits.h"
#include "verif/golden/csr_numbers.h"
#include "verif/golden/effects.h"

namespace d1::golden {
namespace {

using enum csr::Number;
using csr::IsHpm;

constexpr std::uint64_t Extension(char letter) { return 1ULL << (letter - 'A'); }

constexpr std::uint64_t kMisaValue =
    2ULL << 62 | Extension('A') | Extension('F') | Extension('I') | Extension('M') | Extension('X');

bool IsFloatCsr(unsigned number) { return number == kFflags || number == kFrm || number == kFcsr; }

bool IsVectorCsr(unsigned number) {
  return (number >= kVstart && number <= kVxrm) || number == kVcsr ||
         (number >= kVl && number <= kVlenb);
}

// A counter's number, from the number of its CSR or of its event selector.
unsigned CounterOf(unsigned number) { return Bits(number, 4, 0); }

Route DecodeRoute(std::uint64_t value) {
  const Stop node = {static_cast<std::uint8_t>(Bits(value, 4, 0)),
                     static_cast<std::uint8_t>(Bits(value, 9, 5))};
  return {.valid = true,
          .side = SideOf(Bits(value, 18, 16)),
          .destination = Bits(value, 10, 10) != 0 ? kEdgeStop : node};
}

}  // namespace

std::optional<std::uint64_t> ReadCsr(const State& state, const Thread& thread, unsigned number) {
  if ((IsFloatCsr(number) && thread.status.fs == Status::kFloatOff) ||
      (IsVectorCsr(number) && thread.status.vs == Status::kVectorOff)) {
    return std::nullopt;
  }
  if (IsHpm(number, kMhpmcounter3) || IsHpm(number, kHpmcounter3)) {
    return thread.counters.Read(CounterOf(number));
  }
  if (IsHpm(number, kMhpmevent3)) {
    return thread.counters.event(CounterOf(number));
  }
  const Config& config = state.config;
  switch (number) {
    case kFflags:
      return thread.fflags;
    case kFrm:
      return thread.frm;
    case kFcsr:
      return thread.frm << 5 | thread.fflags;
    case kVstart:
      return thread.vector.vstart;
    case kVxsat:
      return thread.vector.vxsat;
    case kVxrm:
      return static_cast<unsigned>(thread.vector.vxrm);
    case kVcsr:
      return static_cast<unsigned>(thread.vector.vxrm) << 1 | (thread.vector.vxsat ? 1 : 0);
    case kVl:
      return thread.vector.vl;
    case kVtype:
      return thread.vector.vtype.bits;
    case kVlenb:
      return config.vlen / 8;
    case kMstatus:
      return thread.status.Read();
    case kMisa:
      return kMisaValue;
    case kMie:
      return thread.mie;
    case kMip:
      return thread.mip;
    case kMtvec:
      return thread.mtvec;
    case kMscratch:
      return thread.mscratch;
    case kMepc:
      return thread.mepc;
    case kMcause:
      return thread.mcause;
    case kMtval:
      return thread.mtval;
    case kMhartid:
      return thread.id;
    case kMcountinhibit:
      return thread.counters.inhibit();
    case kMcycle:
    case kMinstret:
    case kCycle:
    case kInstret:
      return thread.counters.Read(CounterOf(number));
    case kTime:
      return state.timer.mtime();
    case kSrSeed:
      return thread.srseed;
    case kCflags:
      return thread.cflags;
    case kMxFlags:
      return state.mxflags;
    case kEccCount:
      return state.ecccount;
    case kThreads:
      return config.threads;
    case kSramSize:
      return config.sram_bytes;
    case kMxuSize:
      return std::uint64_t{config.mxu_acc_rows} << 32 | config.mxu_cols << 16 | config.mxu_rows;
    case kDmaFault:
      return state.dmafault;
    case kMeshPlace:
      return config.place.height << 24 | config.place.width << 16 | config.place.y << 8 |
             config.place.x;
    case kExtSize:
      return config.place.external_bytes;
    case kMeshRoute:
    case kEccFault:  // The model's bits never flip.
    case kMvendorid:
    case kMarchid:
    case kMimpid:
    case kMconfigptr:
    case kTselect:
    case kTdata1:
    case kTdata2:
    case kTdata3:
      return 0;
    default:
      return std::nullopt;
  }
}

void WriteCsr(State& state, Thread& thread, unsigned number, std::uint64_t value) {
  if (IsFloatCsr(number)) {
    thread.status.fs = Status::kFloatDirty;
  } else if (IsVectorCsr(number)) {
    thread.status.vs = Status::kVectorDirty;
  } else if (IsHpm(number, kMhpmcounter3)) {
    thread.counters.Write(CounterOf(number), value);
  } else if (IsHpm(number, kMhpmevent3)) {
    thread.counters.Select(CounterOf(number), value);
  }
  switch (number) {
    case kFflags:
      thread.fflags = Bits(value, 4, 0);
      break;
    case kFrm:
      thread.frm = Bits(value, 2, 0);
      break;
    case kFcsr:
      thread.frm = Bits(value, 7, 5);
      thread.fflags = Bits(value, 4, 0);
      break;
    case kVstart:
      thread.vector.vstart = value % state.config.vlen;
      break;
    case kVxsat:
      thread.vector.vxsat = Bits(value, 0, 0) != 0;
      break;
    case kVxrm:
      thread.vector.vxrm = static_cast<FixedRounding>(Bits(value, 1, 0));
      break;
    case kVcsr:
      thread.vector.vxrm = static_cast<FixedRounding>(Bits(value, 2, 1));
      thread.vector.vxsat = Bits(value, 0, 0) != 0;
      break;
    case kMstatus:
      thread.status.vs = Bits(value, 10, 9);
      thread.status.mie = Bits(value, 3, 3) != 0;
      thread.status.mpie = Bits(value, 7, 7) != 0;
      thread.status.fs = Bits(value, 14, 13);
      break;
    case kMie:
      thread.mie = value & irq::kAll;
      break;
    case kMtvec:
      thread.mtvec = value & ~2ULL;
      break;
    case kMscratch:
      thread.mscratch = value;
      break;
    case kMepc:
      thread.mepc = value & ~3ULL;
      break;
    case kMcause:
      thread.mcause = value & (cause::kInterrupt | LowMask(5));
      break;
    case kMtval:
      thread.mtval = value;
      break;
    case kMcountinhibit:
      thread.counters.Inhibit(value);
      break;
    case kMcycle:
    case kMinstret:
      thread.counters.Write(CounterOf(number), value);
      break;
    case kSrSeed:
      thread.srseed = Bits(value, 31, 0);
      break;
    case kCflags:
      thread.cflags = Bits(value, 3, 0);
      break;
    case kMxFlags:
      state.mxflags = Bits(value, 3, 0);
      break;
    case kEccCount:
      state.ecccount = Bits(value, 31, 0);
      break;
    case kDmaFault:
      state.dmafault = 0;
      break;
    case kMeshRoute:
      state.last_route = DecodeRoute(value);
      state.routes.Set(state.last_route);
      break;
    default:
      break;
  }
}

bool IsInputCsr(unsigned number) {
  if (IsHpm(number, kMhpmcounter3) || IsHpm(number, kHpmcounter3)) {
    return CounterOf(number) < Counters::kImplemented;
  }
  return number == kMcycle || number == kCycle || number == kTime || number == kEccCount ||
         number == kEccFault;
}

}  // namespace d1::golden

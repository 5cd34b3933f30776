// Arithmetic, memory accesses and control flow that does not trap.
#include "verif/golden/bits.h"
#include "verif/golden/csr_numbers.h"
#include "verif/golden/encoding.h"
#include "verif/tests/isa/generator/layout.h"
#include "verif/tests/isa/generator/thread_writer.h"

namespace d1::test {
namespace {

namespace csr = golden::csr;
using enum golden::Op;

unsigned SizeOf(Op op) { return 1U << golden::Bits(golden::EncodingOf(op).match, 13, 12); }

bool QemuLacks(Op op) {
  return op == kFlh || op == kFsh || op == kFmvXH || op == kFmvHX || op == kFcvtBf16S ||
         op == kFcvtSBf16 || (op >= kCvtNarrow && op <= kCvtWiden);
}

}  // namespace

void ThreadWriter::Integer() {
  golden::Instruction in = WithRandomOperands(dice_.Among(kLui, kRev8));
  if (options_.portable && in.op == kCtzw) {  // QEMU 7.2 counts on into the high word.
    code_.R(kAddUw, handler_a_, in.rs1);
    in.rs1 = handler_a_;
  }
  EmitAndFold(in);
}

void ThreadWriter::Divide() {
  const Op op = dice_.OneIn(2) ? dice_.Among(kDiv, kRemu) : dice_.Among(kDivw, kRemuw);
  golden::Instruction in = WithRandomOperands(op);
  if (dice_.OneIn(4)) {
    in.rs1 = Holding(dice_.Pick({1ULL << 63, ~0ULL << 31, 1ULL << 31}));
    in.rs2 = Holding(dice_.Pick({0ULL, ~0ULL, 0xFFFF'FFFFULL, 1ULL << 32}), in.rs1);
  }
  EmitAndFold(in);
}

// Results of random operations soon decay to zeros and NaNs.
void ThreadWriter::Constant() {
  if (dice_.OneIn(2)) {
    code_.I(kLd, Temporary(), data_, layout::kIntegers + 8 * dice_.Below(128));
  } else {
    code_.I(kFlw, FloatRegister(), data_, layout::kFloats + 4 * dice_.Below(224));
  }
}

void ThreadWriter::Float() {
  const Op op = dice_.Among(kFmaddS, dice_.OneIn(4) ? kFsqrtS : kCvtWiden);
  if (options_.portable && QemuLacks(op)) {
    return Float();
  }
  const golden::Instruction in = WithRandomOperands(op);
  for (const Reg source : {in.rs1, in.rs2}) {
    if (source >= golden::kFirstFloatRegister && dice_.OneIn(4)) {
      const Op load = op == kFcvtSBf16 ? kFlh : kFlw;
      code_.I(load, source, data_, layout::kFloats + 4 * dice_.Below(224) + (load == kFlh ? 2 : 0));
    }
  }
  EmitAndFold(in);
  if (options_.portable) {
    EmitAndFold({.op = kCsrrwi, .rd = handler_a_, .imm = csr::kFflags});
  }
}

// Reads flags and changes the rounding mode while operations are in flight.
void ThreadWriter::FloatFlags() {
  Float();
  const csr::Number flags = dice_.OneIn(2) || options_.portable ? csr::kFcsr : csr::kCflags;
  if (dice_.OneIn(2)) {
    EmitAndFold({.op = kCsrrci, .rd = Destination(), .rs1 = 31, .imm = flags});
  } else {
    if (dice_.OneIn(8)) {  // A reserved mode makes dynamic rounding illegal.
      code_.I(kCsrrwi, kZero, dice_.Between(5, 7), csr::kFrm);
      Float();
    }
    code_.I(kCsrrwi, Destination(), dice_.Below(5), csr::kFrm);
  }
  Float();
}

Op ThreadWriter::MemoryOp() {
  const Op op = dice_.Among(kLb, kFsw);
  return options_.portable && QemuLacks(op) ? MemoryOp() : op;
}

// Most accesses go to a few words, so that loads meet the narrow stores just ahead of them.
void ThreadWriter::LoadOrStore() {
  golden::Instruction in = WithRandomOperands(MemoryOp());
  const unsigned size = SizeOf(in.op);
  const int aligned = -static_cast<int>(size);
  if (dice_.OneIn(8)) {
    in.imm = golden::SignExtend(in.imm, 11);
    in.rs1 = Temporary();
    code_.I(kAndi, in.rs1, Source(), (layout::kScratchBytes - 1) & aligned);
    code_.R(kAdd, in.rs1, in.rs1, data_);
    code_.I(kAddi, in.rs1, in.rs1, layout::kScratch - in.imm);
  } else if (dice_.OneIn(8)) {
    in.imm = 0;
    in.rs1 = AtomicAddress(size);
  } else {
    in.imm =
        layout::kScratch + (dice_.Below(dice_.OneIn(4) ? layout::kScratchBytes : 16) & aligned);
    in.rs1 = data_;
  }
  EmitAndFold(in);
}

// A word that all threads fight over, or one of this thread's busiest.
Reg ThreadWriter::AtomicAddress(unsigned size) {
  const std::uint64_t offset = dice_.Below(layout::kSharedBytes / size) * size;
  if (!options_.portable && !dice_.OneIn(3)) {
    return Holding(layout::kSharedWords + offset);
  }
  const Reg address = Temporary();
  code_.I(kAddi, address, data_, layout::kScratch + offset);
  return address;
}

void ThreadWriter::Atomic() {
  golden::Instruction in =
      WithRandomOperands(dice_.Among(options_.portable ? kAmoswapW : kLrW, kAmomaxuD));
  in.rs1 = AtomicAddress(SizeOf(in.op));
  EmitAndFold(in);
}

void ThreadWriter::ReservedPair() {
  const bool wide = dice_.OneIn(2);
  golden::Instruction lr = WithRandomOperands(wide ? kLrD : kLrW);
  golden::Instruction sc = WithRandomOperands(wide ? kScD : kScW);
  lr.rs1 = sc.rs1 = AtomicAddress(SizeOf(lr.op));
  lr.rd = Temporary(lr.rs1);
  EmitAndFold(lr);
  if (!options_.portable && dice_.OneIn(4)) {
    code_.S(kSb, Source(), lr.rs1, dice_.Below(12));  // In the reserved word, or next to it.
  } else if (!options_.portable && dice_.OneIn(4)) {
    code_.I(kXori, sc.rs1, sc.rs1, wide ? 8 : 4);
  } else if (!options_.portable && dice_.OneIn(8)) {
    code_.R(kEcall);
  }
  if (dice_.OneIn(4)) {  // Then the second must fail.
    EmitAndFold({.op = sc.op, .rd = lr.rd, .rs1 = sc.rs1, .rs2 = Source()});
  }
  EmitAndFold(sc);
}

void ThreadWriter::ForwardBranch() {
  const Label skip = code_.NewLabel();
  const Op op = dice_.Among(kBeq, kBgeu);
  const Reg first = Source();
  code_.Branch(op, first, Source(), skip);
  if (!dice_.OneIn(8)) {
    Snippets(3);
  }
  code_.Bind(skip);
}

void ThreadWriter::InnerLoop() {
  code_.LoadImmediate(inner_count_, dice_.Between(1, 9));
  const Label loop = code_.Here();
  Snippets(4);
  code_.I(kAddi, inner_count_, inner_count_, -1);
  code_.Branch(kBlt, kZero, inner_count_, loop);
}

// A chain of calls, at times deeper than a return stack, of which some return to the wrong place.
void ThreadWriter::Call() {
  const Label done = code_.NewLabel();
  const unsigned calls = dice_.OneIn(6) ? 12 : dice_.Between(1, 2);
  for (unsigned call = 0; call <= calls; ++call) {
    const int link = layout::kLinks + 8 * call;
    const Label callee = code_.NewLabel();
    code_.S(kSd, kRa, data_, link);
    if (call == calls) {
      Snippets(4);
    } else if (dice_.OneIn(3)) {
      const Reg target = dice_.OneIn(4) ? kRa : Temporary();
      code_.LoadAddress(target, callee);
      code_.I(kJalr, kRa, target, dice_.Below(2));
    } else {
      code_.Jump(callee, kRa);
    }
    Integer();
    if (call == 0) {
      code_.Jump(done);
    } else {
      code_.I(kLd, kRa, data_, link);
      const int past_next_instruction = 4;
      code_.I(kJalr, kZero, kRa, dice_.OneIn(8) ? past_next_instruction : 0);
    }
    code_.Bind(callee);
  }
  code_.Bind(done);
}

void ThreadWriter::ComputedJump() {
  const Label table = code_.NewLabel();
  const Reg index = Temporary();
  const Reg target = Temporary(index);
  code_.I(kAndi, index, Source(), 3);
  code_.LoadAddress(target, table);
  code_.R(kSh2add, target, index, target);
  EmitAndFold({.op = kJalr, .rd = Destination(), .rs1 = target});
  code_.Bind(table);
  for (unsigned entry = 0; entry < 3; ++entry) {
    Integer();
  }
}

}  // namespace d1::test

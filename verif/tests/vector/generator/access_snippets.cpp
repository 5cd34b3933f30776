// Vector loads and stores: their addresses, their order with other accesses, and their faults.
#include <algorithm>
#include <bit>

#include "verif/golden/csr_numbers.h"
#include "verif/golden/timer.h"
#include "verif/tests/isa/generator/layout.h"
#include "verif/tests/vector/generator/vector_writer.h"

namespace d1::test {
namespace {

namespace csr = golden::csr;
using enum golden::Op;
using golden::Extent;
using golden::kSramBase;
using golden::Operand;
using golden::VectorAccess;

constexpr std::uint32_t kBaseField = 0x1F << 15;

}  // namespace

// Sets vtype, vl and the operands, shortening vl if the window is small. Returns the base address.
std::uint64_t VectorWriter::PrepareAccess(Operation& op, const Window& window) {
  const golden::Shape& shape = op.instruction->shape;
  const unsigned size = op.vd.eew / 8;
  const unsigned segment = size * op.instruction->fields;
  const bool skews_base = window.misaligned && (shape.vs2 == Operand::kNone || dice_.OneIn(3));
  const unsigned unit = window.misaligned && !skews_base ? 1 : size;
  std::int64_t stride = segment;
  std::uint64_t below = 0;  // How far the lowest address is above the base.
  unsigned span = 0;

  if (op.vs2.count != 0) {
    const unsigned range = std::min(std::bit_floor(window.bytes / 2), 16U << dice_.Below(8));
    below = dice_.OneIn(4) ? 1ULL << (op.vs2.eew - 1) : 0;  // Indices are unsigned.
    span = range + segment;
    if (op.vl != 0) {
      Restrict(op.vs2, (range - 1) & -unit & (below - 1), below);
    }
  } else if (shape.extent == Extent::kWholeRegisters) {
    span = op.vd.count * vector_options_.vlen / 8;
  } else {
    op.vl = std::min(op.vl, window.bytes / segment);
    const unsigned steps = std::max(op.vl, 1U) - 1;
    if (shape.vs2 == Operand::kX) {
      const unsigned widest = (window.bytes - segment) / std::max(steps, 1U) / unit;
      stride = unit * std::min<std::uint64_t>(
                          widest, dice_.Pick<std::uint64_t>(
                                      {dice_.Below(4), segment / unit, dice_.Below(widest + 1)}));
    }
    span = steps * stride + segment;
    if (shape.vs2 == Operand::kX && dice_.OneIn(3)) {
      below = -(steps * stride);
      stride = -stride;
    }
  }

  const unsigned alignment = dice_.OneIn(3) ? 64 : size;
  const unsigned offset = dice_.Below((window.bytes - span) / alignment + 1) * alignment;
  const std::uint64_t base = window.address + offset - below + (skews_base ? size / 2 : 0);
  SetType(op.vtype, op.vl);
  const Reg base_register = Pointer(base);
  op.bits |= base_register << 15;
  if (shape.vs2 == Operand::kX && (stride != 0 || dice_.OneIn(2))) {
    op.bits |= Holding(stride, base_register) << 20;
  }
  return base;
}

void VectorWriter::Access(Operation op, const Window& window) {
  PrepareAccess(op, window);
  code_.Word(op.bits);
  if (op.access == VectorAccess::kStore) {
    FoldBytes(window.address, window.bytes);
  } else {
    FoldResults(op);
  }
}

// One that fits `most_bytes`. Half are plain unit-stride ones, which are few in the menu.
VectorWriter::Operation VectorWriter::AnyAccess(unsigned most_bytes) {
  const bool plain = dice_.OneIn(2);
  while (true) {
    VectorCase chosen = AnyCase();
    const golden::VectorInstruction& in = *chosen.instruction;
    if (in.access == VectorAccess::kNone ||
        in.shape.registers * vector_options_.vlen / 8 > most_bytes ||
        (plain && (in.fields > 1 || in.shape.vs2 != Operand::kNone))) {
      continue;
    }
    chosen.length = dice_.Pick({chosen.length, Length::kPartial, Length::kFull});
    Operation op = ChooseOperands(chosen);
    op.vl = plain ? op.vl : std::min(op.vl, 24U);
    return op;
  }
}

void VectorWriter::ScalarAccess(const Window& window) {
  const Reg address = Pointer((window.address + 7) / 8 * 8 + 8 * dice_.Below(window.bytes / 8 - 1));
  switch (dice_.Below(options_.portable ? 6 : 7)) {
    case 0:
    case 1:
      return EmitAndFold({.op = dice_.Among(kLb, kLwu), .rd = Destination(), .rs1 = address});
    case 2:
    case 3:
      return code_.S(dice_.Among(kSb, kSd), Source(), address, 0);
    case 4:
      return EmitAndFold({dice_.Among(kAmoswapW, kAmomaxuD), Destination(), address, Source()});
    case 5:
      return code_.R(kFence);
    default:  // A vector store ends the reservation only if it writes that word.
      code_.I(kAddi, kRa, address, 0);
      code_.R(kLrD, Destination(), kRa);
      Access(AnyAccess(window.bytes), window);
      code_.R(kScD, Destination(), kRa, Source());
  }
}

// Scalar and vector accesses to the same few lines, while the vector ones may be held up.
void VectorWriter::MemoryOrder() {
  const Window window{area_ + 4 * dice_.Below(256), 64U << dice_.Below(3)};
  for (unsigned count = dice_.Between(2, 4); count > 0; --count) {
    if (dice_.OneIn(2)) {
      SlowOperation();
    }
    Access(AnyAccess(window.bytes), window);
    for (unsigned scalars = dice_.Below(4); scalars > 0; --scalars) {
      ScalarAccess(window);
    }
  }
}

// The words that all threads fight over.
void VectorWriter::SharedWords() {
  const Window window{layout::kSharedWords, 64};
  for (unsigned count = 0; count < 3; ++count) {
    Access(AnyAccess(window.bytes), window);
    Atomic();
  }
}

// An access that is misaligned or leaves SRAM, and then goes on from vstart at a good address. The
// trap handler only skips it.
void VectorWriter::Faults() {
  const unsigned bytes = 64 << dice_.Below(4);
  Operation op = AnyAccess(bytes);
  if (dice_.OneIn(4)) {
    op = ChooseOperands(AnyCase("ff.v"));
  }
  const unsigned inside = 4 * dice_.Below(bytes / 4);
  const std::uint64_t end = kSramBase + options_.sram_bytes;
  const std::uint64_t start = op.access == VectorAccess::kLoad ? kSramBase : end;
  const std::uint64_t alias = area_ ^ std::uint64_t{1} << dice_.Between(24, 63);
  const Window window = dice_.Pick<Window>({{end - inside, bytes},
                                            {end - inside, bytes},
                                            {end - inside, bytes},
                                            {start - inside, bytes},
                                            {dice_.Pick({alias, golden::kMtimeAddress}), bytes},
                                            {area_, bytes, /*misaligned=*/true},
                                            {area_, bytes, /*misaligned=*/true}});
  RefillSources(op);
  const std::uint64_t base = PrepareAccess(op, window);
  code_.Word(op.bits);
  code_.I(kCsrrs, kRa, kZero, dice_.Pick({csr::kVstart, csr::kVl}));
  if (!dice_.OneIn(4)) {
    code_.LoadImmediate(kRa, (base - window.address + area_ + 4) & -std::uint64_t{op.vd.eew / 8U});
    code_.Word((op.bits & ~kBaseField) | kRa << 15);
  }
  if (op.instruction->fault_only_first) {  // The next instruction takes the vl that was left.
    Vector("vid.v", HotRegister() / 8 * 8, 0, 0);
  }
}

void VectorWriter::Resumption() {
  Operation op = AnyAccess(kAreaBytes);
  PrepareAccess(op, {area_, kAreaBytes});
  code_.LoadImmediate(kRa, dice_.OneIn(4) ? dice_.Integer() : dice_.Below(op.vl + 2));
  code_.I(kCsrrw, kZero, kRa, csr::kVstart);
  code_.Word(op.bits);
}

// A product must see the vector stores before it, and must not be seen by the loads before it.
void VectorWriter::ProductOfVectorData() {
  golden::MatrixRegisters registers;
  const std::uint64_t mode = ChooseProduct(registers, 0, 1);
  const auto access = [&](std::string_view name, std::uint64_t address) {
    SetType(TypeOf(8, 2), 64);
    Vector(name, hot_bank_, 0, Pointer(address));
  };
  SlowOperation();
  access(dice_.Pick({"vse8.v", "vle8.v"}), registers.c_address);
  access("vse8.v", dice_.Pick({registers.a_address, registers.b_address}));
  QueueProduct(registers, mode);
  RunSome("", 16);
  Apply(kSemWait, layout::MatrixSemaphore(thread_), 1);
  access("vle8.v", registers.c_address);
}

}  // namespace d1::test

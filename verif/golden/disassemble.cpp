#include "verif/golden/disassemble.h"

#include <fmt/core.h>

#include <array>

#include "verif/golden/bits.h"
#include "verif/golden/csr_numbers.h"
#include "verif/golden/effects.h"
#include "verif/golden/encoding.h"
#include "verif/golden/vector/instruction.h"

namespace d1::golden {
namespace {

template <std::size_t kSize>
using Names = std::array<const char*, kSize>;

constexpr Names<kRegisters> kRegisterNames = {
    "zero", "ra",  "sp",  "gp",  "tp",  "t0",  "t1",   "t2",   "s0",  "s1",  "a0",   "a1",  "a2",
    "a3",   "a4",  "a5",  "a6",  "a7",  "s2",  "s3",   "s4",   "s5",  "s6",  "s7",   "s8",  "s9",
    "s10",  "s11", "t3",  "t4",  "t5",  "t6",  "ft0",  "ft1",  "ft2", "ft3", "ft4",  "ft5", "ft6",
    "ft7",  "fs0", "fs1", "fa0", "fa1", "fa2", "fa3",  "fa4",  "fa5", "fa6", "fa7",  "fs2", "fs3",
    "fs4",  "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11"};
constexpr Names<5> kRoundingNames = {"rne", "rtz", "rdn", "rup", "rmm"};
constexpr Names<4> kOrderingSuffixes = {"", ".rl", ".aq", ".aqrl"};
constexpr Names<5> kFormatNames = {"bf16", "cf8_143", "cf8_152", "shp", "uhp"};

// Empty for an operand that assembly leaves out.
std::string OperandText(Field field, const Instruction& in, std::uint64_t pc) {
  switch (field) {
    using enum Field;
    case kXd:
    case kFd:
      return kRegisterNames[in.rd];
    case kXs1:
    case kFs1:
      return kRegisterNames[in.rs1];
    case kXs2:
    case kFs2:
      return kRegisterNames[in.rs2];
    case kFs3:
      return kRegisterNames[in.rs3];
    case kBase:
      return fmt::format("({})", kRegisterNames[in.rs1]);
    case kSignedImmediate:
    case kStoreOffset:
    case kShift5:
    case kShift6:
      return std::to_string(in.imm);
    case kUpperImmediate:
      return fmt::format("{:#x}", Bits(in.imm, 31, 12));
    case kBranchOffset:
    case kJumpOffset:
      return fmt::format("{:#x}", pc + in.imm);
    case kRounding:
      return in.mode == kDynamicRounding ? "" : kRoundingNames[in.mode];
    case kCsrNumber:
      return CsrName(in.imm);
    case kCsrValue:
      return std::to_string(in.rs1);
    case kFormat:
      return kFormatNames[in.imm];
    case kOrdering:
    case kIgnored:
    case kNone:
      break;
  }
  return "";
}

}  // namespace

std::string Disassemble(std::uint32_t bits, std::uint64_t pc) {
  const Instruction instruction = Decode(bits);
  if (instruction.op == Op::kIllegal) {
    const VectorInstruction* vector = DecodeVector(bits);
    return vector != nullptr ? DisassembleVector(*vector, bits)
                             : fmt::format(".word {:#010x}", bits);
  }
  const Encoding& encoding = EncodingOf(instruction.op);
  std::string text(encoding.name);
  if (encoding.group == Group::kAtomic) {
    text += kOrderingSuffixes[instruction.mode];
  }
  const char* separator = " ";
  for (const Field field : encoding.form) {
    const std::string operand = OperandText(field, instruction, pc);
    if (!operand.empty()) {
      const bool follows_offset = field == Field::kBase && encoding.group != Group::kAtomic;
      text += follows_offset ? operand : separator + operand;
      separator = ", ";
    }
  }
  return text;
}

std::string_view RegisterName(unsigned number) { return kRegisterNames.at(number); }

std::string_view FormatName(unsigned format) { return kFormatNames.at(format); }

std::string CsrName(unsigned number) {
  for (const csr::Name& entry : csr::kNames) {
    if (number >= entry.number && number < entry.number + entry.count) {
      return entry.count == 1 ? entry.name : fmt::format("{}{}", entry.name, number % 32);
    }
  }
  return fmt::format("{:#x}", number);
}

std::string_view CauseName(std::uint64_t mcause) {
  switch (mcause) {
    case cause::kMisalignedJump:
      return "misaligned jump";
    case cause::kFetchFault:
      return "fetch outside SRAM";
    case cause::kIllegalInstruction:
      return "illegal instruction";
    case cause::kBreakpoint:
      return "breakpoint";
    case cause::kMisalignedLoad:
      return "misaligned load";
    case cause::kLoadFault:
      return "load access fault";
    case cause::kMisalignedStore:
      return "misaligned store";
    case cause::kStoreFault:
      return "store access fault";
    case cause::kEnvironmentCall:
      return "environment call";
    case cause::kMatrixRefused:
      return "matrix command refused";
    case cause::kDmaRefused:
      return "DMA command refused";
    case cause::kSoftwareInterrupt:
      return "software interrupt";
    case cause::kTimerInterrupt:
      return "timer interrupt";
    case cause::kMemoryErrorInterrupt:
      return "memory error interrupt";
    case cause::kDmaFaultInterrupt:
      return "DMA fault interrupt";
    default:
      return "unknown cause";
  }
}

}  // namespace d1::golden

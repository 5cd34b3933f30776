// The scalar instructions: their names, and their operands apart from the bits that hold them.
#pragma once

#include <cstdint>

namespace d1::golden {

// clang-format off
enum class Op : std::uint8_t {
  // RV64I
  kLui, kAuipc, kAddi, kSlti, kSltiu, kXori, kOri, kAndi, kSlli, kSrli, kSrai, kAddiw, kSlliw,
  kSrliw, kSraiw, kAdd, kSub, kSll, kSlt, kSltu, kXor, kSrl, kSra, kOr, kAnd, kAddw, kSubw, kSllw,
  kSrlw, kSraw,
  // M
  kMul, kMulh, kMulhsu, kMulhu, kDiv, kDivu, kRem, kRemu, kMulw, kDivw, kDivuw, kRemw, kRemuw,
  // Zba
  kAddUw, kSh1add, kSh2add, kSh3add, kSh1addUw, kSh2addUw, kSh3addUw, kSlliUw,
  // Zbb
  kAndn, kOrn, kXnor, kClz, kCtz, kCpop, kClzw, kCtzw, kCpopw, kMin, kMinu, kMax, kMaxu, kSextB,
  kSextH, kZextH, kRol, kRor, kRori, kRolw, kRorw, kRoriw, kOrcB, kRev8,
  // Jumps and branches
  kJal, kJalr, kBeq, kBne, kBlt, kBge, kBltu, kBgeu,
  // Loads
  kLb, kLh, kLw, kLd, kLbu, kLhu, kLwu, kFlh, kFlw,
  // Stores
  kSb, kSh, kSw, kSd, kFsh, kFsw,
  // A
  kLrW, kLrD, kScW, kScD, kAmoswapW, kAmoswapD, kAmoaddW, kAmoaddD, kAmoxorW, kAmoxorD, kAmoandW,
  kAmoandD, kAmoorW, kAmoorD, kAmominW, kAmominD, kAmomaxW, kAmomaxD, kAmominuW, kAmominuD,
  kAmomaxuW, kAmomaxuD,
  // F and Zfbfmin
  kFmaddS, kFmsubS, kFnmsubS, kFnmaddS, kFaddS, kFsubS, kFmulS, kFdivS, kFsqrtS, kFsgnjS, kFsgnjnS,
  kFsgnjxS, kFminS, kFmaxS, kFeqS, kFltS, kFleS, kFclassS, kFcvtWS, kFcvtWuS, kFcvtLS, kFcvtLuS,
  kFcvtSW, kFcvtSWu, kFcvtSL, kFcvtSLu, kFcvtBf16S, kFcvtSBf16, kFmvXW, kFmvXH, kFmvWX, kFmvHX,
  // Custom conversions
  kCvtNarrow, kCvtNarrowSr, kCvtWiden,
  // Zicsr
  kCsrrw, kCsrrs, kCsrrc, kCsrrwi, kCsrrsi, kCsrrci,
  // Fences and machine mode
  kFence, kFenceI, kEcall, kEbreak, kMret, kWfi,
  // Threads, semaphores, matrix commands and DMA
  kThreadStart, kThreadStop, kSemPost, kSemWait, kSemRead, kSemReach, kMxA, kMxB, kMxC, kMxBias,
  kMxShape, kMxRandom, kMxMul, kDmaAddr, kDmaShape, kDmaExtra, kDmaCopy, kDmaList,
  // Any other encoding
  kIllegal,
};
// clang-format on

inline constexpr unsigned kOpCount = static_cast<unsigned>(Op::kIllegal);

// Instructions that execute alike.
enum class Group : std::uint8_t {
  kInteger,
  kControl,
  kLoad,
  kStore,
  kAtomic,
  kFloat,
  kCsr,
  kSystem,
  kCustom,
  kIllegal,
};

// Register numbers 0-31 are x registers, and 32-63 f registers.
inline constexpr std::uint8_t kFirstFloatRegister = 32;
inline constexpr unsigned kRegisters = 64;

inline constexpr std::uint8_t kDynamicRounding = 7;

// An operand that the instruction lacks is 0.
struct Instruction {
  Op op = Op::kIllegal;
  std::uint8_t rd = 0;
  std::uint8_t rs1 = 0;  // For csrrwi, csrrsi and csrrci, the immediate.
  std::uint8_t rs2 = 0;
  std::uint8_t rs3 = 0;
  std::uint8_t mode = 0;  // The rounding mode, or an atomic's aq and rl.
  std::int32_t imm = 0;   // Or the CSR's number, or a custom conversion's format.
  bool operator==(const Instruction&) const = default;
};

Instruction Decode(std::uint32_t bits);

// Cuts each operand to the width of its field. The op must not be kIllegal.
std::uint32_t Encode(const Instruction& instruction);

}  // namespace d1::golden

#include "verif/golden/encoding.h"

#include <algorithm>

namespace d1::golden {
namespace {

enum Opcode : std::uint8_t {
  kLoad = 0x03,
  kLoadFp = 0x07,
  kCustom0 = 0x0B,
  kMiscMem = 0x0F,
  kOpImm = 0x13,
  kAuipc = 0x17,
  kOpImm32 = 0x1B,
  kStore = 0x23,
  kStoreFp = 0x27,
  kAmo = 0x2F,
  kOp = 0x33,
  kLui = 0x37,
  kOp32 = 0x3B,
  kMadd = 0x43,
  kMsub = 0x47,
  kNmsub = 0x4B,
  kNmadd = 0x4F,
  kOpFp = 0x53,
  kBranch = 0x63,
  kJalr = 0x67,
  kJal = 0x6F,
  kSystem = 0x73,
};

constexpr std::uint32_t Match(Opcode opcode, unsigned funct3 = 0, unsigned funct7 = 0,
                              unsigned rs2 = 0) {
  return opcode | funct3 << 12 | rs2 << 20 | funct7 << 25;
}

namespace form {
using enum Field;
constexpr Form kBare = {};
constexpr Form kUpper = {kXd, kUpperImmediate};
constexpr Form kImmediate = {kXd, kXs1, kSignedImmediate};
constexpr Form kShift = {kXd, kXs1, kShift6};
constexpr Form kShiftWord = {kXd, kXs1, kShift5};
constexpr Form kUnary = {kXd, kXs1};
constexpr Form kBinary = {kXd, kXs1, kXs2};
constexpr Form kJump = {kXd, kJumpOffset};
constexpr Form kBranch = {kXs1, kXs2, kBranchOffset};
constexpr Form kLoad = {kXd, kSignedImmediate, kBase};
constexpr Form kStore = {kXs2, kStoreOffset, kBase};
constexpr Form kFloatLoad = {kFd, kSignedImmediate, kBase};
constexpr Form kFloatStore = {kFs2, kStoreOffset, kBase};
constexpr Form kReserve = {kOrdering, kXd, kBase};
constexpr Form kAtomic = {kOrdering, kXd, kXs2, kBase};
constexpr Form kFused = {kFd, kFs1, kFs2, kFs3, kRounding};
constexpr Form kRoundedBinary = {kFd, kFs1, kFs2, kRounding};
constexpr Form kRoundedUnary = {kFd, kFs1, kRounding};
constexpr Form kFloatBinary = {kFd, kFs1, kFs2};
constexpr Form kCompare = {kXd, kFs1, kFs2};
constexpr Form kRoundToInt = {kXd, kFs1, kRounding};
constexpr Form kRoundFromInt = {kFd, kXs1, kRounding};
constexpr Form kFromFloat = {kXd, kFs1};
constexpr Form kToFloat = {kFd, kXs1};
constexpr Form kNarrow = {kXd, kFs1, kXs2, kFormat};
constexpr Form kWiden = {kFd, kXs1, kXs2, kFormat};
constexpr Form kCsr = {kXd, kCsrNumber, kXs1};
constexpr Form kCsrImmediate = {kXd, kCsrNumber, kCsrValue};
constexpr Form kFence = {kIgnored};
constexpr Form kOneSource = {kXs1};
constexpr Form kTwoSources = {kXs1, kXs2};
}  // namespace form

constexpr std::array<Encoding, kOpCount> kEncodings = {{
    // RV64I
    {Op::kLui, "lui", Group::kInteger, form::kUpper, Match(kLui)},
    {Op::kAuipc, "auipc", Group::kInteger, form::kUpper, Match(kAuipc)},
    {Op::kAddi, "addi", Group::kInteger, form::kImmediate, Match(kOpImm, 0)},
    {Op::kSlti, "slti", Group::kInteger, form::kImmediate, Match(kOpImm, 2)},
    {Op::kSltiu, "sltiu", Group::kInteger, form::kImmediate, Match(kOpImm, 3)},
    {Op::kXori, "xori", Group::kInteger, form::kImmediate, Match(kOpImm, 4)},
    {Op::kOri, "ori", Group::kInteger, form::kImmediate, Match(kOpImm, 6)},
    {Op::kAndi, "andi", Group::kInteger, form::kImmediate, Match(kOpImm, 7)},
    {Op::kSlli, "slli", Group::kInteger, form::kShift, Match(kOpImm, 1)},
    {Op::kSrli, "srli", Group::kInteger, form::kShift, Match(kOpImm, 5)},
    {Op::kSrai, "srai", Group::kInteger, form::kShift, Match(kOpImm, 5, 0x20)},
    {Op::kAddiw, "addiw", Group::kInteger, form::kImmediate, Match(kOpImm32, 0)},
    {Op::kSlliw, "slliw", Group::kInteger, form::kShiftWord, Match(kOpImm32, 1)},
    {Op::kSrliw, "srliw", Group::kInteger, form::kShiftWord, Match(kOpImm32, 5)},
    {Op::kSraiw, "sraiw", Group::kInteger, form::kShiftWord, Match(kOpImm32, 5, 0x20)},
    {Op::kAdd, "add", Group::kInteger, form::kBinary, Match(kOp, 0)},
    {Op::kSub, "sub", Group::kInteger, form::kBinary, Match(kOp, 0, 0x20)},
    {Op::kSll, "sll", Group::kInteger, form::kBinary, Match(kOp, 1)},
    {Op::kSlt, "slt", Group::kInteger, form::kBinary, Match(kOp, 2)},
    {Op::kSltu, "sltu", Group::kInteger, form::kBinary, Match(kOp, 3)},
    {Op::kXor, "xor", Group::kInteger, form::kBinary, Match(kOp, 4)},
    {Op::kSrl, "srl", Group::kInteger, form::kBinary, Match(kOp, 5)},
    {Op::kSra, "sra", Group::kInteger, form::kBinary, Match(kOp, 5, 0x20)},
    {Op::kOr, "or", Group::kInteger, form::kBinary, Match(kOp, 6)},
    {Op::kAnd, "and", Group::kInteger, form::kBinary, Match(kOp, 7)},
    {Op::kAddw, "addw", Group::kInteger, form::kBinary, Match(kOp32, 0)},
    {Op::kSubw, "subw", Group::kInteger, form::kBinary, Match(kOp32, 0, 0x20)},
    {Op::kSllw, "sllw", Group::kInteger, form::kBinary, Match(kOp32, 1)},
    {Op::kSrlw, "srlw", Group::kInteger, form::kBinary, Match(kOp32, 5)},
    {Op::kSraw, "sraw", Group::kInteger, form::kBinary, Match(kOp32, 5, 0x20)},
    // M
    {Op::kMul, "mul", Group::kInteger, form::kBinary, Match(kOp, 0, 1)},
    {Op::kMulh, "mulh", Group::kInteger, form::kBinary, Match(kOp, 1, 1)},
    {Op::kMulhsu, "mulhsu", Group::kInteger, form::kBinary, Match(kOp, 2, 1)},
    {Op::kMulhu, "mulhu", Group::kInteger, form::kBinary, Match(kOp, 3, 1)},
    {Op::kDiv, "div", Group::kInteger, form::kBinary, Match(kOp, 4, 1)},
    {Op::kDivu, "divu", Group::kInteger, form::kBinary, Match(kOp, 5, 1)},
    {Op::kRem, "rem", Group::kInteger, form::kBinary, Match(kOp, 6, 1)},
    {Op::kRemu, "remu", Group::kInteger, form::kBinary, Match(kOp, 7, 1)},
    {Op::kMulw, "mulw", Group::kInteger, form::kBinary, Match(kOp32, 0, 1)},
    {Op::kDivw, "divw", Group::kInteger, form::kBinary, Match(kOp32, 4, 1)},
    {Op::kDivuw, "divuw", Group::kInteger, form::kBinary, Match(kOp32, 5, 1)},
    {Op::kRemw, "remw", Group::kInteger, form::kBinary, Match(kOp32, 6, 1)},
    {Op::kRemuw, "remuw", Group::kInteger, form::kBinary, Match(kOp32, 7, 1)},
    // Zba
    {Op::kAddUw, "add.uw", Group::kInteger, form::kBinary, Match(kOp32, 0, 0x04)},
    {Op::kSh1add, "sh1add", Group::kInteger, form::kBinary, Match(kOp, 2, 0x10)},
    {Op::kSh2add, "sh2add", Group::kInteger, form::kBinary, Match(kOp, 4, 0x10)},
    {Op::kSh3add, "sh3add", Group::kInteger, form::kBinary, Match(kOp, 6, 0x10)},
    {Op::kSh1addUw, "sh1add.uw", Group::kInteger, form::kBinary, Match(kOp32, 2, 0x10)},
    {Op::kSh2addUw, "sh2add.uw", Group::kInteger, form::kBinary, Match(kOp32, 4, 0x10)},
    {Op::kSh3addUw, "sh3add.uw", Group::kInteger, form::kBinary, Match(kOp32, 6, 0x10)},
    {Op::kSlliUw, "slli.uw", Group::kInteger, form::kShift, Match(kOpImm32, 1, 0x04)},
    // Zbb
    {Op::kAndn, "andn", Group::kInteger, form::kBinary, Match(kOp, 7, 0x20)},
    {Op::kOrn, "orn", Group::kInteger, form::kBinary, Match(kOp, 6, 0x20)},
    {Op::kXnor, "xnor", Group::kInteger, form::kBinary, Match(kOp, 4, 0x20)},
    {Op::kClz, "clz", Group::kInteger, form::kUnary, Match(kOpImm, 1, 0x30, 0)},
    {Op::kCtz, "ctz", Group::kInteger, form::kUnary, Match(kOpImm, 1, 0x30, 1)},
    {Op::kCpop, "cpop", Group::kInteger, form::kUnary, Match(kOpImm, 1, 0x30, 2)},
    {Op::kClzw, "clzw", Group::kInteger, form::kUnary, Match(kOpImm32, 1, 0x30, 0)},
    {Op::kCtzw, "ctzw", Group::kInteger, form::kUnary, Match(kOpImm32, 1, 0x30, 1)},
    {Op::kCpopw, "cpopw", Group::kInteger, form::kUnary, Match(kOpImm32, 1, 0x30, 2)},
    {Op::kMin, "min", Group::kInteger, form::kBinary, Match(kOp, 4, 0x05)},
    {Op::kMinu, "minu", Group::kInteger, form::kBinary, Match(kOp, 5, 0x05)},
    {Op::kMax, "max", Group::kInteger, form::kBinary, Match(kOp, 6, 0x05)},
    {Op::kMaxu, "maxu", Group::kInteger, form::kBinary, Match(kOp, 7, 0x05)},
    {Op::kSextB, "sext.b", Group::kInteger, form::kUnary, Match(kOpImm, 1, 0x30, 4)},
    {Op::kSextH, "sext.h", Group::kInteger, form::kUnary, Match(kOpImm, 1, 0x30, 5)},
    {Op::kZextH, "zext.h", Group::kInteger, form::kUnary, Match(kOp32, 4, 0x04, 0)},
    {Op::kRol, "rol", Group::kInteger, form::kBinary, Match(kOp, 1, 0x30)},
    {Op::kRor, "ror", Group::kInteger, form::kBinary, Match(kOp, 5, 0x30)},
    {Op::kRori, "rori", Group::kInteger, form::kShift, Match(kOpImm, 5, 0x30)},
    {Op::kRolw, "rolw", Group::kInteger, form::kBinary, Match(kOp32, 1, 0x30)},
    {Op::kRorw, "rorw", Group::kInteger, form::kBinary, Match(kOp32, 5, 0x30)},
    {Op::kRoriw, "roriw", Group::kInteger, form::kShiftWord, Match(kOpImm32, 5, 0x30)},
    {Op::kOrcB, "orc.b", Group::kInteger, form::kUnary, Match(kOpImm, 5, 0x14, 7)},
    {Op::kRev8, "rev8", Group::kInteger, form::kUnary, Match(kOpImm, 5, 0x35, 24)},
    // Jumps and branches
    {Op::kJal, "jal", Group::kControl, form::kJump, Match(kJal)},
    {Op::kJalr, "jalr", Group::kControl, form::kLoad, Match(kJalr, 0)},
    {Op::kBeq, "beq", Group::kControl, form::kBranch, Match(kBranch, 0)},
    {Op::kBne, "bne", Group::kControl, form::kBranch, Match(kBranch, 1)},
    {Op::kBlt, "blt", Group::kControl, form::kBranch, Match(kBranch, 4)},
    {Op::kBge, "bge", Group::kControl, form::kBranch, Match(kBranch, 5)},
    {Op::kBltu, "bltu", Group::kControl, form::kBranch, Match(kBranch, 6)},
    {Op::kBgeu, "bgeu", Group::kControl, form::kBranch, Match(kBranch, 7)},
    // Loads
    {Op::kLb, "lb", Group::kLoad, form::kLoad, Match(kLoad, 0)},
    {Op::kLh, "lh", Group::kLoad, form::kLoad, Match(kLoad, 1)},
    {Op::kLw, "lw", Group::kLoad, form::kLoad, Match(kLoad, 2)},
    {Op::kLd, "ld", Group::kLoad, form::kLoad, Match(kLoad, 3)},
    {Op::kLbu, "lbu", Group::kLoad, form::kLoad, Match(kLoad, 4)},
    {Op::kLhu, "lhu", Group::kLoad, form::kLoad, Match(kLoad, 5)},
    {Op::kLwu, "lwu", Group::kLoad, form::kLoad, Match(kLoad, 6)},
    {Op::kFlh, "flh", Group::kLoad, form::kFloatLoad, Match(kLoadFp, 1)},
    {Op::kFlw, "flw", Group::kLoad, form::kFloatLoad, Match(kLoadFp, 2)},
    // Stores
    {Op::kSb, "sb", Group::kStore, form::kStore, Match(kStore, 0)},
    {Op::kSh, "sh", Group::kStore, form::kStore, Match(kStore, 1)},
    {Op::kSw, "sw", Group::kStore, form::kStore, Match(kStore, 2)},
    {Op::kSd, "sd", Group::kStore, form::kStore, Match(kStore, 3)},
    {Op::kFsh, "fsh", Group::kStore, form::kFloatStore, Match(kStoreFp, 1)},
    {Op::kFsw, "fsw", Group::kStore, form::kFloatStore, Match(kStoreFp, 2)},
    // A
    {Op::kLrW, "lr.w", Group::kAtomic, form::kReserve, Match(kAmo, 2, 0x08)},
    {Op::kLrD, "lr.d", Group::kAtomic, form::kReserve, Match(kAmo, 3, 0x08)},
    {Op::kScW, "sc.w", Group::kAtomic, form::kAtomic, Match(kAmo, 2, 0x0C)},
    {Op::kScD, "sc.d", Group::kAtomic, form::kAtomic, Match(kAmo, 3, 0x0C)},
    {Op::kAmoswapW, "amoswap.w", Group::kAtomic, form::kAtomic, Match(kAmo, 2, 0x04)},
    {Op::kAmoswapD, "amoswap.d", Group::kAtomic, form::kAtomic, Match(kAmo, 3, 0x04)},
    {Op::kAmoaddW, "amoadd.w", Group::kAtomic, form::kAtomic, Match(kAmo, 2, 0x00)},
    {Op::kAmoaddD, "amoadd.d", Group::kAtomic, form::kAtomic, Match(kAmo, 3, 0x00)},
    {Op::kAmoxorW, "amoxor.w", Group::kAtomic, form::kAtomic, Match(kAmo, 2, 0x10)},
    {Op::kAmoxorD, "amoxor.d", Group::kAtomic, form::kAtomic, Match(kAmo, 3, 0x10)},
    {Op::kAmoandW, "amoand.w", Group::kAtomic, form::kAtomic, Match(kAmo, 2, 0x30)},
    {Op::kAmoandD, "amoand.d", Group::kAtomic, form::kAtomic, Match(kAmo, 3, 0x30)},
    {Op::kAmoorW, "amoor.w", Group::kAtomic, form::kAtomic, Match(kAmo, 2, 0x20)},
    {Op::kAmoorD, "amoor.d", Group::kAtomic, form::kAtomic, Match(kAmo, 3, 0x20)},
    {Op::kAmominW, "amomin.w", Group::kAtomic, form::kAtomic, Match(kAmo, 2, 0x40)},
    {Op::kAmominD, "amomin.d", Group::kAtomic, form::kAtomic, Match(kAmo, 3, 0x40)},
    {Op::kAmomaxW, "amomax.w", Group::kAtomic, form::kAtomic, Match(kAmo, 2, 0x50)},
    {Op::kAmomaxD, "amomax.d", Group::kAtomic, form::kAtomic, Match(kAmo, 3, 0x50)},
    {Op::kAmominuW, "amominu.w", Group::kAtomic, form::kAtomic, Match(kAmo, 2, 0x60)},
    {Op::kAmominuD, "amominu.d", Group::kAtomic, form::kAtomic, Match(kAmo, 3, 0x60)},
    {Op::kAmomaxuW, "amomaxu.w", Group::kAtomic, form::kAtomic, Match(kAmo, 2, 0x70)},
    {Op::kAmomaxuD, "amomaxu.d", Group::kAtomic, form::kAtomic, Match(kAmo, 3, 0x70)},
    // F and Zfbfmin
    {Op::kFmaddS, "fmadd.s", Group::kFloat, form::kFused, Match(kMadd)},
    {Op::kFmsubS, "fmsub.s", Group::kFloat, form::kFused, Match(kMsub)},
    {Op::kFnmsubS, "fnmsub.s", Group::kFloat, form::kFused, Match(kNmsub)},
    {Op::kFnmaddS, "fnmadd.s", Group::kFloat, form::kFused, Match(kNmadd)},
    {Op::kFaddS, "fadd.s", Group::kFloat, form::kRoundedBinary, Match(kOpFp, 0, 0x00)},
    {Op::kFsubS, "fsub.s", Group::kFloat, form::kRoundedBinary, Match(kOpFp, 0, 0x04)},
    {Op::kFmulS, "fmul.s", Group::kFloat, form::kRoundedBinary, Match(kOpFp, 0, 0x08)},
    {Op::kFdivS, "fdiv.s", Group::kFloat, form::kRoundedBinary, Match(kOpFp, 0, 0x0C)},
    {Op::kFsqrtS, "fsqrt.s", Group::kFloat, form::kRoundedUnary, Match(kOpFp, 0, 0x2C)},
    {Op::kFsgnjS, "fsgnj.s", Group::kFloat, form::kFloatBinary, Match(kOpFp, 0, 0x10)},
    {Op::kFsgnjnS, "fsgnjn.s", Group::kFloat, form::kFloatBinary, Match(kOpFp, 1, 0x10)},
    {Op::kFsgnjxS, "fsgnjx.s", Group::kFloat, form::kFloatBinary, Match(kOpFp, 2, 0x10)},
    {Op::kFminS, "fmin.s", Group::kFloat, form::kFloatBinary, Match(kOpFp, 0, 0x14)},
    {Op::kFmaxS, "fmax.s", Group::kFloat, form::kFloatBinary, Match(kOpFp, 1, 0x14)},
    {Op::kFeqS, "feq.s", Group::kFloat, form::kCompare, Match(kOpFp, 2, 0x50)},
    {Op::kFltS, "flt.s", Group::kFloat, form::kCompare, Match(kOpFp, 1, 0x50)},
    {Op::kFleS, "fle.s", Group::kFloat, form::kCompare, Match(kOpFp, 0, 0x50)},
    {Op::kFclassS, "fclass.s", Group::kFloat, form::kFromFloat, Match(kOpFp, 1, 0x70)},
    {Op::kFcvtWS, "fcvt.w.s", Group::kFloat, form::kRoundToInt, Match(kOpFp, 0, 0x60, 0)},
    {Op::kFcvtWuS, "fcvt.wu.s", Group::kFloat, form::kRoundToInt, Match(kOpFp, 0, 0x60, 1)},
    {Op::kFcvtLS, "fcvt.l.s", Group::kFloat, form::kRoundToInt, Match(kOpFp, 0, 0x60, 2)},
    {Op::kFcvtLuS, "fcvt.lu.s", Group::kFloat, form::kRoundToInt, Match(kOpFp, 0, 0x60, 3)},
    {Op::kFcvtSW, "fcvt.s.w", Group::kFloat, form::kRoundFromInt, Match(kOpFp, 0, 0x68, 0)},
    {Op::kFcvtSWu, "fcvt.s.wu", Group::kFloat, form::kRoundFromInt, Match(kOpFp, 0, 0x68, 1)},
    {Op::kFcvtSL, "fcvt.s.l", Group::kFloat, form::kRoundFromInt, Match(kOpFp, 0, 0x68, 2)},
    {Op::kFcvtSLu, "fcvt.s.lu", Group::kFloat, form::kRoundFromInt, Match(kOpFp, 0, 0x68, 3)},
    {Op::kFcvtBf16S, "fcvt.bf16.s", Group::kFloat, form::kRoundedUnary, Match(kOpFp, 0, 0x22, 8)},
    {Op::kFcvtSBf16, "fcvt.s.bf16", Group::kFloat, form::kRoundedUnary, Match(kOpFp, 0, 0x20, 6)},
    {Op::kFmvXW, "fmv.x.w", Group::kFloat, form::kFromFloat, Match(kOpFp, 0, 0x70)},
    {Op::kFmvXH, "fmv.x.h", Group::kFloat, form::kFromFloat, Match(kOpFp, 0, 0x72)},
    {Op::kFmvWX, "fmv.w.x", Group::kFloat, form::kToFloat, Match(kOpFp, 0, 0x78)},
    {Op::kFmvHX, "fmv.h.x", Group::kFloat, form::kToFloat, Match(kOpFp, 0, 0x7A)},
    // Custom conversions
    {Op::kCvtNarrow, "cvt.narrow", Group::kFloat, form::kNarrow, Match(kCustom0, 2, 0)},
    {Op::kCvtNarrowSr, "cvt.narrow.sr", Group::kFloat, form::kNarrow, Match(kCustom0, 2, 8)},
    {Op::kCvtWiden, "cvt.widen", Group::kFloat, form::kWiden, Match(kCustom0, 3, 0)},
    // Zicsr
    {Op::kCsrrw, "csrrw", Group::kCsr, form::kCsr, Match(kSystem, 1)},
    {Op::kCsrrs, "csrrs", Group::kCsr, form::kCsr, Match(kSystem, 2)},
    {Op::kCsrrc, "csrrc", Group::kCsr, form::kCsr, Match(kSystem, 3)},
    {Op::kCsrrwi, "csrrwi", Group::kCsr, form::kCsrImmediate, Match(kSystem, 5)},
    {Op::kCsrrsi, "csrrsi", Group::kCsr, form::kCsrImmediate, Match(kSystem, 6)},
    {Op::kCsrrci, "csrrci", Group::kCsr, form::kCsrImmediate, Match(kSystem, 7)},
    // Fences and machine mode
    {Op::kFence, "fence", Group::kSystem, form::kFence, Match(kMiscMem, 0)},
    {Op::kFenceI, "fence.i", Group::kSystem, form::kFence, Match(kMiscMem, 1)},
    {Op::kEcall, "ecall", Group::kSystem, form::kBare, Match(kSystem, 0, 0x00, 0)},
    {Op::kEbreak, "ebreak", Group::kSystem, form::kBare, Match(kSystem, 0, 0x00, 1)},
    {Op::kMret, "mret", Group::kSystem, form::kBare, Match(kSystem, 0, 0x18, 2)},
    {Op::kWfi, "wfi", Group::kSystem, form::kBare, Match(kSystem, 0, 0x08, 5)},
    // Threads, semaphores, matrix commands and DMA
    {Op::kThreadStart, "thread.start", Group::kCustom, form::kBinary, Match(kCustom0, 0, 0)},
    {Op::kThreadStop, "thread.stop", Group::kCustom, form::kBare, Match(kCustom0, 0, 1)},
    {Op::kSemPost, "sem.post", Group::kCustom, form::kTwoSources, Match(kCustom0, 1, 0)},
    {Op::kSemWait, "sem.wait", Group::kCustom, form::kTwoSources, Match(kCustom0, 1, 1)},
    {Op::kSemRead, "sem.read", Group::kCustom, form::kUnary, Match(kCustom0, 1, 2)},
    {Op::kSemReach, "sem.reach", Group::kCustom, form::kTwoSources, Match(kCustom0, 1, 3)},
    {Op::kMxA, "mx.a", Group::kCustom, form::kTwoSources, Match(kCustom0, 4, 0)},
    {Op::kMxB, "mx.b", Group::kCustom, form::kTwoSources, Match(kCustom0, 4, 1)},
    {Op::kMxC, "mx.c", Group::kCustom, form::kTwoSources, Match(kCustom0, 4, 2)},
    {Op::kMxBias, "mx.bias", Group::kCustom, form::kOneSource, Match(kCustom0, 4, 3)},
    {Op::kMxShape, "mx.shape", Group::kCustom, form::kTwoSources, Match(kCustom0, 4, 4)},
    {Op::kMxRandom, "mx.random", Group::kCustom, form::kTwoSources, Match(kCustom0, 4, 5)},
    {Op::kMxMul, "mx.mul", Group::kCustom, form::kTwoSources, Match(kCustom0, 4, 6)},
    {Op::kDmaAddr, "dma.addr", Group::kCustom, form::kTwoSources, Match(kCustom0, 5, 0)},
    {Op::kDmaShape, "dma.shape", Group::kCustom, form::kTwoSources, Match(kCustom0, 5, 1)},
    {Op::kDmaExtra, "dma.extra", Group::kCustom, form::kTwoSources, Match(kCustom0, 5, 2)},
    {Op::kDmaCopy, "dma.copy", Group::kCustom, form::kTwoSources, Match(kCustom0, 5, 3)},
    {Op::kDmaList, "dma.list", Group::kCustom, form::kTwoSources, Match(kCustom0, 5, 4)},
}};

static_assert(std::ranges::all_of(kEncodings,
                                  [](const Encoding& row) {
                                    return &row == &kEncodings[static_cast<unsigned>(row.op)];
                                  }),
              "the table follows the order of Op");

}  // namespace

const std::array<Encoding, kOpCount>& Encodings() { return kEncodings; }

}  // namespace d1::golden

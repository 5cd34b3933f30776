// Runs a program on an IdealNode, spoils its records, and returns what the checker says.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "verif/golden/csr_numbers.h"
#include "verif/lockstep/records.h"
#include "verif/tests/isa/generator/assembler.h"

namespace d1::test {

using Records = lockstep::CycleRecords;
using Tamper = std::function<void(Records&)>;

inline constexpr golden::Config kConfig = {.threads = 2,
                                           .sram_bytes = 256 * 1024,
                                           .line_bytes = 16,
                                           .flit_bytes = 8,
                                           .place = {.external_bytes = 1 << 20}};
inline constexpr Reg kA0 = 10;
inline constexpr Reg kA1 = 11;
inline constexpr Reg kA2 = 12;
inline constexpr Reg kFa0 = 42;
inline constexpr std::uint64_t kData = golden::kSramBase + 0x1000;
inline constexpr std::uint64_t kResult = golden::kSramBase + 0x2000;

// The checker's message, or nothing if it has no complaint.
std::string Complaint(const std::vector<std::uint8_t>& memory, unsigned boot_threads,
                      unsigned cycles, const Tamper& tamper);

// Applies `tamper` to the cycles in which `op` retires or traps.
Tamper At(Op op, const Tamper& tamper);

// Drops every retirement from `op` on.
Tamper HangAt(Op op, lockstep::Activity activity);

class Tampering : public testing::Test {
 protected:
  // Ends the program, checks that it passes untouched, and runs it with the tampered records.
  std::string With(const Tamper& tamper) {
    EXPECT_EQ(Untouched(), "");
    return Complaint(Image(), 1, kCycles, tamper);
  }

  std::string Untouched() {
    return Complaint(Image(), 1, kCycles, [](Records&) {});
  }

  void Apply(Op op, std::uint64_t rs1, std::uint64_t rs2) {
    code_.LoadImmediate(kA0, rs1);
    code_.LoadImmediate(kA1, rs2);
    code_.R(op, kZero, kA0, kA1);
  }

  void Store(Op op, std::uint64_t address, std::uint64_t value) {
    code_.LoadImmediate(kA0, address);
    code_.LoadImmediate(kA1, value);
    code_.S(op, kA1, kA0, 0);
  }

  void SetCsr(unsigned number, std::uint64_t value) {
    code_.LoadImmediate(kA0, value);
    code_.I(Op::kCsrrw, kZero, kA0, number);
  }

  // Later traps skip to the end of the program.
  void CatchTraps() {
    code_.LoadAddress(kA0, end_);
    code_.I(Op::kCsrrw, kZero, kA0, golden::csr::kMtvec);
  }

  // A column of 32 ones, in FP32, 32 bytes apart, which posts semaphore 5.
  void QueueProduct(std::uint64_t result = kResult) {
    constexpr std::uint64_t kBf16One = 0x3F80;
    Store(Op::kSh, kData, kBf16One);
    Apply(Op::kMxA, kData, 0);
    Apply(Op::kMxB, kData, 0);
    Apply(Op::kMxC, result, 32);
    Apply(Op::kMxShape, 1ULL << 32 | 32, 1);
    Apply(Op::kMxMul, 5ULL << 32, 5);
  }

  Assembler code_;

 private:
  static constexpr unsigned kCycles = 5000;  // Past every time limit.

  [[nodiscard]] std::vector<std::uint8_t> Image() const {
    Assembler code = code_;
    code.Bind(end_);
    code.R(Op::kThreadStop);
    return code.Finish();
  }

  Assembler::Label end_ = code_.NewLabel();
};

// The message that the checker gives once `statement` has spoiled the records `r` of some cycles.
#define EXPECT_ALWAYS(statement, text) \
  EXPECT_THAT(With([](Records& r) { statement; }), testing::HasSubstr(text))
#define EXPECT_AT(op, statement, text) \
  EXPECT_THAT(With(At(op, [](Records& r) { statement; })), testing::HasSubstr(text))

}  // namespace d1::test

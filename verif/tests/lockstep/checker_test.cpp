// Spoils one kind of record at a time, and expects the checker to say what is wrong.
#include "verif/lockstep/checker.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "verif/golden/csr_numbers.h"
#include "verif/golden/timer.h"
#include "verif/tests/isa/generator/assembler.h"
#include "verif/tests/isa/generator/random_program.h"
#include "verif/tests/lockstep/tampering.h"
#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

namespace csr = golden::csr;
using enum golden::Op;
using golden::kSramBase;
using lockstep::Activity;
using lockstep::kReadFetch;
using lockstep::kReadLoad0;
using lockstep::kWriteHost;
using lockstep::kWriteStore;
using testing::HasSubstr;
TEST(Checker, AcceptsFaultlessRecordsOfRandomPrograms) {
  for (unsigned index = 0; index < 8; ++index) {
    const RandomProgram program = GenerateProgram({.seed = Seed() * 1000 + index, .threads = 2});
    EXPECT_EQ(Complaint(program.memory, program.boot_threads, 30'000, [](Records&) {}), "");
  }
}

TEST_F(Tampering, WithARetirement) {
  code_.LoadImmediate(kA0, 5);
  code_.R(kAdd, kA1, kA0, kA0);
  EXPECT_EQ(With(At(kAdd, [](Records& r) { r.retire[0].value = 11; })),
            "mismatch at cycle 2, thread 0, pc 0x80000004 (add a1, a0, a0): value of a1: "
            "expected 0xa, actual 0xb");
  EXPECT_AT(kAdd, r.retire[0].rd = kA2, "register written: expected a1, actual a2");
  EXPECT_AT(kAdd, r.retire[0].writes = false, "register written: expected a1, actual none");
  EXPECT_AT(kAdd, r.retire[0].instruction ^= 1 << 30, "instruction: expected 0x00a505b3 (add");
  EXPECT_AT(kAdd, r.retired = 0, "pc: expected 0x80000004, actual 0x80000008");
  EXPECT_AT(kAdd, r.retire[r.retired++] = r.retire[0], "pc: expected 0x80000008");
  EXPECT_AT(kAdd, r.retire[0].trap = true, "outcome: expected retirement, actual a trap");
  EXPECT_AT(kAdd, r.retire[0].thread = 1, "stopped thread: expected nothing");
  EXPECT_AT(kAdd, r.retire[0].thread = 2, "thread of a record");
  EXPECT_AT(kThreadStop, r.retire[0].writes = true, "register written: expected none");
}

TEST_F(Tampering, WithATrapOrACsr) {
  CatchTraps();
  code_.R(kEbreak);
  EXPECT_AT(kEbreak, r.retire[0].trap = false, "expected a trap (breakpoint), actual retirement");
  EXPECT_AT(kEbreak, r.system[0].mcause = 2, "mcause: expected 0x3, actual 0x2");
  EXPECT_AT(kEbreak, r.system[0].mepc += 4, "mepc: expected 0x8000000c");
  EXPECT_AT(kEbreak, r.system[0].mtval = 0, "mtval: expected 0x8000000c");
  EXPECT_AT(kEbreak, r.system[0].mstatus |= 8, "mstatus: expected 0x1800, actual 0x1808");
  EXPECT_AT(kEbreak, r.system[0].csr_written = true, "CSRs written: expected 0x0");
  EXPECT_AT(kCsrrw, r.system[0].csr_written = false, "CSRs written: expected 0x1");
  EXPECT_AT(kCsrrw, r.system[0].csr_value = 0, "value of mtvec: expected 0x80000010");
}

TEST_F(Tampering, WithACounter) {
  code_.I(kCsrrs, kA0, kZero, csr::kMinstret);
  code_.I(kCsrrc, kA0, kZero, csr::kCycle);
  code_.I(kCsrrsi, kA0, 0, csr::kHpmcounter3);
  code_.LoadImmediate(kA1, golden::kMtimeAddress);
  code_.I(kLd, kA0, kA1, 0);
  code_.I(kLw, kA0, kA1, 4);
  EXPECT_AT(kCsrrs, ++r.retire[0].value, "value of a0: expected 0x0, actual 0x1");
  EXPECT_EQ(With(At(kCsrrc, [](Records& r) { r.retire[0].value += 3; })), "") << "only timing";
  EXPECT_AT(kCsrrc, r.retire[0].value += 100, "value of cycle: expected about");
  EXPECT_AT(kCsrrsi, r.retire[0].value += 100, "value of hpmcounter3: expected about 0x0");
  EXPECT_AT(kLd, r.retire[0].value += 100, "mtime: expected about");
  EXPECT_AT(kLw, r.retire[0].value = 1, "mtime: expected about 0x0");
}

TEST_F(Tampering, WithALateResult) {
  SetCsr(csr::kMstatus, 1 << 13);
  code_.R(kDivu, kA1, kA0, kA0);
  code_.R(kFdivS, kFa0, kFa0, kFa0);
  EXPECT_ALWAYS(r.late.value = 7, "(divu a1, a0, a0): late value of a1: expected 0x1, actual 0x7");
  EXPECT_ALWAYS(r.late.fflags = 0, "fflags raised: expected 0x10, actual 0x0");
  EXPECT_ALWAYS(r.late.cflags = 1, "cflags raised: expected 0x0, actual 0x1");
  EXPECT_ALWAYS(r.late.rd = kA2, "late result for a2: expected none");
  EXPECT_ALWAYS(r.late.valid = false, "late result: expected 0x1, actual none for 4096 cycles");
  EXPECT_AT(kFdivS, (r.retire[0].late = false, r.retire[0].writes = true),
            "flags: expected a late record");
}

TEST_F(Tampering, WithTheOrderOfLateResults) {
  code_.R(kDivu, kA1, kA0, kA0);
  code_.I(kCsrrs, kA2, kZero, csr::kMscratch);
  code_.R(kRemu, kA2, kA0, kA0);
  code_.R(kAdd, kA2, kA0, kA0);
  EXPECT_ALWAYS(r.late.valid &= r.late.rd != kA1, "order of a CSR access");
  EXPECT_ALWAYS(r.late.valid &= r.late.rd != kA2, "order of writes to a2");
}

TEST_F(Tampering, WithAScalarAccess) {
  Store(kSh, kData + 2, 0x123);
  code_.I(kLw, kA2, kA0, -2);
  EXPECT_AT(kSh, r.scalar.write_word ^= 1 << 16, "stored value: expected 0x123, actual 0x122");
  EXPECT_AT(kSh, r.scalar.write_mask = 0xF, "mask of stored bytes: expected 0xc, actual 0xf");
  EXPECT_AT(kSh, r.scalar.offset += 8, "accessed word: expected 0x80001000, actual 0x80001008");
  EXPECT_AT(kSh, r.scalar.valid = false, "scalar access: expected one to 0x80001002, actual none");
  EXPECT_AT(kSh, r.scalar.thread = 1, "scalar access: expected one");
  EXPECT_AT(kLw, r.scalar.read_word ^= 1ULL << 63, "word read from SRAM: expected 0x1230000");
  EXPECT_AT(kLw, r.scalar.reads = false, "expected a read");
  EXPECT_AT(kLw, r.scalar.write_mask = 1, "mask of stored bytes: expected 0x0");
  EXPECT_AT(kThreadStop, r.scalar.valid = true, "expected none, as no instruction made one");
}

TEST_F(Tampering, WithTheHostOrTheFetchPort) {
  EXPECT_ALWAYS(
      r.writes[kWriteHost].data[1] = 9,
      "cycle 0 of loading: host write of the byte at 0x80000001: expected 0x0, actual 0x9");
  EXPECT_ALWAYS(r.writes[kWriteHost].mask = 0xFF, "expected one to 0x80000000 with mask 0xf,");
  EXPECT_ALWAYS(r.writes[kWriteHost].valid = true, "host write: expected none");
  EXPECT_ALWAYS((r.writes[kWriteHost].valid = r.reads[kReadFetch].valid = false, r.retired = 0,
                 r.threads[0].activity = Activity::kFetch),
                "host write: expected one to 0x80000000, actual none for 4096 cycles");
  EXPECT_ALWAYS(r.reads[kReadFetch].data[9] = 1, "fetch of the byte at 0x80000009");
  EXPECT_ALWAYS(r.reads[kReadFetch].offset = 8, "fetch: expected an aligned line of SRAM");
  EXPECT_ALWAYS(r.reads[lockstep::kReadHost].valid = r.retired != 0, "host read of the byte at");
}

TEST_F(Tampering, WithTheMxu) {
  QueueProduct();
  EXPECT_ALWAYS(r.writes[kWriteStore].data[0] = 1,
                "(mx.mul a0, a1): C[0][0] at 0x80002000: expected 0x3f800000, actual 0x3f800001");
  EXPECT_ALWAYS(r.writes[kWriteStore].mask |= 0x10,
                "expected a byte of C, actual the byte at 0x80002004");
  EXPECT_ALWAYS(r.writes[kWriteStore].offset = 0x2000, "writes of C[0][0] at 0x80002000");
  EXPECT_ALWAYS(r.writes[kWriteStore].valid &= r.writes[kWriteStore].offset != 0x2040,
                "expected a write of C[2][0] at 0x80002040 first, actual 4 bytes of C unwritten");
  EXPECT_ALWAYS(r.writes[kWriteStore].valid |= r.completion.valid, "no command has bytes left");
  EXPECT_ALWAYS(r.reads[kReadLoad0].offset += 16, "MXU read: expected a line of");
  EXPECT_ALWAYS(r.reads[kReadLoad0].data[0] = 0, "MXU read of the byte at 0x80001000");
  EXPECT_ALWAYS(r.completion.semaphore = 4, "completion's semaphore: expected 0x5, actual 0x4");
  EXPECT_ALWAYS(r.completion.cflags = 2, "completion's flags: expected 0x0, actual 0x2");
  EXPECT_ALWAYS(r.completion.valid = false, "actual nothing for 4096 cycles");
  EXPECT_AT(kMxA, r.completion.valid = true, "expected none, as no command is queued");
}

TEST_F(Tampering, WithASemaphoreWait) {
  QueueProduct();
  Apply(kSemWait, 5, 1);
  EXPECT_ALWAYS(r.completion.valid = false, "semaphore 5 holds 0: expected a wait");
  EXPECT_THAT(With(HangAt(kSemWait, Activity::kAsleep)),
              HasSubstr("(sem.wait a0, a1): thread that can go on"));
}

TEST_F(Tampering, WithAThreadsState) {
  code_.R(kWfi);
  EXPECT_AT(kWfi, (r.retire[1] = r.retire[0], r.retired = 2), "thread asleep in wfi");
  EXPECT_ALWAYS(r.threads[0].activity = Activity::kIssued, "expected asleep, actual running");
  EXPECT_ALWAYS(r.threads[1].activity = Activity::kFetch, "expected stopped, actual running");
  EXPECT_THAT(With(HangAt(kWfi, Activity::kStopped)),
              HasSubstr("expected running, actual stopped"));
}

TEST_F(Tampering, WithAnInterrupt) {
  CatchTraps();
  Store(kSw, golden::kMsipAddress, 1);
  SetCsr(csr::kMie, golden::irq::kAll);
  code_.I(kCsrrsi, kZero, 8, csr::kMstatus);
  EXPECT_ALWAYS(r.threads[1].mip = golden::irq::kTimer, "mip.MTIP, 17 cycles ago: expected 0");
  EXPECT_AT(kCsrrsi, r.threads[1].mip = golden::irq::kSoftware, "mip.MSIP, 17 cycles ago");
  EXPECT_ALWAYS(r.threads[0].mip |= 2, "mip: expected 0x0, actual 0x2");
  EXPECT_ALWAYS(r.threads[0].mip = 0, "interrupt with mip 0x0, mie 0x30088 and mstatus.MIE 1");
  EXPECT_ALWAYS(r.system[0].mcause |= r.system[0].mcause >> 61,
                "mcause: expected 0x8000000000000003");
}

// Only the checker sees this interrupt pending, so the ideal node ignores it.
TEST_F(Tampering, WithTheTimeOfAnInterrupt) {
  SetCsr(csr::kMie, golden::irq::kMemoryError);
  code_.I(kCsrrsi, kZero, 8, csr::kMstatus);
  code_.Jump(code_.Here());
  EXPECT_ALWAYS(r.threads[0].mip = golden::irq::kMemoryError,
                "expected an interrupt, actual this instruction");
}

TEST_F(Tampering, NotAtAllButWritingALiveOperand) {
  QueueProduct();
  Store(kSb, kData + 2, 1);
  ASSERT_EQ(Untouched(), "") << "the byte after A is free";
  Store(kSb, kData + 1, 1);
  EXPECT_THAT(Untouched(),
              testing::ContainsRegex("^race in the program .*sb a1.* writes 0x80001001, "
                                     "in A of the unfinished command .*mx.mul"));
}

TEST_F(Tampering, NotAtAllButWithCOverA) {
  QueueProduct(kData - 32);
  EXPECT_THAT(Untouched(), testing::ContainsRegex("^race in the program .*C shares bytes with A"));
}

// The tampering plays an instruction cache that holds the old code.
TEST_F(Tampering, WithChangedCode) {
  const auto change_next = [&](Op then) {
    code_.LoadImmediate(kA1, golden::Encode({.op = kXor}));
    code_.I(kAuipc, kA0, kZero, 0);
    code_.S(kSw, kA1, kA0, 12);
    code_.R(then);
    code_.R(kOr);
  };
  const Tamper stale =
      At(kXor, [](Records& r) { r.retire[0].instruction = golden::Encode({kOr}); });
  const Assembler empty = code_;
  change_next(kFence);
  EXPECT_THAT(With(stale), testing::ContainsRegex("^race in the program .* no fence.i since"));
  code_ = empty;
  change_next(kFenceI);
  EXPECT_THAT(With(stale), testing::ContainsRegex("^mismatch .* instruction: expected"));
}

}  // namespace
}  // namespace d1::test

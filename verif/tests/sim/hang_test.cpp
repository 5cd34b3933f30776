// Programs that can make no more progress are reported, and those that only look so are not.
#include <gmock/gmock.h>

#include "verif/tests/sim/harness.h"

namespace d1::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class Hang : public EngineTest {
 protected:
  static std::string Report(const std::string& code, const char* threads = "1") {
    const ProcessResult result = Run(code, {"--threads", threads, "--max-cycles", "30000"});
    EXPECT_EQ(result.status, 124);
    EXPECT_THAT(result.err, HasSubstr("can make no more progress"));
    return result.err;
  }

  // Each program below idles for at least twice as long as it takes to call a hang.
  static void ExpectExit(const std::string& code, const char* threads = "1") {
    const ProcessResult result = Run(code, {"--threads", threads, "--stats", "stats.json"});
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_GT(Statistic("cycles"), 4096);
  }
};
D1_INSTANTIATE_FOR_ENGINES(Hang);

const std::string kArmTimer =
    "li t0, 0x0200BFF8; ld t1, (t0); li t2, 6000; add t1, t1, t2\n"
    "li t0, 0x02004000; sd t1, (t0); li s1, 0x80\n";

TEST_P(Hang, SleepingThreadsAreReportedWithTheirPcs) {
  EXPECT_THAT(Report(R"(
    csrr t0, mhartid; li t1, 1; bnez t0, second
    first: sem_wait zero, t1
    second: wfi
    after: nop)",
                     "2"),
              AllOf(HasSubstr("thread 0: asleep at 0x8000000c <first>, waiting for semaphore 0"),
                    HasSubstr("thread 1: asleep at 0x80000014 <after>, waiting for an interrupt")));
}

TEST_P(Hang, AllThreadsStopped) {
  EXPECT_THAT(Report("nop; thread_stop"),
              AllOf(HasSubstr("thread 0: stopped at 0x80000004 <_start+0x4>"),
                    HasSubstr("thread 1: never started")));
}

TEST_P(Hang, ATimerThatCannotWakeAnyoneDoesNotDelayTheReport) {
  Report("li t0, 0x02004000; li t1, 1 << 40; sd t1, (t0); wfi");
  Report("li t0, 0x02004000; li t1, 1 << 62; sd t1, (t0); li t0, 0x80; csrs mie, t0; wfi");
}

TEST_P(Hang, JumpToItself) {
  EXPECT_THAT(Report("nop; here: j here"), HasSubstr("in an endless loop at 0x80000004 <here>"));
}

TEST_P(Hang, PollingThroughCallsThatRewriteTheStack) {
  EXPECT_THAT(Report(R"(
    object flag, 8; object stack, 64
    la sp, stack + 64
    1: call poll; call poll; beqz a0, 1b
    exit 0
    poll: addi sp, sp, -16; sd ra, (sp); ld a0, flag; ld ra, (sp); addi sp, sp, 16; ret)"),
              HasSubstr("endless loop"));
}

TEST_P(Hang, TwoThreadsSpinOnALockThatNobodyHolds) {
  EXPECT_THAT(Report(R"(
    .data; lock: .dword 1; .text
    la s0, lock; li t1, 1
    spin: amoswap.d t0, t1, (s0); bnez t0, spin
    exit 0)",
                     "2"),
              ContainsRegex("thread 0: in an endless loop at .*<spin.*thread 1: in an endless"));
}

TEST_P(Hang, UnhandledIllegalInstructionNamesTheMarch) {
  EXPECT_THAT(
      Report("nop; .word 0x02000053 # fadd.d"),
      AllOf(
          HasSubstr("illegal instruction 0x02000053"), HasSubstr("0x80000004 <_start+0x4>"),
          HasSubstr(
              "-march=rv64imaf_zicsr_zifencei_zba_zbb_zve32f_zvl128b_zfbfmin_zvfbfmin_zvfbfwma")));
}

TEST_P(Hang, HandlerReturnsToTheFault) {
  EXPECT_THAT(Report("la t0, handler; csrw mtvec, t0; fault: ld t0, 8(zero); handler: mret"),
              ContainsRegex("trap: load access fault at 0x8000000c <fault>, mtval 0x8"));
}

TEST_P(Hang, HandlerThatExitsAfterAnIllegalInstructionAlsoNamesTheMarch) {
  const ProcessResult result = Run("la t0, 1f; csrw mtvec, t0; .word 0x02000053; 1: exit 3");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, HasSubstr("-march=rv64imaf_"));
}

TEST_P(Hang, NotWhileATimerIsComing) {
  ExpectExit(kArmTimer + "csrs mie, s1; wfi; exit 0");
  ExpectExit(kArmTimer +
             "la t0, 1f; csrw mtvec, t0; csrs mie, s1; csrsi mstatus, 8; j .; 1: exit 0");
  ExpectExit(kArmTimer + "1: csrr t0, mip; and t0, t0, s1; beqz t0, 1b; exit 0");
}

TEST_P(Hang, NotWhileALoopWatchesTheClock) {
  ExpectExit("rdcycle s0; 1: rdcycle t0; sub t0, t0, s0; srli t0, t0, 13; beqz t0, 1b; exit 0");
  ExpectExit(R"(
    li s1, 0x0200BFF8; ld s0, (s1)
    1: ld t0, (s1); sub t0, t0, s0; srli t0, t0, 13; beqz t0, 1b
    exit 0)");
}

TEST_P(Hang, NotWhileTheOnlyChangeIsInMemoryOrACsrOrALateResult) {
  ExpectExit(R"(
    object count, 8; la s0, count; li t1, 1
    1: amoadd.d zero, t1, (s0); ld t0, (s0); srli t0, t0, 11; beqz t0, 1b
    exit 0)");
  ExpectExit(R"(
    1: csrr t0, mscratch; addi t0, t0, 1; csrw mscratch, t0; srli t0, t0, 10; beqz t0, 1b
    exit 0)");
  ExpectExit(R"(
    li t0, 0x2000; csrs mstatus, t0; li t0, 1; fcvt.s.w f1, t0; li t0, 1500; fcvt.s.w f2, t0
    1: fadd.s f0, f0, f1; flt.s t0, f0, f2; bnez t0, 1b
    exit 0)");
}

TEST_P(Hang, NotWhileAnotherThreadWorks) {
  ExpectExit(R"(
    object flag, 8
    csrr t0, mhartid; bnez t0, 1f
    await flag, beqz; exit 0
    1: li t1, 3000
    2: addi t1, t1, -1; bnez t1, 2b
    sd t0, flag, t6; thread_stop)",
             "2");
}

class Deadlock : public EngineTest {
 protected:
  static ProcessResult RunOnPair(const std::string& code, const Words& more = {}) {
    Words args = {"--mesh", "2x1", "--max-cycles", "20000", "--stats", "stats.json"};
    args.insert(args.end(), more.begin(), more.end());
    return Run(code, args);
  }

  static std::string Report(const std::string& code) {
    const ProcessResult result = RunOnPair(code);
    EXPECT_EQ(result.status, 124);
    EXPECT_THAT(result.err, HasSubstr("can make no more progress"));
    return result.err;
  }
};
D1_INSTANTIATE_FOR_ENGINES(Deadlock);

TEST_P(Deadlock, EachThreadsSemaphoreIsReportedWithItsCount) {
  // The counts come from instructions, DMA's completions, the MXU and the other node.
  EXPECT_THAT(Report(R"(
    object a, 8; object c, 16
    unless_node 0, 0, 1f
    li s0, NODE(1, 0) + SEMAPHORE(7)
    copy zero, zero, 0, s0; copy zero, zero, 0, s0; multiply a, a, c, 2
    li t0, 5; sem_post zero, t0; take 0
    li t0, 9; first: sem_wait zero, t0
    1: li t0, 7; li t1, 3; second: sem_reach t0, t1)"),
              AllOf(ContainsRegex("node \\(0, 0\\) thread 0: asleep at 0x[0-9a-f]+ <first>, "
                                  "waiting for semaphore 0 to reach 9; it holds 7\n"),
                    ContainsRegex("node \\(1, 0\\) thread 0: asleep at 0x[0-9a-f]+ <second>, "
                                  "waiting for semaphore 7 to reach 3; it holds 2\n"),
                    testing::Not(HasSubstr("DMA"))));
}

TEST_P(Deadlock, ANodeThatPollsForOneThatHasExited) {
  EXPECT_THAT(Report("object flag, 8; unless_node 1, 0, 1f; await flag, beqz; 1: exit 0"),
              AllOf(HasSubstr("node (0, 0) has exited"),
                    HasSubstr("node (1, 0) thread 0: in an endless loop")));
}

TEST_P(Deadlock, ABadTableLosesAPacketOrSendsItRoundForEver) {
  for (const std::string routes : {"route 1, 0, 1", "unless_node 1, 0, 2f; route 1, 0, 4; 2:"}) {
    EXPECT_THAT(
        Report(routes + R"(
      object word, 8; unless_node 0, 0, 1f
      count_down 100; la s0, word; li s1, NODE(1, 0) + 0x100
      .rept 20; copy s0, s1, 8; .endr
      1: exit 0)"),
        AllOf(HasSubstr("waiting for room in the DMA queue"),
              ContainsRegex("node \\(0, 0\\) DMA: [0-9]+ unfinished commands; its access to "
                            "0x8010000100 has had no answer from node \\(1, 0\\)")))
        << routes;
  }
}

TEST_P(Deadlock, AnAnswerThatCannotLeaveTheEdge) {
  EXPECT_THAT(Report(R"(
    object block, 1024; unless_node 0, 0, 1f
    route 0, 0, 1; la s0, block; li s1, EXTERNAL; copy s0, s1, 1024; take 0
    1: exit 0)"),
              HasSubstr("its access to 0x90000000 has had no answer from the edge"));
}

TEST_P(Deadlock, NotWhileANeighbourWorks) {
  // One node sleeps, and then polls, while the other counts.
  const ProcessResult result = RunOnPair(R"(
    object flag, 8; unless_node 0, 0, 1f
    take 1; await flag, beqz; exit 0
    1: li s0, NODE(0, 0); li s1, NODE(0, 0) + SEMAPHORE(1); on_node s2, s0, flag; la s3, _start
    count_down 1500; copy zero, zero, 0, s1; count_down 1500; copy s2, s3, 8; exit 0)");
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST_P(Deadlock, NotDuringALongCopyOrASlowAnswer) {
  const ProcessResult result = RunOnPair(R"(
    object from, 40000; object to, 40000; unless_node 1, 0, 1f
    la s0, to; la s1, from; li s2, EXTERNAL
    copy s0, s1, 40000; take 0; copy s0, s2, 8; take 0
    1: exit 0)",
                                         {"--ext-latency", "6000"});
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST_P(Deadlock, PollingWithDmaEndsAtTheCycleLimit) {
  const ProcessResult result = Run(R"(
    object flag, 8; la s0, flag; li s1, EXTERNAL
    1: copy s0, s1, 8; take 0; ld t0, (s0); beqz t0, 1b)",
                                   {"--max-cycles", "6000"});
  EXPECT_EQ(result.status, 124);
  EXPECT_THAT(result.err, HasSubstr("limit of 6000 cycles"));
}

}  // namespace
}  // namespace d1::test

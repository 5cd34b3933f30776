// Console and exit, in each of the ways that programs for Spike and QEMU use them.
#include <gmock/gmock.h>

#include "verif/tests/sim/harness.h"

namespace d1::test {
namespace {

using testing::HasSubstr;

using Htif = EngineTest;
D1_INSTANTIATE_FOR_ENGINES(Htif);

// `syscall` leaves the result in a0.
const std::string kCallMacro = R"(
  object block, 64
  .macro syscall number, first, second, third
    la s0, block
    li t0, \number; sd t0, 0(s0)
    li t0, \first; sd t0, 8(s0)
    mv t0, \second; sd t0, 16(s0)
    li t0, \third; sd t0, 24(s0)
    send s0
    await fromhost, beqz
    sd zero, fromhost, t6
    ld a0, 0(s0)
  .endm
  .data
  text: .ascii "hello\n"
  .text
  la s1, text
)";

TEST_P(Htif, ConsoleIsStandardOutputAndNothingElseIs) {
  const ProcessResult result = Run(R"(
    putc 'o'; await tohost, bnez
    putc 0xFF; await tohost, bnez
    putc 0; await tohost, bnez
    exit 0)");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out, std::string("o\xFF\0", 3));
  EXPECT_EQ(result.err, "");
}

TEST_P(Htif, AFailingProgramNeverGivesStatusZero) {
  for (const auto& [code, status] : {std::pair{"7", 7}, std::pair{"256", 255}, std::pair{"-1", 255},
                                     std::pair{"-256", 255}, std::pair{"4294967296", 255}}) {
    const ProcessResult result = Run(std::string("exit ") + code);
    EXPECT_EQ(result.status, status) << code;
    EXPECT_THAT(result.err, HasSubstr(std::string("exited with code ") + code));
  }
  EXPECT_THAT(Run("exit 4294967295").err, HasSubstr("exited with code -1\n"));
}

TEST_P(Htif, LosesNoCharacterOfAProgramThatNeverWaits) {
  const ProcessResult result = Run(R"(
    la s0, tohost
    li t0, (0x0101 << 48) | 'a'; addi t1, t0, 1; addi t2, t0, 2; li t3, 1
    sd t0, (s0); sd t1, (s0); sd t2, (s0); sd t3, (s0)
    j .)");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(result.out, "abc");
}

TEST_P(Htif, AnswersACharacterIfTheProgramWaitsForThat) {
  const ProcessResult result = Run(R"(
    putc 'a'; await fromhost, beqz; sd zero, fromhost, t6
    putc 'b'; await fromhost, beqz
    srli a0, t5, 56
    exit_with a0)");
  EXPECT_EQ(result.status, 1) << "the answer comes from device 1";
  EXPECT_EQ(result.out, "ab");
}

TEST_P(Htif, TakesCommandsInHalvesInEitherOrder) {
  // An odd character would be an exit if its low half were taken alone.
  const ProcessResult result = Run(R"(
    la s0, tohost
    li t0, 'a'; li t1, 0x01010000
    sw t0, 0(s0); sw t1, 4(s0); await tohost, bnez
    sw t1, 4(s0); sw t0, 0(s0); await tohost, bnez
    li t0, (5 << 1) | 1
    1: sw t0, 0(s0); sw zero, 4(s0); j 1b)");
  EXPECT_EQ(result.status, 5) << result.err;
  EXPECT_EQ(result.out, "aa");
}

TEST_P(Htif, TakesALoneLowHalf) {
  EXPECT_EQ(Run("li t0, 7; 1: sw t0, tohost, t6; j 1b").status, 3);
  EXPECT_EQ(Run("li t0, 9; sw t0, tohost, t6; wfi").status, 4);
}

TEST_P(Htif, WriteCallPrintsAndReturnsItsCountAfterACharacter) {
  const ProcessResult result = Run(kCallMacro + R"(
    putc '>'; await tohost, bnez
    addi s2, s1, 1
    syscall 64, 2, s2, 2
    syscall 64, 1, s1, 6
    exit_with a0)");
  EXPECT_EQ(result.status, 6);
  EXPECT_EQ(result.out, ">elhello\n");
}

TEST_P(Htif, BadCallsReturnErrorNumbers) {
  const ProcessResult result = Run(kCallMacro + R"(
    syscall 64, 7, s1, 6; mv s3, a0
    syscall 64, 1, zero, 6; add s3, s3, a0
    syscall 64, 1, s1, -1; add s3, s3, a0
    syscall 57, 1, zero, 0; add s3, s3, a0
    neg a0, s3
    exit_with a0)");
  EXPECT_EQ(result.status, 9 + 14 + 14 + 38);
  EXPECT_EQ(result.out, "");
}

TEST_P(Htif, ExitCallExits) { EXPECT_EQ(Run(kCallMacro + "syscall 93, 42, zero, 0").status, 42); }

TEST_P(Htif, NonsenseInTohostIsNamed) {
  EXPECT_TRUE(Refused(Run("li t0, 0x10; send t0; j ."), "0x10 to tohost"));
  EXPECT_TRUE(
      Refused(Run("li t0, 7 << 56; send t0; j .", {"--stats", "stats.json"}), "no HTIF command"));
  EXPECT_GT(Statistic("instructions"), 0);
}

}  // namespace
}  // namespace d1::test

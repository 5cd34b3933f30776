// Which ELF files run, and how the others are refused.
#include <elf.h>
#include <gmock/gmock.h>

#include <cstddef>

#include "sim/machine/program.h"
#include "sim/support/error.h"
#include "verif/tests/sim/harness.h"
#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

using testing::HasSubstr;

ProcessResult RunFile(const std::string& name, const std::string& config = "d1") {
  return D1sim({"run", name, "--engine", "ref", "--config", config});
}

ProcessResult RunPatched(std::size_t offset, char byte) {
  std::string image = ReadArtifact("prog.elf");
  image[offset] = byte;
  WriteArtifact("patched.elf", image);
  return RunFile("patched.elf");
}

sim::Program Parse(const std::string& image) {
  return sim::Program::FromElf({reinterpret_cast<const std::uint8_t*>(image.data()), image.size()},
                               "image");
}

TEST(SimElf, ForeignFilesAreRefused) {
  Assemble("exit 0");
  WriteArtifact("empty.elf", "");
  EXPECT_TRUE(Refused(RunFile("absent.elf"), "cannot read absent.elf: No such file"));
  EXPECT_TRUE(Refused(RunFile("."), "Is a directory"));
  EXPECT_TRUE(Refused(RunFile("empty.elf"), "empty.elf: the file is empty"));
  WriteArtifact("huge.elf", "");
  std::filesystem::resize_file(ArtifactDir() / "huge.elf", std::uint64_t{1} << 32);
  EXPECT_TRUE(Refused(RunFile("huge.elf"), "larger than 256 MiB"));
  EXPECT_TRUE(Refused(RunFile("prog.S"), "not an ELF file"));
  EXPECT_TRUE(Refused(RunPatched(offsetof(Elf64_Ehdr, e_machine), EM_X86_64), "not a RISC-V"));
  EXPECT_TRUE(Refused(RunPatched(offsetof(Elf64_Ehdr, e_type), ET_DYN), "not a statically linked"));
  EXPECT_TRUE(Refused(RunPatched(EI_CLASS, ELFCLASS32), "32-bit"));
  EXPECT_TRUE(Refused(RunPatched(EI_DATA, ELFDATA2MSB), "big-endian"));
  EXPECT_TRUE(Refused(RunPatched(offsetof(Elf64_Ehdr, e_entry), 2), "not a multiple of 4"));
  Assemble("exit 0", {"-c"});
  EXPECT_TRUE(Refused(RunFile("prog.elf"), "not a statically linked"));
}

TEST(SimElf, EveryTruncationIsRefusedAsOne) {
  Assemble("exit 0");
  const std::string image = ReadArtifact("prog.elf");
  for (std::size_t size = SELFMAG; size < image.size(); ++size) {
    ASSERT_THAT([&] { Parse(image.substr(0, size)); },
                testing::ThrowsMessage<sim::BadInput>(HasSubstr("truncated")))
        << size << " bytes";
  }
  WriteArtifact("cut.elf", image.substr(0, image.size() / 2));
  EXPECT_TRUE(Refused(RunFile("cut.elf"), "cut.elf: truncated"));
}

TEST(SimElf, CompressedInstructionsAreRefusedWithTheRightMarch) {
  Assemble("exit 0", {"-march=rv64imafc_zicsr"});
  EXPECT_TRUE(Refused(RunFile("prog.elf"), "compressed instructions"));
  Assemble("exit 0\n.option rvc\n.type helper, @function\nhelper: lui a0, 0x12345; c.jr ra");
  EXPECT_TRUE(Refused(RunFile("prog.elf"), "<helper+0x4>; build it with -march=rv64imaf_"));
}

TEST(SimElf, DeclaredExtensionsAndUnreachedBytesDoNotMatter) {
  Assemble(R"(
    .option norvc
    j 1f
    .option rvc
    c.j 1f; c.j 1f
    .option norvc
    .ascii "data"
    1: exit 9)",
           {"-march=rv64gcv", "-mabi=lp64d"});
  EXPECT_EQ(RunFile("prog.elf").status, 9);
}

TEST(SimElf, SegmentsMustLieInTheConfigurationsMemory) {
  Assemble("exit 0", {"-Wl,-Ttext=0x20000"});
  EXPECT_TRUE(Refused(RunFile("prog.elf"), "at 0x20000 lies outside memory"));
  Assemble("object big, 1 << 30; exit 0");
  EXPECT_TRUE(
      Refused(RunFile("prog.elf", "fpga"), "outside memory: fpga has SRAM from 0x80000000"));
}

TEST(SimElf, AStrippedProgramIsToldWhyItCannotExit) {
  Assemble("exit 0", {"-s"});
  const ProcessResult result = RunFile("prog.elf");
  EXPECT_EQ(result.status, 124);
  EXPECT_THAT(result.err, HasSubstr("no symbol 'tohost'"));
}

TEST(SimElf, NamesakesAreAmbiguousUnlessOneIsGlobal) {
  WriteArtifact("other.S", ".data\ntwice: .dword 0\nonce: .word 0\n.size once, 4\n");
  Assemble("object once, 16; twice: exit 0", {"other.S"});
  const sim::Program program = Parse(ReadArtifact("prog.elf"));
  EXPECT_EQ(program.RequireSymbol("once").size, 16);
  EXPECT_THAT([&] { (void)program.RequireSymbol("twice"); },
              testing::ThrowsMessage<sim::BadInput>(HasSubstr("several static symbols")));
}

}  // namespace
}  // namespace d1::test

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "verif/tests/sim/process.h"
#include "verif/tests/support/environment.h"
#include "verif/tests/sw/chip_run.h"

namespace d1::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr const char* kExitWithThreads =
    "#include <d1.h>\n"
    "int main(void) { return (int)d1_widen(d1_narrow((float)d1_thread_count(), D1_SHP, 9), D1_SHP, "
    "9); }\n";

ProcessResult D1cc(std::vector<std::string> words, const fs::path& prefix = BuildFolder()) {
  words.insert(words.begin(), prefix / "bin/d1cc");
  return Process(words).Wait();
}

testing::AssertionResult Silent(const ProcessResult& result) {
  if (result.status == 0 && result.err.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << result.status << ": " << result.err;
}

int StatusOf(const std::string& elf) {
  return RunOnChip(ArtifactDir() / elf, "fpga", sim::Engine::kRef).status;
}

TEST(D1cc, CompilesInStagesWithoutOptimisationAndWithSpacesInPaths) {
  WriteArtifact("my $prog.c", kExitWithThreads);
  ASSERT_TRUE(Silent(D1cc({"-E", "my $prog.c", "-o", "my prog.i"})));
  ASSERT_TRUE(Silent(D1cc({"-S", "-O0", "my prog.i"})));
  ASSERT_TRUE(Silent(D1cc({"-c", "my prog.s"})));
  ASSERT_TRUE(Silent(D1cc({"my prog.o", "-lm", "-o", "my prog.elf"})));
  EXPECT_EQ(StatusOf("my prog.elf"), 2);
}

TEST(D1cc, HeadersAreCleanInStrictCAndInCpp) {
  WriteArtifact("prog.c", kExitWithThreads);
  EXPECT_TRUE(Silent(D1cc(
      {"-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-fsyntax-only", "prog.c"})));
  WriteArtifact("prog.cpp",
                "#include <d1.h>\n"
                "struct Sizes { unsigned threads = d1_main_threads(); } sizes;\n"
                "int main() { return sizes.threads + 4; }\n");
  ASSERT_TRUE(Silent(D1cc({"-Wall", "-Wextra", "-Wl,--gc-sections", "prog.cpp"})));
  EXPECT_EQ(StatusOf("a.out"), 5);
}

TEST(D1cc, CompilesALoopKnownToBeShort) {
  WriteArtifact("short.c",
                "int sums[8], terms[8] = {1, 2, 3, 4, 5, 6, 7, 8};\n"
                "volatile int count = 5;\n"
                "int main(void) {\n"
                "  for (int i = 0, n = count & 7; i < n; ++i) sums[i] += terms[i];\n"
                "  return sums[4] + sums[5];\n"
                "}\n");
  for (const char* level : {"-O2", "-Os"}) {
    ASSERT_TRUE(Silent(D1cc({level, "short.c"})));
    EXPECT_EQ(StatusOf("a.out"), 5);
  }
}

TEST(D1cc, LinksAProgramThatBringsItsOwnStart) {
  WriteArtifact("bare.S",
                ".globl _start, tohost\n"
                "_start: li t0, 19; sd t0, tohost, t1; j .\n"
                ".data; .balign 8; tohost: .dword 0\n");
  ASSERT_TRUE(Silent(D1cc({"-nostdlib", "bare.S"})));
  EXPECT_EQ(StatusOf("a.out"), 9);
}

TEST(D1cc, FindsItsRuntimeBesideItselfEvenThroughALink) {
  const fs::path prefix = ArtifactDir() / "a prefix";
  fs::create_directories(prefix / "bin");
  fs::copy(BuildFolder() / "bin/d1cc", prefix / "bin");
  WriteArtifact("prog.c", kExitWithThreads);
  const ProcessResult alone = D1cc({"prog.c"}, prefix);
  EXPECT_EQ(alone.status, 125);
  EXPECT_THAT(alone.err, HasSubstr("a prefix/lib/opend1"));

  fs::create_directories(prefix / "lib");
  fs::copy(BuildFolder() / "lib/opend1", prefix / "lib/opend1", fs::copy_options::recursive);
  fs::create_directory_symlink(prefix / "bin", ArtifactDir() / "bin");
  ASSERT_TRUE(Silent(D1cc({"prog.c"}, ArtifactDir())));
  EXPECT_EQ(StatusOf("a.out"), 2);
}

TEST(D1cc, PassesOnClangsVerdict) {
  WriteArtifact("bad.c", "int main(void) { return missing; }\n");
  const ProcessResult result = D1cc({"bad.c"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("bad.c:1:"));
  EXPECT_FALSE(fs::exists(ArtifactDir() / "a.out"));
  EXPECT_EQ(D1cc({"-v"}).status, 0);
  EXPECT_THAT(D1cc({"--help"}).out, HasSubstr("usage: d1cc"));
}

}  // namespace
}  // namespace d1::test

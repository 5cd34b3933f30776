// d1cc: clang, told about the node's instruction set, C library and runtime. It adds options before
// the user's, which therefore win, and libraries after them.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace d1 {
namespace {

using Arguments = std::vector<std::string>;

constexpr int kBadInput = 125;

constexpr std::string_view kUsage =
    "usage: d1cc [clang options] prog.c -o prog.elf\n"
    "\n"
    "Compiles C for an OpenD1 node, with -O2 and -march=" D1_MARCH
    ",\n"
    "and links it with picolibc and the runtime of <d1.h>. Options go to " D1_CLANG
    ";\n"
    "-### shows the commands that it would run.\n";

bool HasAny(const Arguments& arguments, std::initializer_list<std::string_view> options) {
  return std::ranges::find_first_of(arguments, options) != arguments.end();
}

bool HasPrefix(const Arguments& arguments, std::initializer_list<std::string_view> prefixes) {
  const auto starts_with = [](const std::string& argument, std::string_view prefix) {
    return argument.starts_with(prefix);
  };
  return std::ranges::find_first_of(arguments, prefixes, starts_with) != arguments.end();
}

// Without an input, as in `d1cc -v`, libraries alone would make clang link.
bool MayHaveInput(const Arguments& arguments) {
  return std::ranges::any_of(arguments, [](const std::string& argument) {
    return argument == "-" || !argument.starts_with('-');
  });
}

Arguments ClangCommand(const Arguments& user, const std::filesystem::path& runtime) {
  Arguments command = {D1_CLANG};
  const auto add = [&command](std::initializer_list<std::string> arguments) {
    command.insert(command.end(), arguments);
  };

  add({"--start-no-unused-arguments", "--target=riscv64-unknown-elf", ("-march=" D1_MARCH),
       "-mabi=lp64f", "-mcmodel=medany", "-O2", "-ftls-model=local-exec", "-fno-exceptions",
       "-fno-rtti", "-nostdlibinc", "-isystem", runtime / "include", "-idirafter",
       D1_PICOLIBC_INCLUDE, "-fuse-ld=lld", "-nostdlib"});
  // clang 19 masks a short loop's tail with 64-bit elements, which Zve32f lacks, and then crashes.
  add({"-mllvm", "-force-tail-folding-style=none", "--end-no-unused-arguments"});
  command.insert(command.end(), user.begin(), user.end());
  // These two are carried out below. After -nostdlib, clang would call them unused.
  std::erase(command, "-nostartfiles");
  std::erase(command, "-nodefaultlibs");
  if (!MayHaveInput(user)) return command;

  add({"--start-no-unused-arguments", "-L", runtime, "-L", D1_PICOLIBC_LIBRARIES, "-L",
       D1_LIBGCC_FOLDER});
  if (!HasAny(user, {"-r"})) {
    if (!HasPrefix(user, {"-T", "-Wl,-T", "-Wl,--script"})) add({"-T", runtime / "d1.ld"});
    if (!HasAny(user, {"-nostdlib", "-nostartfiles"})) add({"-Xlinker", runtime / "crt0.o"});
    if (!HasAny(user, {"-nostdlib", "-nodefaultlibs"})) add({"-ld1", "-lc", "-lgcc"});
  }
  add({"--end-no-unused-arguments"});
  return command;
}

int Run(const Arguments& user) {
  if (user.empty() || user == Arguments{"--help"} || user == Arguments{"-h"}) {
    fmt::print(user.empty() ? stderr : stdout, "{}", kUsage);
    return user.empty() ? kBadInput : 0;
  }
  const auto prefix = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
  const auto runtime = prefix / "lib" / "opend1";
  if (!std::filesystem::exists(runtime / "include" / "d1.h")) {
    fmt::print(stderr, "d1cc: its runtime is not in {}\n", runtime.string());
    return kBadInput;
  }

  Arguments command = ClangCommand(user, runtime);
  std::vector<char*> pointers(command.size() + 1, nullptr);
  std::ranges::transform(command, pointers.begin(), [](std::string& word) { return word.data(); });
  execvp(pointers.front(), pointers.data());
  fmt::print(stderr, "d1cc: cannot run {}: {}\n", command.front(), std::strerror(errno));
  return kBadInput;
}

}  // namespace
}  // namespace d1

int main(int argc, char** argv) { return d1::Run({argv + 1, argv + argc}); }

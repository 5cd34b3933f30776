#include "verif/tests/isa/reference_tools.h"

#include <fmt/core.h>

#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "sim/support/files.h"
#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

// Runs a fixed command in the test's folder, and returns the file "output" that it leaves there.
std::string OutputOf(const std::string& command) {
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(ArtifactDir());
  const int status = std::system(fmt::format("timeout 60 {} </dev/null 2>errors", command).c_str());
  std::filesystem::current_path(before);
  if (status != 0) {
    throw std::runtime_error(
        fmt::format("'{}' failed: {}", command, sim::ReadFile(ArtifactDir() / "errors")));
  }
  return sim::ReadFile(ArtifactDir() / "output");
}

}  // namespace

std::string RunOnQemu(const std::filesystem::path& elf, unsigned vlen) {
  std::filesystem::copy_file(elf, ArtifactDir() / "qemu.elf",
                             std::filesystem::copy_options::overwrite_existing);
  return OutputOf(fmt::format(
      "qemu-system-riscv64 -M spike -cpu rv64,v=true,vext_spec=v1.0,vlen={} -m 16M -display none "
      "-monitor none -nic none -serial file:output -bios none -kernel qemu.elf",
      vlen));
}

std::vector<std::uint32_t> AssembleWithClang(const std::string& source) {
  sim::ReplaceFile(ArtifactDir() / "source.s", source);
  const std::string bytes = OutputOf(
      "clang-19 --target=riscv64-unknown-elf "
      "-march=rv64imaf_zicsr_zifencei_zba_zbb_zfbfmin_zve32f_zvfbfmin_zvfbfwma "
      "-mno-relax -nostdlib -fuse-ld=lld -Wl,--oformat=binary,--entry=0 source.s -o output");
  std::vector<std::uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), 4 * words.size());
  return words;
}

}  // namespace d1::test

// Programs that nobody here wrote, as judges of the golden model. Both keep their files in the
// running test's folder, and throw std::runtime_error if the program fails.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace d1::test {

// What the program prints on QEMU's HTIF console.
std::string RunOnQemu(const std::filesystem::path& elf, unsigned vlen);

// The machine code that clang makes of this assembly.
std::vector<std::uint32_t> AssembleWithClang(const std::string& source);

}  // namespace d1::test

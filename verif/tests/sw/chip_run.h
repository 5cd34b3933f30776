// Runs a program for the chip in this process.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "sim/machine/machine_options.h"

namespace d1::test {

std::filesystem::path BuildFolder();

// The ELF that this folder's CMakeLists.txt builds from <name>.c.
std::filesystem::path BuiltProgram(const std::string& name);

struct ChipSetup {
  unsigned threads = 1;
  std::map<std::string, std::uint64_t> symbols = {};  // Written before the run.
};

struct ChipResult {
  int status = 0;
  std::string console;
};

// Both throw unless the program exits.
ChipResult RunOnChip(const std::filesystem::path& elf, sim::MachineOptions options,
                     const ChipSetup& setup = {});
ChipResult RunOnChip(const std::filesystem::path& elf, const std::string& config,
                     sim::Engine engine, const ChipSetup& setup = {});

}  // namespace d1::test

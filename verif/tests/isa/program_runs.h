// Runs random programs within a test, which fails if they do.
#pragma once

#include <cstdint>
#include <string>

#include "sim/machine/machine.h"
#include "verif/tests/isa/generator/random_program.h"

namespace d1::test {

inline constexpr std::uint64_t kMaxCycles = 4'000'000;

std::uint64_t ProgramSeed(unsigned index);

// Returns the path, which is in the test's folder.
std::string SaveElf(const RandomProgram& program, unsigned index);

// Returns what the program printed.
std::string RunToExit(const std::string& elf, const std::string& config, sim::Engine engine,
                      unsigned threads = 1, sim::Observer* observer = nullptr);

// For a portable program.
void ExpectQemusChecksums(const std::string& elf, unsigned blocks, const std::string& config,
                          sim::Engine engine);

}  // namespace d1::test

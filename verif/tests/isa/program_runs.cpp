#include "verif/tests/isa/program_runs.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "sim/support/files.h"
#include "verif/tests/isa/reference_tools.h"
#include "verif/tests/support/environment.h"

namespace d1::test {

std::uint64_t ProgramSeed(unsigned index) { return Seed() * 1000 + index; }

std::string SaveElf(const RandomProgram& program, unsigned index) {
  const std::string path = ArtifactDir() / fmt::format("program{}.elf", index);
  const std::vector<std::uint8_t> elf = program.Elf();
  sim::ReplaceFile(path, std::string(elf.begin(), elf.end()));
  return path;
}

std::string RunToExit(const std::string& elf, const std::string& config, sim::Engine engine,
                      unsigned threads, sim::Observer* observer) {
  std::ostringstream console;
  sim::MachineOptions options;
  options.config = config;
  options.engine = engine;
  options.max_cycles = kMaxCycles;
  options.console = &console;
  options.waves_path = WavesEnabled() && engine != sim::Engine::kRef ? elf + ".fst" : "";
  sim::Machine machine(options);
  machine.Load(sim::Program::FromFile(elf));
  const sim::Outcome outcome = machine.Run(threads, observer);
  EXPECT_TRUE(outcome.Succeeded())
      << fmt::format("{}\nreplay: d1sim run {} --config {} --threads {}", outcome.message, elf,
                     machine.config().name, threads);
  return console.str();
}

void ExpectQemusChecksums(const std::string& elf, unsigned blocks, const std::string& config,
                          sim::Engine engine) {
  const std::string expected = RunOnQemu(elf, sim::FindConfig(config).vlen);
  const std::string actual = RunToExit(elf, config, engine);
  ASSERT_EQ(expected.size(), 8 * blocks) << elf;
  ASSERT_EQ(actual.size(), expected.size()) << elf;
  const auto agreed = std::ranges::mismatch(expected, actual).in1 - expected.begin();
  EXPECT_EQ(agreed / 8, blocks) << "QEMU's checksum differs after that many blocks of " << elf;
}

}  // namespace d1::test

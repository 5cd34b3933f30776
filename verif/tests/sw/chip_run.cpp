#include "verif/tests/sw/chip_run.h"

#include <array>
#include <bit>
#include <sstream>
#include <stdexcept>

#include "sim/machine/machine.h"

namespace d1::test {

std::filesystem::path BuildFolder() { return D1_BUILD_FOLDER; }

std::filesystem::path BuiltProgram(const std::string& name) {
  return BuildFolder() / "verif/tests/sw" / ("sw_" + name + ".elf");
}

ChipResult RunOnChip(const std::filesystem::path& elf, const std::string& config,
                     sim::Engine engine, const ChipSetup& setup) {
  sim::MachineOptions options;
  options.config = config;
  options.engine = engine;
  options.max_cycles = 500'000;
  return RunOnChip(elf, options, setup);
}

ChipResult RunOnChip(const std::filesystem::path& elf, sim::MachineOptions options,
                     const ChipSetup& setup) {
  std::ostringstream console;
  options.console = &console;

  const auto program = sim::Program::FromFile(elf);
  sim::Machine machine(options);
  machine.Load(program);
  for (const auto& [symbol, value] : setup.symbols) {
    machine.Write(program.RequireSymbol(symbol).address,
                  std::bit_cast<std::array<std::uint8_t, sizeof value>>(value));
  }
  const sim::Outcome outcome = machine.Run(setup.threads);
  if (outcome.kind != sim::Outcome::Kind::kExited) {
    throw std::runtime_error(elf.string() + ": " + outcome.message + "\n" + console.str());
  }
  return {outcome.ProcessStatus(), console.str()};
}

}  // namespace d1::test

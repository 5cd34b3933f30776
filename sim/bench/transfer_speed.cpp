#include "sim/bench/transfer_speed.h"

#include <fmt/core.h>

#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>

#include "programs/transfer_speed.h"
#include "sim/machine/machine.h"
#include "sim/machine/program.h"

namespace d1::sim {

void MeasureTransfers(MachineOptions options, Statistics& report) {
  std::stringstream console;
  options.mesh = {2, 2};
  options.console = &console;
  Machine machine(options);
  machine.Load(Program::FromElf(programs::TransferSpeedElf(), "transfer_speed"));
  const Outcome outcome = machine.Run();
  outcome.ThrowUnlessExited();
  if (!outcome.Succeeded()) throw std::runtime_error(console.str());

  constexpr const char* kRow = "{:<20}{:>8}{:>8}{:>15}\n";
  fmt::print("\n");
  fmt::print(kRow, "On 2 x 2", "bytes", "cycles", "bytes a cycle");
  std::string name;
  for (std::uint64_t bytes = 0, cycles = 0; console >> name >> bytes >> cycles;) {
    report.SetCount(fmt::format("{}_{}_cycles", name, bytes), cycles);
    const double rate = static_cast<double>(bytes) / static_cast<double>(cycles);
    fmt::print(kRow, name, bytes, cycles, fmt::format("{:.1f}", rate));
  }
}

}  // namespace d1::sim

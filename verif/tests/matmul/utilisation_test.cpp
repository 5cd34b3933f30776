// Guards the GEMM rates of the published configurations. `make bench` measures every case.
#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "sim/machine/machine.h"
#include "sim/machine/machine_options.h"
#include "sim/matmul/gemm.h"
#include "sim/matmul/operand.h"
#include "verif/golden/formats.h"

namespace d1::test {
namespace {

using golden::Format;

// Timing does not depend on the values.
double Utilisation(std::uint64_t size, Format format, bool transpose_a, bool transpose_b,
                   const std::string& config = "d1") {
  sim::MachineOptions options;
  options.config = config;
  sim::Machine machine(options);
  const sim::RoundedOperand operand{
      .codes = std::vector<std::uint8_t>(size * size * golden::ElementBytes(format), 0x3C)};
  sim::RunGemm(machine, {{size, size, size}, format, transpose_a, transpose_b}, operand, operand);
  const double utilisation = sim::GemmUtilisation(machine);
  EXPECT_LT(utilisation, 1) << "the kernel's time leaves some of the work out";
  return utilisation;
}

TEST(GemmUtilisation, ReachesEightyFivePercentAt64) {
  for (const auto& [name, format] : sim::kOperandFormats) {
    EXPECT_GE(Utilisation(64, format, false, false), 0.85) << name;
    EXPECT_GE(Utilisation(64, format, true, false), 0.85) << name << ", A transposed";
    EXPECT_GE(Utilisation(64, format, false, true), 0.85) << name << ", B transposed";
  }
}

TEST(GemmUtilisation, ReachesNinetyNinePercentAt256) {
  EXPECT_GE(Utilisation(256, Format::kBf16, true, false), 0.99);
}

// Those cost as much here as at 512 x 512 x 512, in a sixteenth of the time. With nothing hidden it
// could not reach 0.77.
TEST(GemmUtilisation, StreamingHidesAllButTheFirstLoadsAndTheLastStore) {
  sim::MachineOptions options;
  options.config = "d1";
  sim::Machine machine(options);
  const sim::RoundedOperand operand{.codes = std::vector<std::uint8_t>(128 * 512 * 2, 0x3C)};
  sim::RunGemm(machine, {.shape = {128, 128, 512}, .external = true}, operand, operand);
  EXPECT_GE(sim::GemmUtilisation(machine), 0.82);
}

// Each node has four tiles. All must get their first strips before any runs far ahead.
TEST(GemmUtilisation, FourNodesShareExternalMemoryEvenly) {
  sim::MachineOptions options;
  options.config = "d1";
  options.mesh = {2, 2};
  sim::Machine machine(options);
  const sim::RoundedOperand operand{.codes = std::vector<std::uint8_t>(256 * 256 * 2, 0x3C)};
  sim::RunGemm(machine, {.shape = {256, 256, 256}, .external = true}, operand, operand);
  EXPECT_GE(sim::GemmUtilisation(machine), 0.45);
}

// Dense rows of this size would straddle lines, and halve the rate.
TEST(GemmUtilisation, OddSizesLoseLittleMoreThanTheirEdgeTiles) {
  EXPECT_GE(Utilisation(63, Format::kBf16, false, false, "fpga"), 0.85);
}

}  // namespace
}  // namespace d1::test

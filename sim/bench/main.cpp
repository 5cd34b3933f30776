// d1bench, which `make bench` runs: the speed of the kernels on the MXU and the vector unit, and of
// DMA and TTPoE. Every run is in lockstep, so a figure is never that of a wrong result.
#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "sim/bench/bench_main.h"
#include "sim/bench/transfer_speed.h"
#include "sim/bench/ttp_speed.h"
#include "sim/bench/vector_speed.h"
#include "sim/machine/machine.h"
#include "sim/machine/machine_options.h"
#include "sim/machine/node_config.h"
#include "sim/matmul/gemm.h"
#include "sim/matmul/operand.h"
#include "sim/npy/npy.h"
#include "sim/support/command_line.h"
#include "sim/support/files.h"
#include "sim/support/statistics.h"

namespace d1::sim {
namespace {

struct Layout {
  std::string_view name;
  bool transpose_a;
  bool transpose_b;
};

constexpr std::array<Layout, 3> kLayouts{
    {{"plain", false, false}, {"transpose_a", true, false}, {"transpose_b", false, true}}};

RoundedOperand RandomSquare(std::uint64_t size, golden::Format format, std::mt19937& random) {
  std::vector<float> values(size * size);
  std::normal_distribution<float> normal;
  for (float& value : values) {
    value = normal(random);
  }
  return RoundOperand(MakeNpyArray(DType::kFloat32, {size, size}, values), format);
}

// Returns the table's cell.
std::string Measure(const Gemm& gemm, const MachineOptions& options, const std::string& name,
                    Statistics& report) {
  if (!GemmFitsSram(gemm, FindConfig(options.config))) {
    return "does not fit";
  }
  std::mt19937 random(1);
  const RoundedOperand a = RandomSquare(gemm.shape.k, gemm.format, random);
  const RoundedOperand b = RandomSquare(gemm.shape.k, gemm.format, random);
  Machine machine(options);
  RunGemm(machine, gemm, a, b);
  const std::uint64_t cycles = machine.statistics().Count("kernel_cycles");
  report.SetCount(name + "_kernel_cycles", cycles);
  report.SetReal(name + "_utilisation", GemmUtilisation(machine));
  return fmt::format("{:.2f}% {:>7}", 100 * GemmUtilisation(machine), cycles);
}

Statistics MeasureGemms(const MachineOptions& options) {
  const NodeConfig config = FindConfig(options.config);
  fmt::print("GEMM on {}: share of {} MACs a cycle, and kernel cycles\n{:<8}{:<8}", config.name,
             config.mxu_rows * config.mxu_cols, "M=N=K", "format");
  for (const Layout& layout : kLayouts) {
    fmt::print("{:>18}", layout.name);
  }
  fmt::print("\n");

  Statistics report;
  for (const std::uint64_t size : {64, 128, 256}) {
    for (const auto& [format_name, format] : kOperandFormats) {
      std::string row = fmt::format("{:<8}{:<8}", size, format_name);
      for (const Layout& layout : kLayouts) {
        const Gemm gemm{{size, size, size}, format, layout.transpose_a, layout.transpose_b};
        const std::string name = fmt::format("gemm_{}_{}_{}", size, format_name, layout.name);
        row += fmt::format("{:>18}", Measure(gemm, options, name, report));
      }
      fmt::print("{}\n", row);
      std::fflush(stdout);
    }
  }
  return report;
}

// From external memory, on one node and on four.
void MeasureStreamedGemm(MachineOptions options, Statistics& report) {
  constexpr std::uint64_t kSize = 512;
  const Gemm gemm{.shape = {kSize, kSize, kSize}, .external = true};
  std::mt19937 random(1);
  const RoundedOperand a = RandomSquare(kSize, gemm.format, random);
  const RoundedOperand b = RandomSquare(kSize, gemm.format, random);

  Machine node(options);
  const std::vector<std::uint8_t> product = RunGemm(node, gemm, a, b);
  const std::uint64_t cycles = node.statistics().Count("kernel_cycles");
  report.SetCount("stream_kernel_cycles", cycles);
  report.SetReal("stream_utilization", GemmUtilisation(node));
  fmt::print(
      "\nBF16 GEMM of size {} from external memory\none node: {} cycles, {:.2f}% of the peak\n",
      kSize, cycles, 100 * GemmUtilisation(node));
  std::fflush(stdout);

  options.mesh = {2, 2};
  Machine mesh(options);
  if (RunGemm(mesh, gemm, a, b) != product) {
    throw std::runtime_error("the mesh's product differs from that of one node");
  }
  const std::uint64_t mesh_cycles = mesh.statistics().Count("kernel_cycles");
  const double speedup = static_cast<double>(cycles) / static_cast<double>(mesh_cycles);
  report.SetCount("mesh_kernel_cycles", mesh_cycles);
  report.SetReal("mesh_speedup", speedup);
  fmt::print("2 x 2:    {} cycles, {:.2f} times as fast, with the same bits\n", mesh_cycles,
             speedup);
}

void MeasureVectorKernels(const MachineOptions& options, Statistics& report) {
  const double utilization = SgemmUtilization(options);
  report.SetReal("sgemm_utilization", utilization);
  fmt::print("\nFP32 GEMM of size {} on the vector unit: {:.2f}% of {} FMAs a cycle\n", kSgemmSize,
             100 * utilization, FindConfig(options.config).vector_lanes);
  fmt::print("Elements a cycle\n");
  for (const auto& speeds : {StreamSpeeds(options), LayerSpeeds(options)}) {
    for (const auto& [name, speed] : speeds) {
      report.SetReal(name + "_elements_per_cycle", speed);
      fmt::print("{:<14}{:>6.2f}\n", name, speed);
    }
  }
}

void Bench(const std::vector<std::string>& args) {
  MachineOptions options;
  std::string report_path;
  CommandLine line("d1bench --report F.json [--config NAME]", "Measures the node's speed.");
  line.RequiredText("report", "F.json", "where the figures go", &report_path);
  line.Choice("config", ConfigNames(), "the configuration to measure", &options.config);
  if (line.Parse(args)) {
    const OutputFile report(report_path);
    Statistics figures = MeasureGemms(options);
    MeasureVectorKernels(options, figures);
    MeasureTransfers(options, figures);
    MeasureStreamedGemm(options, figures);
    MeasureTtp(options.config, figures);
    report.Commit(figures.ToJson());
  }
}

}  // namespace
}  // namespace d1::sim

int main(int argc, char** argv) {
  return d1::sim::BenchMain("d1bench", d1::sim::Bench, {argv + 1, argv + argc});
}

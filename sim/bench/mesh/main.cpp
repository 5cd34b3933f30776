// d1meshbench, which `make mesh-bench` runs: latency against load on a die's worth of routers.
#include <fmt/core.h>

#include <cstdio>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "sim/bench/bench_main.h"
#include "sim/bench/mesh/load.h"
#include "sim/bench/mesh/router_mesh.h"
#include "sim/support/command_line.h"
#include "sim/support/files.h"
#include "sim/support/statistics.h"

namespace d1::sim {
namespace {

constexpr unsigned kWarmUpCycles = 1000;
constexpr unsigned kMeasuredCycles = 2500;

// Raises the load by `step` thousandths until the mesh accepts a twentieth less than is offered.
void Sweep(const std::string& name, Pattern pattern, std::span<const golden::Stop> dead,
           unsigned step, Statistics& report) {
  RouterMesh mesh(kDieWidth, kDieHeight, dead, /*seed=*/1);
  std::mt19937_64 random(1);
  LoadResult result = {};
  for (unsigned rate = step; result.accepted >= 0.95 * result.offered; rate += step) {
    result = RunLoad(mesh, {pattern, rate / 1000.0, kWarmUpCycles, kMeasuredCycles}, random);
    report.SetReal(fmt::format("{}_latency_at_{:03}", name, rate), result.latency);
    report.SetReal(fmt::format("{}_accepted_at_{:03}", name, rate), result.accepted);
    fmt::print("{:<12}{:>9.3f}{:>10.3f}{:>9.1f}\n", name, result.offered, result.accepted,
               result.latency);
    std::fflush(stdout);
  }
}

void MeshBench(const std::vector<std::string>& args) {
  std::string report_path;
  CommandLine line("d1meshbench --report F.json", "Measures the routers' latency against load.");
  line.RequiredText("report", "F.json", "where the figures go", &report_path);
  if (!line.Parse(args)) return;

  const OutputFile report(report_path);
  Statistics figures;
  fmt::print("Flits a cycle for each stop, and mean latency in cycles\n{:<12}{:>9}{:>10}{:>9}\n",
             "Traffic", "Offered", "Accepted", "Latency");
  Sweep("intact", Pattern::kUniform, {}, 20, figures);
  Sweep("uniform", Pattern::kUniform, kDieDeadNodes, 10, figures);
  Sweep("transpose", Pattern::kTranspose, kDieDeadNodes, 8, figures);
  Sweep("hot_spot", Pattern::kHotSpot, kDieDeadNodes, 8, figures);
  report.Commit(figures.ToJson());
}

}  // namespace
}  // namespace d1::sim

int main(int argc, char** argv) {
  return d1::sim::BenchMain("d1meshbench", d1::sim::MeshBench, {argv + 1, argv + argc});
}

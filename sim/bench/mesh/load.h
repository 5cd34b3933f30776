// Open-loop traffic on a mesh of routers, as docs/routing.md describes it.
#pragma once

#include <array>
#include <cstdint>
#include <random>

#include "sim/bench/mesh/router_mesh.h"
#include "verif/golden/mesh/flit.h"

namespace d1::sim {

// A die of 360 nodes, of which 354 work. Two of the dead touch, and one is on the border.
inline constexpr unsigned kDieWidth = 18;
inline constexpr unsigned kDieHeight = 20;
inline constexpr std::array<golden::Stop, 6> kDieDeadNodes = {
    {{4, 3}, {13, 5}, {8, 9}, {9, 9}, {0, 14}, {14, 16}}};

enum class Pattern : std::uint8_t { kUniform, kTranspose, kHotSpot };

struct Load {
  Pattern pattern;
  double rate;  // Flits a cycle from each stop.
  unsigned warm_up_cycles;
  unsigned measured_cycles;
};

// Of the measured cycles. Rates are flits a cycle for each stop.
struct LoadResult {
  double offered;
  double accepted;
  double latency;  // The mean, in cycles, of the packets that arrived.
};

// Offers the load, and then drains the mesh. Throws if it does not drain.
LoadResult RunLoad(RouterMesh& mesh, const Load& load, std::mt19937_64& random);

}  // namespace d1::sim

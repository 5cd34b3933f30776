// A Verilated router_bench in lockstep with its checker.
#pragma once

#include <array>
#include <cstdint>

#include "sim/machine/link_pins.h"
#include "verif/golden/mesh/flit.h"
#include "verif/lockstep/router_checker.h"

namespace d1::sim {

struct RouterSizes {
  unsigned flit_bytes = 0;
  unsigned mesh_side = 0;
  unsigned mesh_buffers = 0;
};

// Its owner drives the clock and the reset. The constructor sets all other inputs.
template <typename Model>
class CheckedRouter {
 public:
  using Links = std::array<golden::Link, golden::kSides>;

  CheckedRouter(Model& model, const golden::Place& place)
      : model_(model),
        sizes_(SizesOf(model)),
        checker_(place, sizes_.mesh_side, sizes_.mesh_buffers) {
    model_.place_i = PackPlace(place);
    Drive();
  }

  [[nodiscard]] const RouterSizes& sizes() const { return sizes_; }
  [[nodiscard]] unsigned held() const { return checker_.held(); }

  // Before a clock edge: checks the cycle, and puts `in` and `route` on the pins.
  void BeforeEdge(std::uint64_t cycle) {
    Drive();
    checker_.Step(cycle, in, out, UnpackRoute(model_.route_i));
  }

  void AfterEdge() {
    for (unsigned side = 0; side < golden::kSides; ++side) {
      UnpackLink(WordsOf(model_.links_o[side]), &out[side]);
    }
    route.valid = false;
  }

  Links in;
  Links out;
  golden::Route route;

 private:
  static RouterSizes SizesOf(Model& model) {
    model.eval();
    return {model.flit_bytes_o, model.mesh_side_o, model.mesh_buffers_o};
  }

  void Drive() {
    for (unsigned side = 0; side < golden::kSides; ++side) {
      PackLink(in[side], WordsOf(model_.links_i[side]));
    }
    model_.route_i = PackRoute(route);
  }

  Model& model_;
  RouterSizes sizes_;
  lockstep::RouterChecker checker_;
};

}  // namespace d1::sim

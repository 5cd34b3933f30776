// Holds ttp_engine to the golden endpoint, from its trace alone.
#pragma once

#include <cstdint>
#include <span>

#include "verif/golden/ttp/ports.h"

namespace d1::lockstep::ttp {

class Checker {
 public:
  // Make a new one at each reset.
  explicit Checker(const golden::ttp::Sizes& sizes);

  // Takes trace_o as it is just before each rising edge out of reset, in the 32-bit words of a
  // Verilated output. Throws Mismatch (verif/lockstep/mismatch.h).
  void Step(std::span<const std::uint32_t> trace);
};

}  // namespace d1::lockstep::ttp

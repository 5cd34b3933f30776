// The pins of d1_edge, the same for every configuration and free of Verilator's headers.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "verif/lockstep/edge/record.h"

namespace d1::sim {

// Frames of other EtherTypes are dropped, and the MAC takes a beat in every cycle.
struct EdgePins {
  bool reset = false;
  bool tick = false;
  const golden::ttp::Beat* mac_rx = nullptr;
  bool bad_fcs = false;
  lockstep::edge::Record record;  // Its `in` and `slave` are inputs too.

  bool ready = false;
  bool assertion_failed = false;
  bool takes_mac_rx = false;
  std::optional<golden::ttp::Beat> mac_tx;
  golden::Link next_out;  // After the rising edge.
};

class EdgeModel {
 public:
  virtual ~EdgeModel() = default;

  // Drives the inputs, samples the outputs, and raises the clock.
  virtual void Clock(EdgePins* pins) = 0;
};

// State that reset leaves alone starts as noise. Throws BadInput for an unknown configuration.
std::unique_ptr<EdgeModel> MakeEdgeModel(const std::string& config, std::uint64_t external_bytes);

}  // namespace d1::sim

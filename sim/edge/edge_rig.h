// A d1_edge with its checkers, external memory on its AXI port, and queues on its MAC side.
#pragma once

#include <cstdint>
#include <memory>

#include "sim/edge/axi_memory.h"
#include "sim/edge/edge_model.h"
#include "sim/edge/network.h"
#include "sim/machine/node_config.h"
#include "sim/ttp/stream.h"

namespace d1::sim {

struct EndpointSettings {
  std::uint32_t node = 0;
  std::uint64_t seed = 0;
  NetworkTimers timers{};
};

lockstep::edge::Sizes EdgeSizes(const NodeConfig& config, std::uint64_t external_bytes);

// Whatever runs the clock may throw lockstep::Mismatch.
class EdgeRig {
 public:
  // Resets the edge, and runs until it is ready.
  EdgeRig(const NodeConfig& config, bool lockstep, const ExternalMemoryOptions& options,
          golden::ExternalMemory* contents);
  EdgeRig(const EdgeRig&) = delete;
  EdgeRig& operator=(const EdgeRig&) = delete;
  ~EdgeRig();

  // Writes the endpoint's registers as node (0, 0) would, so the link must be idle.
  void SetUp(const EndpointSettings& settings);

  // `in` is the link before the rising edge, and the result is the edge's after it.
  const golden::Link& Step(const golden::Link& in, bool tick);

  StreamSource<WireFrame>& mac_rx() { return mac_rx_; }
  StreamSink<WireFrame>& mac_tx() { return mac_tx_; }
  [[nodiscard]] const AxiMemory& memory() const { return memory_; }
  // Of the last cycle.
  [[nodiscard]] const lockstep::edge::Record& record() const { return pins_.record; }

 private:
  struct Checkers;

  void WriteRegister(std::uint16_t address, std::uint32_t value);

  unsigned flit_bytes_;
  std::unique_ptr<EdgeModel> model_;
  std::unique_ptr<Checkers> checkers_;  // Null without lockstep.
  EdgePins pins_;
  AxiMemory memory_;
  StreamSource<WireFrame> mac_rx_;
  StreamSink<WireFrame> mac_tx_;
};

}  // namespace d1::sim

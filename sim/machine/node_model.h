// The pins of node_harness.sv, the same for every configuration and free of Verilator's headers.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>

#include "sim/machine/node_config.h"
#include "verif/lockstep/records.h"

namespace d1::sim {

using Line = std::array<std::uint8_t, lockstep::kMaxLineBytes>;

struct NodeInputs {
  bool reset = false;
  bool boot = false;
  std::uint32_t boot_threads = 0;
  std::uint64_t boot_pc = 0;
  bool host_read = false;
  bool host_write = false;
  std::uint32_t host_offset = 0;
  std::uint64_t host_mask = 0;
  Line host_data{};
};

struct NodeOutputs {
  bool assertion_failed = false;
  bool ready = false;
  bool mxu_busy = false;
  bool vector_busy = false;
  bool host_read_ready = false;
  bool host_write_ready = false;
  bool host_data_valid = false;
  Line host_data{};
  std::array<std::uint64_t, lockstep::kMaxThreads> resume_pc{};
  lockstep::CycleRecords records;
};

class NodeModel {
 public:
  virtual ~NodeModel() = default;

  // One rising edge. `outputs` is as the edge leaves it.
  virtual void Clock(const NodeInputs& inputs, NodeOutputs* outputs) = 0;

  // Call it before the first Clock. The file is complete after CloseWaves or destruction.
  virtual void OpenWaves(const std::string& path) = 0;
  // Records the signals as the last edge left them; cycle N starts at N nanoseconds.
  virtual void DumpWaves(std::uint64_t cycle) = 0;
  virtual void CloseWaves() = 0;
};

// Throws BadInput unless config.has_rtl.
std::unique_ptr<NodeModel> MakeNodeModel(const NodeConfig& config);

}  // namespace d1::sim

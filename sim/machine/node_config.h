// The configurations built into this binary. Their numbers come from the RTL's config_pkg.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "verif/golden/config.h"

namespace d1::sim {

using golden::kSramBase;

struct NodeConfig {
  std::string name;
  unsigned threads = 0;
  unsigned issue_width = 0;
  std::uint32_t sram_bytes = 0;
  unsigned line_bytes = 0;
  unsigned mxu_rows = 0;
  unsigned mxu_cols = 0;
  unsigned mxu_acc_rows = 0;
  unsigned vlen = 0;
  unsigned vector_lanes = 0;
  unsigned flit_bytes = 0;
  unsigned mesh_side = 0;
  unsigned mesh_buffers = 0;
  unsigned dma_queue = 0;
  unsigned dma_pieces = 0;
  unsigned dma_buffer_bytes = 0;
  unsigned ttp_links = 0;
  unsigned ttp_replay_bytes = 0;
  unsigned ttp_receive_bytes = 0;
  unsigned ttp_requests = 0;
  unsigned ttp_answers = 0;
  unsigned ttp_peers = 0;
  unsigned ttp_windows = 0;
  bool has_rtl = false;  // Whether the build includes its Verilated node; see D1_RTL_CONFIGS.

  [[nodiscard]] bool InSram(std::uint64_t address, std::uint64_t size) const {
    return address - kSramBase <= sram_bytes && size <= sram_bytes - (address - kSramBase);
  }
  [[nodiscard]] golden::Config ForGoldenModel(const golden::Place& place = {}) const {
    return {.threads = threads,
            .sram_bytes = sram_bytes,
            .line_bytes = line_bytes,
            .mxu_rows = mxu_rows,
            .mxu_cols = mxu_cols,
            .mxu_acc_rows = mxu_acc_rows,
            .vlen = vlen,
            .flit_bytes = flit_bytes,
            .mesh_side = mesh_side,
            .dma_queue = dma_queue,
            .place = place};
  }
};

// The default comes first.
std::vector<std::string> ConfigNames();

// An empty name is the default. Throws BadInput if there is no such configuration.
NodeConfig FindConfig(const std::string& name);

}  // namespace d1::sim

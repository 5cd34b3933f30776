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
  bool has_rtl = false;  // Whether the build includes its Verilated node; see D1_RTL_CONFIGS.

  [[nodiscard]] bool InSram(std::uint64_t address, std::uint64_t size) const {
    return address - kSramBase <= sram_bytes && size <= sram_bytes - (address - kSramBase);
  }
  [[nodiscard]] golden::Config ForGoldenModel() const {
    return {.threads = threads,
            .sram_bytes = sram_bytes,
            .line_bytes = line_bytes,
            .mxu_rows = mxu_rows,
            .mxu_cols = mxu_cols,
            .mxu_acc_rows = mxu_acc_rows,
            .vlen = vlen};
  }
};

// The default comes first.
std::vector<std::string> ConfigNames();

// An empty name is the default. Throws BadInput if there is no such configuration.
NodeConfig FindConfig(const std::string& name);

}  // namespace d1::sim

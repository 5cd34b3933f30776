// The configurations built into this binary. Their numbers come from the RTL's config_pkg.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace d1::sim {

inline constexpr std::uint64_t kSramBase = 0x8000'0000;

struct NodeConfig {
  std::string name;
  unsigned threads = 0;
  unsigned issue_width = 0;
  std::uint32_t sram_bytes = 0;
  unsigned line_bytes = 0;
  unsigned mxu_rows = 0;
  unsigned mxu_cols = 0;
  unsigned mxu_acc_rows = 0;
};

// The default comes first.
std::vector<std::string> ConfigNames();

// An empty name is the default. Throws BadInput if the configuration was not built.
NodeConfig FindConfig(const std::string& name);

}  // namespace d1::sim

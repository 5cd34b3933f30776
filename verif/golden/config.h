// The sizes of a node that a program or the lockstep checker can observe.
#pragma once

#include <cstdint>

namespace d1::golden {

inline constexpr std::uint64_t kSramBase = 0x8000'0000;

struct Config {
  unsigned threads = 0;
  std::uint32_t sram_bytes = 0;
  unsigned line_bytes = 0;
  unsigned mxu_rows = 0;
  unsigned mxu_cols = 0;
  unsigned mxu_acc_rows = 0;
  unsigned vlen = 0;
};

}  // namespace d1::golden

// The sizes of a node that a program or the lockstep checker can observe, and its place.
#pragma once

#include <cstdint>

#include "verif/golden/mesh/flit.h"

namespace d1::golden {

inline constexpr std::uint64_t kSramBase = 0x8000'0000;
inline constexpr unsigned kSemaphores = 32;

struct Config {
  unsigned threads = 0;
  std::uint32_t sram_bytes = 0;
  unsigned line_bytes = 0;
  unsigned mxu_rows = 0;
  unsigned mxu_cols = 0;
  unsigned mxu_acc_rows = 0;
  unsigned vlen = 0;
  unsigned flit_bytes = kMaxFlitBytes;
  unsigned mesh_side = kMaxMeshSide;
  unsigned dma_queue = 1;
  Place place = {};
};

}  // namespace d1::golden

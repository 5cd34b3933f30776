// The order in which a streamed GEMM takes its tiles.
//
// C is cut into blocks, which stay in SRAM while K passes in panels. One panel of one block is a
// step. A block is cut into square tiles, and a step's panels of A and B into strips to match.
#pragma once

#include "runtime/runtime.h"

enum { PANEL_DEPTH = 256 };  // Where a product rounds to FP32 anyway.

struct tiling {
  uint32_t m, n, k;
  uint32_t tile_size;
  uint32_t block_rows, block_columns;  // In tiles.
};

struct tile {
  bool past_end;
  uint64_t block, step;       // Counted from the start. Their lowest bits choose the buffers.
  uint32_t block_i, block_j;  // The block's first row and column in C.
  uint32_t first_k;
  uint32_t rows_in_block, columns_in_block;  // In tiles.
  uint32_t row, column;                      // Likewise.
};

static inline uint32_t steps_of(uint64_t length, uint32_t step) {
  return (uint32_t)((length + step - 1) / step);
}

static inline void enter_block(const struct tiling* tiling, struct tile* tile) {
  const uint32_t size = tiling->tile_size;
  tile->rows_in_block = smaller(steps_of(tiling->m - tile->block_i, size), tiling->block_rows);
  tile->columns_in_block =
      smaller(steps_of(tiling->n - tile->block_j, size), tiling->block_columns);
}

static inline struct tile first_tile(const struct tiling* tiling) {
  struct tile tile = {0};
  enter_block(tiling, &tile);
  return tile;
}

static inline bool in_last_panel(const struct tiling* tiling, const struct tile* tile) {
  return tiling->k - tile->first_k <= PANEL_DEPTH;
}

static inline void next_step(const struct tiling* tiling, struct tile* tile) {
  ++tile->step;
  tile->row = tile->column = 0;
  if (!in_last_panel(tiling, tile)) {
    tile->first_k += PANEL_DEPTH;
    return;
  }
  tile->first_k = 0;
  ++tile->block;
  const uint32_t height = tiling->block_rows * tiling->tile_size;
  const uint32_t width = tiling->block_columns * tiling->tile_size;
  if (tiling->n - tile->block_j > width) {
    tile->block_j += width;
  } else if (tiling->m - tile->block_i > height) {
    tile->block_j = 0;
    tile->block_i += height;
  } else {
    tile->past_end = true;
  }
  enter_block(tiling, tile);
}

// A step grows a square from its corner, by a column and then a row. So the first product waits
// for only two strips, and each further strip brings more work than the one before.
//
//   0 1 4
//   2 3 5
//   6 7 8
static inline void next_tile(const struct tiling* tiling, struct tile* tile) {
  const uint32_t rows = tile->rows_in_block;
  const uint32_t columns = tile->columns_in_block;
  const uint32_t ring = tile->row > tile->column ? tile->row : tile->column;
  if (tile->row + 1 < smaller(ring, rows)) {
    ++tile->row;
  } else if (tile->row < ring && ring < rows) {
    tile->row = ring;
    tile->column = 0;
  } else if (tile->column + 1 < smaller(ring + 1, columns)) {
    ++tile->column;
  } else if (ring + 1 < columns) {
    tile->row = 0;
    tile->column = ring + 1;
  } else if (ring + 1 < rows) {
    tile->row = ring + 1;
    tile->column = 0;
  } else {
    next_step(tiling, tile);
  }
}

// A product split over nodes.
#include "operands.h"
#include "runtime/runtime.h"

// The length of the longest of `parts` parts, in whole units.
static uint64_t part_length(uint32_t length, unsigned parts, unsigned unit) {
  const uint64_t all = (uint64_t)parts * unit;
  return (length + all - 1) / all * unit;
}

// Takes the grid whose largest share costs least. For each k that is its products, and its operands
// at the price of a row of the MXU for each element, so that of two equal shares the squarer wins.
d1_gemm_t d1_gemm_share(const d1_gemm_t* gemm, unsigned rank, unsigned count) {
  if (rank >= count) FAIL("d1_gemm_share: the rank must be below the count");
  const unsigned unit = d1_mxu_columns();
  uint64_t least = UINT64_MAX;
  uint64_t height = 0;
  uint64_t width = 0;
  unsigned grid_columns = 1;
  // Of the grids with the same number of rows, only the widest is worth a look.
  for (unsigned columns = count; columns > 0; columns = count / (count / columns + 1)) {
    const uint64_t rows_each = smaller(part_length(gemm->m, count / columns, unit), gemm->m);
    const uint64_t columns_each = smaller(part_length(gemm->n, columns, unit), gemm->n);
    const uint64_t cost = rows_each * columns_each + unit * (rows_each + columns_each);
    if (cost <= least) {
      least = cost;
      height = rows_each;
      width = columns_each;
      grid_columns = columns;
    }
  }
  const uint32_t i = smaller(rank / grid_columns * height, gemm->m);
  const uint32_t j = smaller(rank % grid_columns * width, gemm->n);
  return part_of(gemm, i, j, 0, smaller(height, gemm->m - i), smaller(width, gemm->n - j), gemm->k);
}

void d1_gemm_mesh(const d1_gemm_t* gemm, void* workspace, size_t workspace_bytes) {
  const d1_group_t* group = d1_mesh_group();
  const d1_gemm_t share = d1_gemm_share(gemm, d1_group_rank(group), d1_group_size(group));
  d1_group_barrier(group);
  d1_gemm_stream(&share, workspace, workspace_bytes);
  d1_group_barrier(group);
}

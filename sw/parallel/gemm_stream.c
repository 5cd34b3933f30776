// A product whose matrices lie outside this node's SRAM. Each tile of tiling.h is loaded,
// multiplied and, in the last panel, stored. One thread queues all three, and runs ahead with the
// loads.
//
// Strips have two buffers, for even and odd steps, and C has two, for even and odd blocks. A step's
// loads are queued only after the stores of the step before last, and DMA keeps its order. So once
// a tile's loads have landed, its place in C is free too.
#include "operands.h"
#include "tiling.h"

enum { LINE = 64, MIN_TILE_SIZE = 8 };
enum { LOOKAHEAD = 32 };  // Tiles that may be loaded and not yet multiplied.
enum { DMA_DEPTH = 2 };   // Enough commands to keep DMA busy, and too few to fill its queue.

// Equal buffers, one after another.
struct buffers {
  char* first;
  size_t stride, bytes;  // Of a row, and of a buffer.
};

struct stream {
  const d1_gemm_t* gemm;
  struct tiling tiling;
  // A narrow C would be rounded between panels, so the sums are FP32 and the vector unit converts.
  bool converts;
  struct buffers a, b, bias, c;
  unsigned semaphore;         // Counts the DMA commands that have completed.
  uint32_t commands;          // Those that were queued.
  struct tile loading;        // The next to load,
  uint64_t loaded;            // and its number.
  uint32_t needs[LOOKAHEAD];  // For each loaded tile, how many commands must have completed.
};

static struct buffers shape_buffers(size_t rows, size_t row_bytes) {
  // Rows that start on a line, or share one evenly, are read in the fewest cycles.
  size_t stride = sizeof(float);
  while (stride < row_bytes) stride += smaller(stride, LINE);
  return (struct buffers){NULL, stride, __builtin_align_up(rows * stride, LINE)};
}

static struct buffers shape_strips(size_t size, size_t depth, size_t element, bool k_along_rows) {
  return k_along_rows ? shape_buffers(size, depth * element) : shape_buffers(depth, size * element);
}

static void choose_tile_size(struct stream* stream, uint32_t size) {
  const uint64_t mode = stream->gemm->mode;
  const size_t depth = smaller(stream->gemm->k, PANEL_DEPTH);
  stream->tiling.tile_size = size;
  stream->a = shape_strips(size, depth, element_of_a(mode), !(mode & D1_MX_TRANSPOSE_A));
  stream->b = shape_strips(size, depth, element_of_b(mode), mode & D1_MX_TRANSPOSE_B);
  stream->bias = shape_buffers(mode & D1_MX_ADD_BIAS ? 1 : 0, size * sizeof(float));
  stream->c = shape_buffers(size, size * (stream->converts ? sizeof(float) : element_of_c(mode)));
}

static size_t block_bytes(const struct stream* stream, size_t rows, size_t columns) {
  return 2 * (rows * stream->a.bytes + columns * (stream->b.bytes + stream->bias.bytes) +
              rows * columns * stream->c.bytes);
}

// Takes tiles as tall as the MXU's own if they fit, and then the largest and squarest block.
static void plan(struct stream* stream, char* start, size_t room) {
  struct tiling* tiling = &stream->tiling;
  uint32_t size = MIN_TILE_SIZE;
  while (size < d1_mxu_accumulator_rows() || size < d1_mxu_columns()) size *= 2;
  choose_tile_size(stream, size);
  while (block_bytes(stream, 1, 1) > room) choose_tile_size(stream, size /= 2);

  const uint32_t all_rows = steps_of(tiling->m, size);
  const uint32_t all_columns = steps_of(tiling->n, size);
  size_t rows = 1;
  size_t columns = 1;
  for (size_t before = 0; rows + columns != before;) {
    before = rows + columns;
    if (columns < all_columns && block_bytes(stream, rows, columns + 1) <= room) ++columns;
    if (rows < all_rows && block_bytes(stream, rows + 1, columns) <= room) ++rows;
  }
  tiling->block_rows = rows;
  tiling->block_columns = columns;

  stream->a.first = start;
  stream->b.first = stream->a.first + 2 * rows * stream->a.bytes;
  stream->bias.first = stream->b.first + 2 * columns * stream->b.bytes;
  stream->c.first = stream->bias.first + 2 * columns * stream->bias.bytes;
}

static char* buffer(const struct buffers* buffers, size_t index, uint64_t turn) {
  return buffers->first + (2 * index + turn % 2) * buffers->bytes;
}

// A tile's product on the caller's matrices.
static d1_gemm_t far_part(const struct stream* stream, const struct tile* tile) {
  const d1_gemm_t* gemm = stream->gemm;
  const uint32_t size = stream->tiling.tile_size;
  const uint32_t i = tile->block_i + tile->row * size;
  const uint32_t j = tile->block_j + tile->column * size;
  return part_of(gemm, i, j, tile->first_k, smaller(size, gemm->m - i), smaller(size, gemm->n - j),
                 smaller(PANEL_DEPTH, gemm->k - tile->first_k));
}

static char* a_strip(const struct stream* stream, const struct tile* tile) {
  return buffer(&stream->a, tile->row, tile->step);
}

static char* b_strip(const struct stream* stream, const struct tile* tile) {
  return buffer(&stream->b, tile->column, tile->step);
}

static char* bias_strip(const struct stream* stream, const struct tile* tile) {
  return buffer(&stream->bias, tile->column, tile->step);
}

static char* c_tile(const struct stream* stream, const struct tile* tile) {
  return buffer(&stream->c, tile->row * stream->tiling.block_columns + tile->column, tile->block);
}

static void copy(struct stream* stream, void* to, size_t to_stride, const void* from,
                 size_t from_stride, size_t rows, size_t bytes) {
  d1_dma_async(&(d1_dma_t){.source = d1_global(from),
                           .destination = d1_global(to),
                           .source_stride = (uint32_t)from_stride,
                           .destination_stride = (uint32_t)to_stride,
                           .bytes = (uint32_t)bytes,
                           .rows = (uint32_t)rows},
               stream->semaphore);
  ++stream->commands;
}

// A row of C is converted where it lies. Old codes go at its end, and new ones at its start, so
// that neither conversion overtakes what it has yet to read.
static size_t old_c_offset(const struct stream* stream, size_t n) {
  return stream->converts ? n * (sizeof(float) - element_of_c(stream->gemm->mode)) : 0;
}

// The conversions' flags count as the product's, and the thread's own state is kept.
static void convert(const struct stream* stream, char* c, const d1_gemm_t* part, bool widens) {
  const d1_format_t format = format_of_c(part->mode);
  const unsigned bias = bias_of_c(part->mode);
  const uint64_t own_seed = D1_CSR_SWAP(D1_CSR_SRSEED, part->seed);
  const unsigned own_flags = d1_take_convert_flags();
  for (uint32_t i = 0; i < part->m; ++i, c += stream->c.stride) {
    if (widens) {
      d1_widen_array((float*)c, c + old_c_offset(stream, part->n), part->n, format, bias);
    } else if (part->mode & D1_MX_STOCHASTIC) {
      const uint32_t index = part->index + i * part->index_stride;
      d1_narrow_array_stochastic(c, (float*)c, part->n, format, bias, index);
    } else {
      d1_narrow_array(c, (float*)c, part->n, format, bias);
    }
  }
  const uint64_t flags = D1_CSR_SWAP(D1_CSR_CFLAGS, own_flags);
  if (!widens) D1_CSR_SET(D1_CSR_MXFLAGS, flags);
  D1_CSR_SWAP(D1_CSR_SRSEED, own_seed);
}

static bool needs_old_c(const struct stream* stream, const struct tile* tile) {
  return tile->first_k == 0 && (stream->gemm->mode & D1_MX_ACCUMULATE);
}

// Queues what this tile is the first of its step to need.
static void load(struct stream* stream, const struct tile* tile) {
  if (tile->row != 0 && tile->column != 0 && !needs_old_c(stream, tile)) return;
  const d1_gemm_t far = far_part(stream, tile);
  if (tile->column == 0) {
    const bool turned = far.mode & D1_MX_TRANSPOSE_A;
    copy(stream, a_strip(stream, tile), stream->a.stride, far.a, far.a_stride,
         turned ? far.k : far.m, (turned ? far.m : far.k) * element_of_a(far.mode));
  }
  if (tile->row == 0) {
    const bool turned = far.mode & D1_MX_TRANSPOSE_B;
    copy(stream, b_strip(stream, tile), stream->b.stride, far.b, far.b_stride,
         turned ? far.n : far.k, (turned ? far.k : far.n) * element_of_b(far.mode));
    if ((far.mode & D1_MX_ADD_BIAS) && in_last_panel(&stream->tiling, tile)) {
      copy(stream, bias_strip(stream, tile), 0, far.bias, 0, 1, far.n * sizeof(float));
    }
  }
  if (needs_old_c(stream, tile)) {
    copy(stream, c_tile(stream, tile) + old_c_offset(stream, far.n), stream->c.stride, far.c,
         far.c_stride, far.m, far.n * element_of_c(far.mode));
  }
}

static void multiply(const struct stream* stream, const struct tile* tile) {
  d1_gemm_t near = far_part(stream, tile);
  near.a = a_strip(stream, tile);
  near.a_stride = stream->a.stride;
  near.b = b_strip(stream, tile);
  near.b_stride = stream->b.stride;
  near.c = c_tile(stream, tile);
  near.c_stride = stream->c.stride;
  near.bias = (const float*)bias_strip(stream, tile);
  if (stream->converts) {
    if (needs_old_c(stream, tile)) convert(stream, near.c, &near, /*widens=*/true);
    near.mode = (near.mode & ~D1_MX_C(7, 63)) | D1_MX_C(D1_FP32, 0);
  }
  if (tile->first_k != 0) near.mode |= D1_MX_ACCUMULATE;
  if (!in_last_panel(&stream->tiling, tile)) near.mode &= ~(D1_MX_ADD_BIAS | D1_MX_RELU);
  d1_gemm_async(&near, STREAM_SEMAPHORE);
}

// Waits for the tile's product, and stores it if it is whole.
static void finish(struct stream* stream, const struct tile* tile) {
  const d1_gemm_t far = far_part(stream, tile);
  char* const c = c_tile(stream, tile);
  d1_sem_wait(STREAM_SEMAPHORE, 1);
  if (!in_last_panel(&stream->tiling, tile)) return;
  if (stream->converts) convert(stream, c, &far, /*widens=*/false);
  copy(stream, far.c, far.c_stride, c, stream->c.stride, far.m, far.n * element_of_c(far.mode));
}

// Loads as far ahead as the buffers allow, until the tile numbered `wanted` is in SRAM. No tile
// before `oldest` is still in the MXU.
static void load_until(struct stream* stream, uint64_t wanted, const struct tile* oldest) {
  struct tile* const tile = &stream->loading;
  // The lead builds up slowly. Otherwise the nodes near the edge would fill their buffers with the
  // bandwidth that the others need to get started.
  const uint64_t lookahead = smaller(1 + wanted / 2, LOOKAHEAD);
  for (;;) {
    const uint32_t landed = d1_sem_read(stream->semaphore);
    while (!tile->past_end && tile->step <= oldest->step + 1 &&
           stream->loaded - wanted < lookahead && stream->commands - landed < DMA_DEPTH) {
      load(stream, tile);
      stream->needs[stream->loaded++ % LOOKAHEAD] = stream->commands;
      next_tile(&stream->tiling, tile);
    }
    const int32_t spare = (int32_t)(landed - stream->needs[wanted % LOOKAHEAD]);
    if (stream->loaded > wanted && spare >= 0) return;
    d1_sem_reach(stream->semaphore, landed + 1);
  }
}

// A product is queued before the one ahead of it is waited for, so the MXU goes straight on.
static void run(struct stream* stream) {
  struct tile tile = first_tile(&stream->tiling);
  struct tile previous = tile;
  stream->loading = tile;
  for (uint64_t number = 0; !tile.past_end; ++number) {
    load_until(stream, number, &previous);
    multiply(stream, &tile);
    if (number > 0) finish(stream, &previous);
    previous = tile;
    next_tile(&stream->tiling, &tile);
  }
  finish(stream, &previous);
  d1_sem_wait(stream->semaphore, stream->commands);
}

void d1_gemm_stream(const d1_gemm_t* gemm, void* workspace, size_t workspace_bytes) {
  static d1_mutex_t turn;  // For STREAM_SEMAPHORE.
  if (workspace_bytes < D1_GEMM_MIN_WORKSPACE) {
    FAIL("d1_gemm_stream: the workspace is smaller than D1_GEMM_MIN_WORKSPACE");
  }
  if (gemm->m == 0 || gemm->n == 0) return;
  if ((gemm->a_stride | gemm->b_stride | gemm->c_stride) > UINT32_MAX) {
    FAIL("d1_gemm_stream: a stride is 2^32 or more");
  }
  if (gemm->m > 1 && gemm->c_stride < gemm->n * element_of_c(gemm->mode)) {
    FAIL("d1_gemm_stream: C has a stride shorter than its rows");
  }
  struct stream stream = {
      .gemm = gemm,
      .tiling = {.m = gemm->m, .n = gemm->n, .k = gemm->k},
      .converts = format_of_c(gemm->mode) != D1_FP32 && gemm->k > PANEL_DEPTH,
      .semaphore = own_semaphore(),
  };
  char* const start = __builtin_align_up((char*)workspace, LINE);
  plan(&stream, start, workspace_bytes - (size_t)(start - (char*)workspace));
  d1_mutex_lock(&turn);
  run(&stream);
  d1_mutex_unlock(&turn);
}

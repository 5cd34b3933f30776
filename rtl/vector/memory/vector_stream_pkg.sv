// How a contiguous access is cut into beats. The SRAM is taken as chunks the size of a row; an
// access that starts inside a chunk touches one more of them than it has rows, or just as many.
package vector_stream_pkg;
  import config_pkg::*;
  import mem_pkg::*;
  import vector_pkg::*;

  localparam int unsigned SkewBits = $clog2(RowBytes);
  localparam int unsigned ChunksPerLine = LineBytes / RowBytes;

  typedef logic [SkewBits-1:0] skew_t;
  typedef logic [$clog2(8*RowsPerRegister+2)-1:0] beat_t;

  typedef struct packed {
    skew_t  skew;  // Where the first element lies in its chunk.
    beat_t  rows;
    beat_t  chunks;
  } stream_t;

  function automatic stream_t stream_of(vector_command_t command);
    logic [15:0] bytes = 16'(command.vl) << command.width;
    stream_t stream;
    stream.skew   = skew_t'(command.scalar);
    stream.rows   = beat_t'((bytes + 16'(RowBytes - 1)) >> SkewBits);
    stream.chunks =
        bytes == '0 ? '0 : beat_t'((bytes + 16'(stream.skew) + 16'(RowBytes - 1)) >> SkewBits);
    return stream;
  endfunction

  function automatic offset_t chunk_offset(xlen_t base, beat_t chunk);
    return offset_t'((offset_t'(base) >> SkewBits) + offset_t'(chunk)) << SkewBits;
  endfunction

  function automatic offset_t line_of(offset_t offset);
    return offset & ~offset_t'(LineBytes - 1);
  endfunction

  function automatic int unsigned place_in_line(offset_t offset);
    return 32'(offset) % LineBytes / RowBytes;
  endfunction
endpackage

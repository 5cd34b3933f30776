// Checks a descriptor's mode and its four ranges in turn: about eight cycles, and one more for each
// hexadecimal digit of a row count. The descriptor must stay until `ready_o`, which has the result.
module dma_checker
  import config_pkg::*;
  import noc_pkg::*;
  import dma_pkg::*;
(
    input logic   clk_i,
    input logic   rst_ni,
    input place_t place_i,

    input  logic        valid_i,
    output logic        ready_o,
    input  descriptor_t descriptor_i,
    output reason_t     fault_o
);
  typedef enum logic [1:0] {
    Source,
    Destination,
    Indices,
    Signal
  } range_e;

  typedef struct packed {
    logic        used;
    reason_t     reason;
    address_t    first;
    logic [32:0] rows;
    logic [32:0] bytes;
    logic [31:0] stride;
  } range_t;

  function automatic logic is_legal(mode_t mode);
    if (mode.scatter && (mode.pad || mode.gather || mode.stream)) return 1'b0;
    return mode.reserved == '0 && !(mode.stream && mode.pad);
  endfunction

  function automatic range_t range_of(descriptor_t d, range_e which);
    padding_t padding = padding_of(d);
    logic copies = d.rows != '0 && d.bytes != '0;
    logic [32:0] table_rows = d.table_rows == '0 ? 33'd1 : 33'(d.table_rows);
    range_t range = '{used: copies, rows: 33'(d.rows), bytes: 33'd4, stride: 32'd4, default: '0};
    case (which)
      Source: begin
        {range.reason, range.first, range.stride} = {BadSource, d.source, d.source_stride};
        range.bytes = 33'(d.bytes);
        if (d.mode.gather) range.rows = table_rows;
      end
      Destination: begin
        {range.reason, range.first} = {BadDestination, d.destination};
        range.stride = d.destination_stride;
        range.bytes  = padded(d.bytes, padding.left, padding.right);
        range.rows   = padded(d.rows, padding.top, padding.bottom);
        range.used   = range.bytes != '0 && range.rows != '0;
        if (d.mode.scatter) range.rows = table_rows;
      end
      Indices: begin
        {range.reason, range.first} = {BadIndices, 64'(d.indices)};
        range.used = copies && (d.mode.gather || d.mode.scatter);
      end
      default: begin
        {range.reason, range.first, range.rows} = {BadSignal, d.signal, 33'd1};
        range.used = d.signal != '0;
      end
    endcase
    return range;
  endfunction

  function automatic logic is_node_of_mesh(address_t address);
    stop_t stop = stop_of(address, stop_at(place_i));
    return !stop.is_edge && 6'(stop.x) < place_i.width && 6'(stop.y) < place_i.height;
  endfunction

  function automatic logic in_one_memory(address_t first, logic [40:0] last);
    logic same_region = first.offset[39:RegionBits] == last[39:RegionBits];
    if (last[40]) return 1'b0;
    if (first.chip != '0) return 1'b1;
    case (region_of(first.offset))
      RegionDevices:  return same_region;
      RegionExternal: return is_external(last[39:0], place_i.external_bytes);
      default: begin
        return is_node_of_mesh(first) && same_region &&
               last[RegionBits-1:0] < RegionBits'(SramBytes);
      end
    endcase
  endfunction

  function automatic logic passes(range_e which, address_t first, logic [40:0] last);
    logic aligned = first.offset[1:0] == '0;
    logic fits = in_one_memory(first, last);
    logic posts = is_node_of_mesh(first) && is_semaphore(first.offset[RegionBits-1:0], 10'd4);
    case (which)
      Indices: return aligned && fits && is_direct(first);
      Signal:  return aligned && (fits || posts);
      default: return fits;
    endcase
  endfunction

  range_e which_q;
  range_t range;
  logic measuring_q, starts, found, judged;
  logic [40:0] last;

  always_comb begin
    range = '0;
    if (valid_i) range = range_of(descriptor_i, which_q);
  end

  assign starts = !ready_o && !measuring_q && range.used;
  assign judged = valid_i && !ready_o && (measuring_q ? found : !range.used);

  dma_row_finder u_finder (
      .clk_i,
      .start_i (starts),
      .base_i  (41'(range.first.offset) + 41'(range.bytes) - 1'b1),
      .row_i   (range.rows - 1'b1),
      .stride_i(range.stride),
      .found_o (found),
      .offset_o(last)
  );

  always_ff @(posedge clk_i) begin
    if (starts) measuring_q <= 1'b1;
    if (judged) begin
      measuring_q <= 1'b0;
      which_q     <= range_e'(which_q + 1'b1);
      ready_o     <= which_q == Signal;
      if (range.used && !passes(which_q, range.first, last)) begin
        {ready_o, fault_o} <= {1'b1, range.reason};
      end
      if (!is_legal(descriptor_i.mode)) {ready_o, fault_o} <= {1'b1, BadMode};
    end
    if (!rst_ni || ready_o) begin
      {ready_o, fault_o, measuring_q} <= '0;
      which_q <= Source;
    end
  end
endmodule

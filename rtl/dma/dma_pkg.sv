// DMA's descriptors, and what its stages hand each other. docs/dma.md defines the fields.
package dma_pkg;
  import config_pkg::*;
  import noc_pkg::*;

  // funct7 of the dma instructions.
  localparam logic [2:0] OpAddresses = 3'd0, OpShape = 3'd1, OpExtra = 3'd2;
  localparam logic [2:0] OpCopy = 3'd3, OpList = 3'd4;

  typedef struct packed {
    logic [15:0] amount;
    logic [10:0] reserved;
    logic        overlap;
    logic        stream;
    logic        scatter;
    logic        gather;
    logic        pad;
  } mode_t;

  typedef struct packed {
    logic [15:0] bottom;
    logic [15:0] top;
    logic [15:0] right;
    logic [15:0] left;
  } padding_t;

  // Word 7 first.
  typedef struct packed {
    logic [31:0] next;
    mode_t       mode;
    address_t    signal;
    logic [31:0] table_rows;
    logic [31:0] indices;
    padding_t    padding;
    logic [31:0] rows;
    logic [31:0] bytes;
    logic [31:0] destination_stride;
    logic [31:0] source_stride;
    address_t    destination;
    address_t    source;
  } descriptor_t;

  localparam int unsigned DescriptorBytes = $bits(descriptor_t) / 8;

  typedef struct packed {
    logic        is_list;  // Only the descriptor's `next` counts.
    logic [4:0]  semaphore_id;
    descriptor_t descriptor;
  } command_t;

  typedef logic [7:0] reason_t;
  localparam reason_t BadMode = 8'h01, BadSource = 8'h11, BadDestination = 8'h21;
  localparam reason_t BadIndices = 8'h31, BadIndex = 8'h32, BadDescriptor = 8'h41;
  localparam reason_t BadSignal = 8'h51;
  // An outcome is added to these.
  localparam reason_t ReadFailed = 8'h18, WriteFailed = 8'h28, SignalFailed = 8'h58;

  typedef enum logic [1:0] {
    FillCopy,
    FillZero,
    FillSignal
  } fill_e;

  // Contiguous bytes of the destination, and where they come from.
  typedef struct packed {
    fill_e       fill;
    logic        stream;
    logic [15:0] amount;
    address_t    source;
    address_t    destination;
    logic [32:0] length;
  } segment_t;

  // A part of a segment that is one packet on each side, as the writer needs it.
  typedef struct packed {
    fill_e       fill;
    logic [15:0] amount;
    lane_t       source_lane;
    address_t    destination;
    length_t     length;
  } piece_t;

  // Counts flits through the buffer, with one bit more than its rows need.
  localparam int unsigned BufferRows = Cfg.dma_buffer_bytes / FlitBytes;
  typedef logic [$clog2(BufferRows):0] position_t;

  function automatic padding_t padding_of(descriptor_t descriptor);
    return descriptor.mode.pad ? descriptor.padding : '0;
  endfunction

  function automatic logic [32:0] padded(logic [31:0] count, logic [15:0] lead, logic [15:0] trail);
    return 33'(count) + 33'(lead) + 33'(trail);
  endfunction

  function automatic logic is_descriptor_address(logic [63:0] address);
    return address[63:RegionBits] == SramBase[63:RegionBits] && address[5:0] == '0 &&
           address[RegionBits-1:0] <= RegionBits'(SramBytes - DescriptorBytes);
  endfunction

  // Such bytes go straight to the SRAM, and not through the router.
  function automatic logic is_direct(address_t address);
    return address.chip == '0 && region_of(address.offset) == RegionOwnNode;
  endfunction
endpackage

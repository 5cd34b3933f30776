// What the SRAM's ports carry. Addresses are byte offsets from the start of the SRAM.
package mem_pkg;
  import config_pkg::*;

  typedef logic [23:0] offset_t;
  typedef logic [8*LineBytes-1:0] line_t;
  typedef logic [LineBytes-1:0] line_mask_t;

  // The wide ports. Each moves one aligned line. The mesh shares the host's two.
  localparam int unsigned ReadPorts = 4;
  localparam int unsigned ReadLoad0 = 0, ReadLoad1 = 1, ReadFetch = 2, ReadHost = 3;
  localparam int unsigned WritePorts = 2;
  localparam int unsigned WriteStore = 0, WriteHost = 1;

  typedef struct packed {
    offset_t    offset;
    line_mask_t mask;    // One bit a byte.
    line_t      data;
  } line_write_t;

  typedef enum logic [3:0] {
    MemLoad,
    MemStore,
    MemLoadReserved,
    MemStoreConditional,
    MemSwap,
    MemAdd,
    MemXor,
    MemAnd,
    MemOr,
    MemMin,
    MemMax,
    MemMinUnsigned,
    MemMaxUnsigned
  } mem_op_e;

  // One naturally aligned access by the scalar path.
  typedef struct packed {
    mem_op_e     op;
    thread_t     thread;  // Owner of the reservation.
    offset_t     offset;
    logic [1:0]  size;    // log2 of the bytes.
    logic [63:0] data;    // In the byte lanes that it has in the 64-bit word.
  } scalar_request_t;

  typedef struct packed {
    logic [63:0] word;    // The whole 64-bit word before the access.
    logic        failed;  // A store-conditional found no reservation and wrote nothing.
  } scalar_response_t;

  // Bit flips that the SRAM met in one cycle.
  typedef struct packed {
    logic [7:0] corrected;      // Words with a single flip.
    logic       uncorrectable;
    offset_t    offset;         // Of an uncorrectable word.
  } ecc_events_t;
endpackage

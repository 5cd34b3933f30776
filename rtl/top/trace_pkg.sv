// Records of all that a node commits, for the lockstep checker. Synthesis drops them.
//
// Every record appears one cycle after the event, so the records of a cycle belong together. Within
// a cycle they take effect in this order: late writes, retirements by ascending lane (with the
// scalar access that one of them made), wide accesses, and last whichever posts a semaphore: the
// MXU's completion, DMA's, or another node's write. Accesses granted in one cycle never
// share a line if one of them writes.
package trace_pkg;
  import config_pkg::*;
  import mem_pkg::*;

  // An instruction retired, or trapped, or gave way to an interrupt.
  typedef struct packed {
    logic        valid;
    thread_t     thread;
    xlen_t       pc;
    logic [31:0] instruction;  // Zero after a fetch fault, and for an interrupt.
    logic        trap;         // Nothing retired; system_record_t has the cause.
    logic        writes;       // Never set for x0.
    logic        late;         // Register and flags follow in a late_record_t; `writes` is clear.
    logic [5:0]  rd;           // 0-31 are x registers, 32-63 f registers.
    xlen_t       value;        // An f register's value is zero-extended.
  } retire_record_t;

  // A thread's privileged state once the retirements of the cycle have taken effect.
  typedef struct packed {
    xlen_t       mstatus;
    xlen_t       mepc;
    xlen_t       mcause;
    xlen_t       mtval;
    logic [31:0] mip;           // An input: as those retirements saw it.
    logic        csr_written;   // A CSR instruction wrote its CSR...
    xlen_t       csr_value;     // ...which now reads as this.
    logic [15:0] vl;
    logic [15:0] vstart;
    logic [8:0]  vtype;         // Bit 8 is vill.
  } system_record_t;

  // The result of a division or of an instruction of the floating-point unit. A thread has at most
  // one outstanding for each register, x0 included, and none when it executes a CSR instruction.
  typedef struct packed {
    logic       valid;
    thread_t    thread;
    logic [5:0] rd;
    xlen_t      value;   // Meaningless for x0.
    logic [4:0] fflags;  // Raised by this instruction alone.
    logic [3:0] cflags;
  } late_record_t;

  // The scalar port's access. The timer's registers are not behind this port.
  typedef struct packed {
    logic        valid;
    thread_t     thread;
    offset_t     offset;      // Of the 64-bit word.
    logic        reads;       // A load, load-reserved or atomic.
    logic [63:0] read_word;
    logic [7:0]  write_mask;  // Zero if nothing is written.
    logic [63:0] write_word;  // Under the mask: for an atomic, the result of its operation.
  } scalar_record_t;

  // A wide port's access.
  typedef struct packed {
    logic       valid;
    offset_t    offset;
    line_mask_t mask;  // All ones for a read.
    line_t      data;
  } line_record_t;

  // The oldest matrix command completed and posted its semaphore.
  typedef struct packed {
    logic       valid;
    logic [4:0] semaphore_id;
    logic [3:0] cflags;
  } completion_record_t;

  // A vector instruction other than vset* enters the vector unit, in the cycle in which it retires.
  // A blocking one retires or traps only after its finish record, as its thread's next record.
  // Tags count up, modulo vector_slots, and instructions finish in that order.
  typedef struct packed {
    logic       valid;
    thread_t    thread;
    logic [7:0] tag;
    logic       blocking;
  } dispatch_record_t;

  // A write to a thread's vector registers, taken as one array of bytes. An instruction may write a
  // byte again, or write one that it leaves undisturbed with the value that it already has.
  typedef struct packed {
    logic                  valid;
    logic [7:0]            tag;
    thread_t               thread;
    logic [15:0]           offset;
    logic [RowBytes-1:0]   mask;
    logic [8*RowBytes-1:0] data;
  } vector_write_record_t;

  // This cycle's line_record_t of the same SRAM port is the vector unit's, not the MXU's. Accesses
  // come in the order of the elements. A store writes exactly its active elements. Each read takes
  // one of them, or bytes that hold one of a contiguous load's elements below vl.
  typedef struct packed {
    logic       valid;
    logic [7:0] tag;
    line_mask_t taken;  // Of a read.
  } vector_access_record_t;

  // Every record of the instruction came in this cycle or before. Its flags take effect.
  typedef struct packed {
    logic       valid;
    logic [7:0] tag;
    logic [4:0] fflags;
    logic [3:0] cflags;
    logic       saturated;
  } finish_record_t;

  localparam int unsigned VectorWritePorts = Cfg.vector_loaders == 1 ? 1 : 1 + Cfg.vector_loaders;

  // They follow the cycle's retirements, in the order of these fields.
  typedef struct packed {
    dispatch_record_t                            dispatch;
    vector_access_record_t [1:0]                 loads;  // ReadLoad0 and ReadLoad1.
    vector_access_record_t                       store;  // WriteStore.
    vector_write_record_t [VectorWritePorts-1:0] writes;
    finish_record_t                              finish;
  } vector_trace_t;

  // What a thread did with a cycle.
  typedef enum logic [2:0] {
    ActivityStopped,
    ActivityIssued,
    ActivityAsleep,   // In wfi, or waiting for a semaphore, the MXU's queue or the vector unit.
    ActivityFetch,    // No instruction at hand: a cache miss or a redirection.
    ActivityOperand,  // Waiting for a result.
    ActivitySerial,   // Around an instruction that runs alone.
    ActivityUnit,     // The lanes or the unit went to others.
    ActivityBlocked   // The whole pipeline waited, for a bank or for the MXU's range check.
  } activity_e;

  typedef struct packed {
    activity_e activity;
    logic      mispredict;
    logic      icache_miss;
    xlen_t     pc;  // Where a sleeping thread will go on.
  } thread_record_t;

  typedef struct packed {
    retire_record_t [IssueWidth-1:0] retire;
    system_record_t [Threads-1:0]    system;
    thread_record_t [Threads-1:0]    threads;
    late_record_t                    late;
  } core_trace_t;

  // Whose the cycle's line_record_t of ReadHost or WriteHost is.
  typedef enum logic [1:0] {
    OwnerHost,
    OwnerTarget,   // For a request that came through the router: a line for each flit.
    OwnerDma,      // A copy's own data: a line for each flit that it would have on the mesh.
    OwnerDmaList   // A read for each index, and for each flit_bytes of a descriptor.
  } owner_e;

  // A write that came through the router added to a semaphore.
  typedef struct packed {
    logic        valid;
    logic [4:0]  semaphore_id;
    logic [31:0] amount;
  } post_record_t;

  // The oldest DMA command completed and posted its semaphore.
  typedef struct packed {
    logic       valid;
    logic [4:0] semaphore_id;
    logic [7:0] fault;  // Its reason, or 0.
  } dma_record_t;

  // The node's flits need no record: they are on its links, which are registers.
  typedef struct packed {
    owner_e       read_owner;
    owner_e       write_owner;
    post_record_t post;
    dma_record_t  completion;
  } mesh_trace_t;

  typedef struct packed {
    scalar_record_t                scalar;
    line_record_t [ReadPorts-1:0]  reads;
    line_record_t [WritePorts-1:0] writes;
  } sram_trace_t;
endpackage

// A matrix command, from the instructions that set it up to the units that run it. Offsets count
// bytes from the start of the SRAM.
package mxu_pkg;
  typedef logic [23:0] offset_t;
  typedef logic [23:0] extent_t;  // M, N, K or a position along one of them.
  typedef logic [7:0] fault_t;

  // The funct7 of an mx instruction.
  typedef enum logic [2:0] {
    OpA,
    OpB,
    OpC,
    OpBias,
    OpShape,
    OpRandom,
    OpMultiply
  } op_e;

  typedef enum logic [1:0] {
    ElementBf16,
    ElementCf8143,
    ElementCf8152,
    ElementFp32
  } element_e;

  typedef struct packed {
    offset_t    offset;
    offset_t    stride;
    element_e   element;
    logic [5:0] bias;
    logic       transposed;
  } matrix_t;

  // Laid out as the operands of mx.random.
  typedef struct packed {
    logic [31:0] seed;
    logic [31:0] index_stride;
    logic [31:0] first_index;
  } randomness_t;

  typedef struct packed {
    extent_t     m;
    extent_t     n;
    extent_t     k;
    matrix_t     a;
    matrix_t     b;
    matrix_t     c;
    offset_t     bias_offset;
    logic        accumulate;
    logic        add_bias;
    logic        relu;
    logic        stochastic;
    randomness_t randomness;
    logic [4:0]  semaphore_number;
  } command_t;

  // What a command leaves out of its 64-bit parameters, and mx.mul must check.
  typedef struct packed {
    logic address_outside;
    logic stride_too_big;
  } matrix_excess_t;

  typedef struct packed {
    logic           illegal_mode;
    logic           shape_too_big;
    matrix_excess_t a;
    matrix_excess_t b;
    matrix_excess_t c;
    logic           bias_outside;
  } excess_t;

  // Where a row of sums comes from as it enters the array.
  typedef enum logic [1:0] {
    FromZero,
    FromOldC,
    FromPartial,  // The pass before, as a wide sum.
    FromRounded   // The pass before, which ended at a multiple of 256, as FP32.
  } source_e;

  typedef struct packed {
    source_e source;
    logic    rounds;    // The sums leave the array as FP32,
    logic    finishes;  // and go to the output stage.
  } pass_t;

  // log2 of an element's bytes.
  function automatic logic [1:0] size_of(element_e element);
    case (element)
      ElementBf16: return 2'd1;
      ElementFp32: return 2'd2;
      default:     return 2'd0;
    endcase
  endfunction

  // The format for a converter. FP32 goes around the converters, so any will do for it.
  function automatic fp_pkg::format_e code_format_of(element_e element);
    case (element)
      ElementCf8143: return fp_pkg::FormatCf8143;
      ElementCf8152: return fp_pkg::FormatCf8152;
      default:       return fp_pkg::FormatBf16;
    endcase
  endfunction

  function automatic extent_t at_most(extent_t count, extent_t limit);
    return count < limit ? count : limit;
  endfunction
endpackage

// Operations, rounding modes and flags of the FP32 unit and the format converters.
package fp_pkg;
  typedef enum logic [2:0] {
    RoundNearestEven = 3'd0,
    RoundToZero      = 3'd1,
    RoundDown        = 3'd2,
    RoundUp          = 3'd3,
    RoundNearestAway = 3'd4
  } round_e;

  // Laid out as the fflags CSR.
  typedef struct packed {
    logic invalid;
    logic divide_by_zero;
    logic overflow;
    logic underflow;
    logic inexact;
  } fflags_t;

  typedef enum logic [2:0] {
    FormatBf16   = 3'd0,
    FormatCf8143 = 3'd1,
    FormatCf8152 = 3'd2,
    FormatShp    = 3'd3,
    FormatUhp    = 3'd4,
    FormatFp32   = 3'd5
  } format_e;

  // Laid out as the cflags CSR.
  typedef struct packed {
    logic invalid;
    logic denormal;
    logic overflow;
    logic underflow;
  } cflags_t;

  typedef struct packed {
    format_e     format;
    logic [5:0]  bias;
    logic        stochastic;
    logic [31:0] seed;
    logic [31:0] index;
  } conversion_t;

  typedef enum logic [4:0] {
    FpAdd,
    FpSub,
    FpMul,
    FpMulAdd,      //  a * b + c
    FpMulSub,      //  a * b - c
    FpNegMulSub,   // -a * b + c
    FpNegMulAdd,   // -a * b - c
    FpDiv,
    FpSqrt,
    FpSignCopy,
    FpSignNegate,
    FpSignXor,
    FpMin,
    FpMax,
    FpEqual,
    FpLess,
    FpLessEqual,
    FpClassify,
    FpToInt,       // A 32-bit result is sign-extended, unsigned or not.
    FpFromInt,
    FpToBf16,      // fcvt.bf16.s; the result is NaN-boxed to 32 bits.
    FpFromBf16,    // fcvt.s.bf16; `a` is NaN-boxed.
    FpNarrow,      // `a` to a code, under `conversion`.
    FpWiden        // The code in `int_operand` to FP32, under `conversion`.
  } fp_op_e;

  typedef struct packed {
    fp_op_e      op;
    round_e      round;
    logic        int_is_64;
    logic        int_is_unsigned;
    logic [31:0] a;
    logic [31:0] b;
    logic [31:0] c;
    logic [63:0] int_operand;
    conversion_t conversion;
  } fp_request_t;

  typedef struct packed {
    logic [63:0] value;  // An FP32 result or a code is zero-extended.
    fflags_t     fflags;
    cflags_t     cflags;
  } fp_result_t;
endpackage

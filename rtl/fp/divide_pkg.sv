// fp_divider's arithmetic. Its steps are not inlined, so a simulator compiles them once.
package divide_pkg;
  import fp_pkg::*;

  localparam int unsigned BitsPerCycle = 2;

  // What the operands' classes and signs decide.
  typedef struct packed {
    logic invalid;
    logic divide_by_zero;
    logic nan;
    logic infinite;
    logic zero;
    logic negative;
  } outcome_t;

  typedef struct packed {
    logic [27:0] remainder;
    logic [25:0] quotient;
    logic [25:0] place;  // One-hot: the bit of the quotient to be found next.
  } recurrence_t;

  function automatic outcome_t classify(logic sqrt, logic [31:0] a, logic [31:0] b);
    /* verilator no_inline_task */
    outcome_t outcome;
    if (sqrt) begin
      outcome.invalid = is_signalling(a) || a[31] && !is_zero(a) && !is_nan(a);
      outcome.nan = outcome.invalid || is_nan(a);
      outcome.divide_by_zero = 1'b0;
      outcome.infinite = is_infinite(a);
      outcome.zero = is_zero(a);
      outcome.negative = a[31];
    end else begin
      outcome.invalid = is_signalling(a) || is_signalling(b) || is_zero(a) && is_zero(b) ||
          is_infinite(a) && is_infinite(b);
      outcome.nan = outcome.invalid || is_nan(a) || is_nan(b);
      outcome.divide_by_zero = is_zero(b) && !is_infinite(a) && !outcome.nan;
      outcome.infinite = is_infinite(a) || is_zero(b);
      outcome.zero = is_zero(a) || is_infinite(b);
      outcome.negative = a[31] ^ b[31];
    end
    return outcome;
  endfunction

  function automatic void iterate(recurrence_t current, logic sqrt, logic [23:0] divisor,
                                  output recurrence_t next);
    /* verilator no_inline_task */
    logic [27:0] trial, difference;
    logic borrow;
    next = current;
    for (int unsigned i = 0; i < BitsPerCycle; i++) begin
      trial = sqrt ? 28'({next.quotient, 1'b0}) | 28'(next.place) : 28'({divisor, 2'b0});
      {borrow, difference} = 29'(next.remainder) - 29'(trial);
      next.remainder = (borrow ? next.remainder : difference) << 1;
      if (!borrow) next.quotient |= next.place;
      next.place >>= 1;
    end
  endfunction
endpackage

// The two stages of random_bits. They are not inlined, so that a simulator compiles them once.
package random_pkg;
  import fp_pkg::*;

  function automatic logic [15:0] rotate_left(logic [15:0] half, int unsigned places);
    return half << places | half >> (16 - places);
  endfunction

  // Four Feistel rounds, numbered from `first`.
  function automatic logic [31:0] four_rounds(logic [31:0] state, int unsigned first);
    logic [15:0] left, right, mixed;
    {left, right} = state;
    for (int unsigned round = 0; round < 4; round++) begin
      mixed = (rotate_left(left, 1) & rotate_left(left, 8)) ^ rotate_left(left, 2);
      mixed = mixed ^ right ^ 16'(32'h9E37 * (first + round + 1));
      right = left;
      left  = mixed;
    end
    return {left, right};
  endfunction

  function automatic logic [31:0] first_rounds(logic [31:0] seed, logic [31:0] index);
    /* verilator no_inline_task */
    return four_rounds(four_rounds(index ^ seed, 0) ^ seed, 4);
  endfunction

  function automatic random_t last_rounds(logic [31:0] state);
    /* verilator no_inline_task */
    return random_t'(four_rounds(four_rounds(state, 8), 12) >> 8);
  endfunction
endpackage

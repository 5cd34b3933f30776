// Steps through the beats of the shown instruction: the rows that the current beat reads and
// writes, whether it may, and which of its bytes are active. All outputs are combinational.
//
// Beats go in ascending order and each reads before it writes, which is all that the overlaps
// allowed by RVV need.
module vector_stepper
  import config_pkg::*;
  import vector_pkg::*;
  import vector_integer_pkg::*;
  import vector_arithmetic_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input logic             valid_i,
    input vector_command_t  command_i,
    input arithmetic_plan_t plan_i,
    input permits_t         permits_i,
    input mask_t            mask_i,
    input logic             advance_i,  // To the next beat.
    input logic             restart_i,  // For the next instruction; it overrides `advance_i`.

    output row_index_t number_o,
    output logic       last_o,
    output logic       permitted_o,
    output vreg_set_t  released_o,
    output row_read_t  reads_o[3],
    output row_index_t result_row_o,
    output logic       completes_o,
    output row_mask_t  body_o,    // The bytes of elements below vl.
    output row_mask_t  active_o,
    output row_mask_t  flags_o    // Each element's flag, for vector_integer_pkg.
);
  typedef logic [$clog2(RowBytes)-1:0] byte_index_t;

  // A group is aligned to its size, so OR adds.
  function automatic row_index_t row_of(group_walk_t walk, row_index_t number);
    return row_index_t'(walk.base * RowsPerRegister) | number >> walk.pace;
  endfunction

  function automatic logic [4:0] register_of(group_walk_t walk, row_index_t number);
    return 5'(row_of(walk, number) >> $clog2(RowsPerRegister));
  endfunction

  function automatic logic readable(group_walk_t walk, row_index_t number, vreg_set_t may_read);
    return !walk.used || may_read[register_of(walk, number)];
  endfunction

  function automatic vreg_set_t still_needed(group_walk_t walk, row_index_t number,
                                             row_index_t last_number);
    logic [4:0] current;
    logic [2:0] last;
    logic [7:0] registers;
    current   = register_of(walk, number);
    last      = 3'(register_of(walk, last_number));
    registers = 8'hFF << current[2:0] & 8'hFF >> ~last;
    return walk.used ? vreg_set_t'(registers) << {current[4:3], 3'b0} : '0;
  endfunction

  // The beat's bits of v0, each repeated for every byte of its element.
  function automatic row_mask_t mask_bytes(mask_t mask, row_index_t number, width_t width);
    logic [Vlen/RowBytes-1:0][RowBytes-1:0] windows;
    logic [1:0][VectorLanes-1:0][1:0] halves;
    logic [3:0][VectorLanes-1:0] quarters;
    logic [VectorLanes-1:0][1:0] half;
    logic [VectorLanes-1:0] quarter;
    lane_bytes_t bytes;

    windows  = mask;
    bytes    = windows[$clog2(Vlen/RowBytes)'(number>>width)];
    halves   = bytes;
    quarters = bytes;
    half     = halves[number[0]];
    quarter  = quarters[number[1:0]];
    if (width == Width16) begin
      for (int i = 0; i < VectorLanes; i++) bytes[i] = {{2{half[i][1]}}, {2{half[i][0]}}};
    end else if (width == Width32) begin
      for (int i = 0; i < VectorLanes; i++) bytes[i] = {4{quarter[i]}};
    end
    return bytes;
  endfunction

  row_index_t number_q, last_number;
  byte_index_t last_byte;
  logic [$bits(row_index_t)+$bits(byte_index_t)-1:0] length;  // In bytes; the longest wraps to 0.
  logic masked;

  always_ff @(posedge clk_i) begin
    if (!rst_ni || restart_i) number_q <= '0;
    else if (advance_i) number_q <= number_q + 1'b1;
  end

  assign length = plan_i.mask_logic ? ($bits(length)'(command_i.vl) + 7) >> 3
                                    : $bits(length)'(command_i.vl) << plan_i.lane_op.width;
  assign {last_number, last_byte} = length - 1'b1;

  assign number_o     = number_q;
  assign last_o       = number_q == last_number || command_i.vl == '0;
  assign masked       = !command_i.instruction.unmasked;
  assign reads_o[0]   = '{thread: command_i.thread, row: row_of(plan_i.a, number_q)};
  assign reads_o[1]   = '{thread: command_i.thread, row: row_of(plan_i.b, number_q)};
  assign reads_o[2]   = '{thread: command_i.thread, row: row_of(plan_i.c, number_q)};
  assign result_row_o = row_of(plan_i.result, number_q);

  always_comb begin
    released_o = '0;
    if (valid_i) begin
      released_o = ~vreg_set_t'(masked);
      released_o &= ~still_needed(plan_i.a, number_q, last_number);
      released_o &= ~still_needed(plan_i.b, number_q, last_number);
      released_o &= ~still_needed(plan_i.c, number_q, last_number);
    end
  end

  always_comb begin
    permitted_o = 1'b0;
    if (valid_i) begin
      permitted_o = permits_i.may_write[register_of(plan_i.result, number_q)];
      permitted_o &= !masked || permits_i.may_read[0];
      permitted_o &= readable(plan_i.a, number_q, permits_i.may_read);
      permitted_o &= readable(plan_i.b, number_q, permits_i.may_read);
      permitted_o &= readable(plan_i.c, number_q, permits_i.may_read);
    end
  end

  always_comb begin
    completes_o = 1'b0;
    body_o      = '0;
    active_o    = '0;
    flags_o     = '0;
    if (valid_i && command_i.vl != '0) begin
      completes_o = register_of(plan_i.result, number_q) !=
                    register_of(plan_i.result, number_q + 1'b1) || last_o;
      body_o      = last_o ? {RowBytes{1'b1}} >> ~last_byte : '1;
      active_o    = body_o;
      if (masked) begin
        flags_o = mask_bytes(mask_i, number_q, plan_i.lane_op.width);
        if (!plan_i.mask_is_flag) {active_o, flags_o} = {body_o & flags_o, row_mask_t'(0)};
      end
      if (plan_i.mask_logic && last_o) flags_o = body_o & ~(body_o >> 1);
    end
  end
endmodule

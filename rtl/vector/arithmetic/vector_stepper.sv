// Steps through the beats of the shown instruction. In each cycle in which the permits allow and
// `beat_o` is free, it reads the next beat's rows; they and `beat_o` show from the cycle after.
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

    input  logic             op_valid_i,
    output logic             op_ready_o,
    input  vector_op_t       op_i,
    input  arithmetic_plan_t plan_i,
    input  permits_t         permits_i,
    output vreg_set_t        released_o,

    output row_read_t  reads_o[3],
    output mask_read_t mask_read_o,
    input  row_t       mask_i,

    output logic          beat_valid_o,
    input  logic          beat_ready_i,
    output fetched_beat_t beat_o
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
  function automatic row_mask_t mask_bytes(row_t mask, row_index_t number, width_t width);
    logic [7:0][RowBytes-1:0] windows;
    logic [1:0][VectorLanes-1:0][1:0] halves;
    logic [3:0][VectorLanes-1:0] quarters;
    logic [VectorLanes-1:0][1:0] half;
    logic [VectorLanes-1:0] quarter;
    lane_bytes_t bytes;

    windows  = mask;
    bytes    = windows[3'(number>>width)];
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

  vector_command_t command;
  row_index_t number_q, last_number;
  byte_index_t last_byte;
  logic [$bits(row_index_t)+$bits(byte_index_t)-1:0] length;  // In bytes; the longest wraps to 0.
  length_t first;
  logic masked, last, permitted, steps;

  assign command = op_i.command;
  assign length = plan_i.mask_logic ? ($bits(length)'(command.vl) + 7) >> 3
                                    : $bits(length)'(command.vl) << plan_i.lane_op.width;
  assign {last_number, last_byte} = length - 1'b1;

  assign first       = vector_row_pkg::first_element(8'(number_q), plan_i.lane_op.width);
  assign last        = number_q == last_number || command.vl == '0;
  assign masked      = !command.instruction.unmasked;
  assign steps       = permitted && (!beat_valid_o || beat_ready_i);
  assign op_ready_o  = steps && last;
  assign mask_read_o = '{thread: command.thread, element: first};

  function automatic row_read_t read_of(group_walk_t walk);
    return '{valid: steps && walk.used, thread: command.thread, row: row_of(walk, number_q)};
  endfunction

  always_comb begin
    reads_o[0] = read_of(plan_i.a);
    reads_o[1] = read_of(plan_i.b);
    reads_o[2] = read_of(plan_i.c);
  end

  always_comb begin
    released_o = '0;
    if (op_valid_i) begin
      released_o = ~vreg_set_t'(masked);
      released_o &= ~still_needed(plan_i.a, number_q, last_number);
      released_o &= ~still_needed(plan_i.b, number_q, last_number);
      released_o &= ~still_needed(plan_i.c, number_q, last_number);
    end
  end

  always_comb begin
    permitted = 1'b0;
    if (op_valid_i) begin
      permitted = permits_i.may_write[register_of(plan_i.result, number_q)];
      permitted &= !masked || permits_i.may_read[0];
      permitted &= readable(plan_i.a, number_q, permits_i.may_read);
      permitted &= readable(plan_i.b, number_q, permits_i.may_read);
      permitted &= readable(plan_i.c, number_q, permits_i.may_read);
    end
  end

  always_ff @(posedge clk_i) begin
    if (beat_ready_i) beat_valid_o <= 1'b0;
    if (steps) begin : fetch
      row_mask_t body, active, flags;

      body   = command.vl == '0 ? '0 : last ? {RowBytes{1'b1}} >> ~last_byte : '1;
      active = body;
      flags  = masked ? mask_bytes(mask_i, number_q, plan_i.lane_op.width) : '0;
      if (masked && !plan_i.mask_is_flag) {active, flags} = {body & flags, row_mask_t'(0)};
      if (plan_i.mask_logic && last) flags = body & ~(body >> 1);

      beat_valid_o <= 1'b1;
      number_q     <= last ? '0 : number_q + 1'b1;
      beat_o <= '{
          plan: plan_i,
          conversion: '{
              format: fp_pkg::format_e'(command.instruction.funct6[2:0]),
              bias: command.scalar[5:0],
              stochastic: command.instruction.funct6[3],
              seed: op_i.seed,
              index: command.scalar[63:32] + 32'(first)
          },
          tag: op_i.tag,
          thread: command.thread,
          number: 8'(number_q),
          row: row_of(plan_i.result, number_q),
          completes: last || register_of(plan_i.result, number_q) !=
                             register_of(plan_i.result, number_q + 1'b1),
          last: last,
          empty: command.vl == '0,
          body: body,
          active: active,
          flags: flags
      };
    end
    if (!rst_ni) {beat_valid_o, number_q} <= '0;
  end
endmodule

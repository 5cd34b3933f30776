// The permutations that move one element in a cycle: gathers, vcompress, viota and the scalar
// moves. `step_o` is combinational. A gather reads each index a cycle before it uses it, so it
// takes one more.
module vector_permute_elements
  import config_pkg::*;
  import vector_pkg::*;
  import vector_row_pkg::*;
  import vector_permute_pkg::*;
(
    input logic clk_i,

    input logic        valid_i,
    input permute_op_e operation_i,
    input vector_op_t  op_i,
    input mask_t       mask_i,
    input length_t     step_i,

    output row_index_t reads_o[2],
    input  row_t       rows_i[2],
    output step_t      step_o
);
  vector_command_t command;
  vector_instruction_t in;
  logic gathers, selected;
  width_t index_width;
  length_t element, count_q, count;  // `count` is of the selected elements before this one.
  logic [31:0] index_q;
  byte_index_t data_place, index_place;

  assign command = op_i.command;
  assign in = command.instruction;
  assign gathers = operation_i inside {Gather, GatherBy16};
  assign element = step_i - length_t'(gathers);
  assign count = step_i == '0 ? '0 : count_q;
  assign index_width = operation_i == GatherBy16 ? 2'd1 : command.width;
  assign index_place = place_of_element(in.vs1, step_i, index_width);
  assign data_place =
      place_of_element(in.vs2, gathers ? length_t'(index_q) : step_i, command.width);

  assign reads_o[0] = row_of_place(data_place);
  assign reads_o[1] = gathers ? row_of_place(index_place) :
                      row_of_bit(operation_i == Iota ? in.vs2 : in.vs1, step_i);

  always_comb begin
    automatic logic [31:0] value = element_in(rows_i[0], data_place, command.width);
    automatic logic writes = element < command.vl && (in.unmasked || mask_bit(mask_i, element));
    automatic length_t target = element;

    step_o = '0;
    selected = writes && bit_in(rows_i[1], step_i);
    step_o.last = gathers ? step_i == command.vl : step_i + 1'b1 >= command.vl;

    case (operation_i)
      Compress:       {writes, target} = {selected, count};
      Iota:           value = 32'(count);
      MoveFromScalar: {step_o.last, value} = {1'b1, command.scalar[31:0]};
      MoveToScalar:   {step_o.last, writes} = 2'b10;
      default:        if (index_q >= 32'(group_bytes(command.group)) >> command.width) value = '0;
    endcase

    step_o.write =
        element_write('0, '0, place_of_element(in.vd, target, command.width), command.width, value);
    step_o.write.valid = writes;
    case (command.width)
      2'd0:    step_o.value = xlen_t'(signed'(value[7:0]));
      2'd1:    step_o.value = xlen_t'(signed'(value[15:0]));
      default: step_o.value = xlen_t'(signed'(value));
    endcase
    if (!valid_i) step_o = '0;
  end

  always_ff @(posedge clk_i) begin
    if (valid_i) begin
      index_q <= element_in(rows_i[1], index_place, index_width);
      count_q <= count + length_t'(selected);
    end
  end
endmodule

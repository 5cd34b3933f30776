// The instructions that scan a mask, 32 bits in a cycle: vcpop, vfirst, vmsbf, vmsif and vmsof.
// `step_o` is combinational, for word `word_i` of the mask.
module vector_permute_bits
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
    input length_t     word_i,

    output row_index_t reads_o[2],
    input  row_t       rows_i[2],
    output step_t      step_o
);
  typedef struct packed {
    logic    found;
    length_t total;  // The set bits so far, or for vfirst the bits before the first.
  } progress_t;

  vector_instruction_t in;
  byte_index_t source_place, result_place;
  progress_t progress_q, progress_d;

  assign in           = op_i.command.instruction;
  assign source_place = place_of_element(in.vs2, word_i, 2'd2);
  assign result_place = place_of_element(in.vd, word_i, 2'd2);
  assign reads_o[0]   = row_of_place(source_place);
  assign reads_o[1]   = row_of_place(result_place);

  always_comb begin
    automatic progress_t progress = word_i == '0 ? '0 : progress_q;
    automatic length_t left = op_i.command.vl - (word_i << 5);
    automatic logic [31:0] body = left >= length_t'(32) ? '1 : ~(32'hFFFF_FFFF << left[4:0]);
    automatic logic [31:0] active =
        in.unmasked ? body : body & mask_i[32*(32'(word_i)%(Vlen/32))+:32];
    automatic logic [31:0] set = element_in(rows_i[0], source_place, 2'd2) & active;
    automatic logic [31:0] through_first = progress.found ? '0 : set ^ (set - 1'b1);
    automatic logic [31:0] before_first = through_first & ~set;
    automatic logic [31:0] result;
    step_o = '0;

    case (operation_i)
      SetBeforeFirst: result = before_first;
      SetOnlyFirst:   result = through_first & set;
      default:        result = through_first;
    endcase
    result = result & active | element_in(rows_i[1], result_place, 2'd2) & ~active;

    progress_d.found   = progress.found || set != '0;
    progress_d.total =
        progress.total + length_t'($countones(operation_i == CountBits ? set : before_first));
    step_o.write       = element_write('0, '0, result_place, 2'd2, result);
    step_o.write.valid = !(operation_i inside {CountBits, FindFirst}) && active != '0;
    step_o.value       = operation_i == FindFirst && !progress_d.found ? '1 :
                         xlen_t'(progress_d.total);
    step_o.last        = left <= length_t'(32);
    if (!valid_i) step_o = '0;
  end

  always_ff @(posedge clk_i) if (valid_i) progress_q <= progress_d;
endmodule

// The instructions that scan a mask, 32 bits in a step: vcpop, vfirst, vmsbf, vmsif and vmsof.
module vector_permute_bits
  import config_pkg::*;
  import vector_pkg::*;
  import vector_row_pkg::*;
  import vector_permute_pkg::*;
(
    input logic clk_i,

    input  logic     reads_i,
    input  step_t    reading_i,
    output sources_t sources_o,

    input  logic     writes_i,
    input  step_t    writing_i,
    input  row_t     rows_i[2],
    output length_t  mask_element_o,
    input  row_t     mask_i,
    output outcome_t outcome_o
);
  typedef struct packed {
    logic    found;
    length_t total;  // The set bits so far, or for vfirst the bits before the first.
  } progress_t;

  function automatic byte_index_t place_of_word(logic [4:0] register, length_t word);
    return place_of_element(register, word, 2'd2);
  endfunction

  // Reading.
  length_t left, left_q;  // Elements, from this word on.

  assign left = reading_i.command.vl - (reading_i.number << 5);
  assign sources_o.last = left <= length_t'(32);
  assign sources_o.rows = {
    row_of_place(place_of_word(reading_i.command.instruction.vd, reading_i.number)),
    row_of_place(place_of_word(reading_i.command.instruction.vs2, reading_i.number))
  };

  always_ff @(posedge clk_i) if (reads_i) left_q <= left;

  // Writing. The word has the same place in every register's row.
  permute_op_e operation;
  byte_index_t place;
  progress_t progress_q, progress_d;

  assign operation      = writing_i.operation;
  assign place          = place_of_word(writing_i.command.instruction.vd, writing_i.number);
  assign mask_element_o = writing_i.number << 5;

  always_comb begin
    automatic progress_t progress = writing_i.number == '0 ? '0 : progress_q;
    automatic logic [31:0] body = left_q >= length_t'(32) ? '1 : ~(32'hFFFF_FFFF << left_q[4:0]);
    automatic logic [31:0] active =
        writing_i.command.instruction.unmasked ? body : body & element_in(mask_i, place, 2'd2);
    automatic logic [31:0] set = element_in(rows_i[0], place, 2'd2) & active;
    automatic logic [31:0] through_first = progress.found ? '0 : set ^ (set - 1'b1);
    automatic logic [31:0] before_first = through_first & ~set;
    automatic logic [31:0] result;

    case (operation)
      SetBeforeFirst: result = before_first;
      SetOnlyFirst:   result = through_first & set;
      default:        result = through_first;
    endcase
    result = result & active | element_in(rows_i[1], place, 2'd2) & ~active;

    progress_d.found = progress.found || set != '0;
    progress_d.total =
        progress.total + length_t'($countones(operation == CountBits ? set : before_first));

    outcome_o = '0;
    if (writes_i) begin
      outcome_o.write       = element_write('0, '0, place, 2'd2, result);
      outcome_o.write.valid = !(operation inside {CountBits, FindFirst}) && active != '0;
      outcome_o.value = operation == FindFirst && !progress_d.found ? '1 : 32'(progress_d.total);
    end
  end

  always_ff @(posedge clk_i) if (writes_i) progress_q <= progress_d;
endmodule

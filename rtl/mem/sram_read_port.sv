// A wide read port: one line a cycle, corrected, one cycle after its grant.
module sram_read_port
  import mem_pkg::*;
  import secded_pkg::*;
  import sram_pkg::*;
(
    input  logic                    clk_i,
    input  logic                    valid_i,
    input  offset_t                 offset_i,
    output line_t                   data_o,
    output claim_t                  claim_o,
    input  logic                    grant_i,
    input  codeword_t               bank_data_i[LineWords],
    output port_errors_t            errors_o,
    output trace_pkg::line_record_t record_o
);
  logic valid_q;
  line_index_t line_q;

  assign claim_o = '{valid: valid_i, line: line_of(offset_i), reads: '1, default: '0};

  always_ff @(posedge clk_i) begin
    valid_q <= grant_i;
    line_q  <= claim_o.line;
  end

  always_comb begin
    automatic decoded_t decoded = 'x;
    data_o   = 'x;
    errors_o = '{line: line_q, default: '0};
    if (valid_q) begin
      for (int word = 0; word < LineWords; word++) begin
        decoded = decode(bank_data_i[word]);
        data_o[64*word+:64] = decoded.data;
        errors_o.corrected[word] = decoded.corrected;
        errors_o.uncorrectable[word] = decoded.uncorrectable;
      end
    end
  end

  assign record_o = '{valid: valid_q, offset: offset_of(line_q, '0), mask: '1, data: data_o};
endmodule

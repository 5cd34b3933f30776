// Sums the flips that the ports met in a cycle, and reports them in the next. Of several
// uncorrectable words, it names the lowest one of the lowest port.
module sram_error_log
  import mem_pkg::*;
  import sram_pkg::*;
(
    input  logic         clk_i,
    input  logic         rst_ni,
    input  port_errors_t errors_i[Ports],
    output ecc_events_t  events_o
);
  port_errors_t errors_q[Ports];

  always_ff @(posedge clk_i) begin
    for (int port = 0; port < Ports; port++) errors_q[port] <= rst_ni ? errors_i[port] : '0;
  end

  function automatic word_select_t lowest(word_mask_t words);
    word_select_t found = '0;
    for (int word = LineWords - 1; word >= 0; word--) begin
      if (words[word]) found = word_select_t'(word);
    end
    return found;
  endfunction

  always_comb begin
    automatic logic [Ports-1:0][LineWords-1:0] corrected;
    events_o = '0;
    for (int port = Ports - 1; port >= 0; port--) begin
      corrected[port] = errors_q[port].corrected;
      if (errors_q[port].uncorrectable != '0) begin
        events_o.uncorrectable = 1'b1;
        events_o.offset = offset_of(errors_q[port].line, lowest(errors_q[port].uncorrectable));
      end
    end
    events_o.corrected = 8'($countones(corrected));
  end
endmodule

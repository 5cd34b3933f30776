// Sums the flips that the channels met in a cycle, and reports them in the next. Of several
// uncorrectable words, it names the lowest one of the lowest channel.
module sram_error_log
  import mem_pkg::*;
  import sram_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_ni,
    input  errors_t     errors_i[Channels],
    output ecc_events_t events_o
);
  errors_t errors_q[Channels];

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Channels; i++) errors_q[i] <= rst_ni ? errors_i[i] : '0;
  end

  function automatic word_select_t lowest(word_mask_t words);
    word_select_t found = '0;
    for (int word = LineWords - 1; word >= 0; word--) begin
      if (words[word]) found = word_select_t'(word);
    end
    return found;
  endfunction

  always_comb begin
    automatic logic [Channels-1:0][LineWords-1:0] corrected;
    events_o = '0;
    for (int i = Channels - 1; i >= 0; i--) begin
      corrected[i] = errors_q[i].corrected;
      if (errors_q[i].uncorrectable != '0) begin
        events_o.uncorrectable = 1'b1;
        events_o.offset = offset_of(errors_q[i].line, lowest(errors_q[i].uncorrectable));
      end
    end
    events_o.corrected = 8'($countones(corrected));
  end
endmodule

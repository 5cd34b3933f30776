// Tells the harness the sizes of the configuration, so that config_pkg stays their one source.
module node_sizes
  import config_pkg::*;
(
    output int unsigned threads_o,
    output int unsigned issue_width_o,
    output int unsigned sram_bytes_o,
    output int unsigned line_bytes_o,
    output int unsigned mxu_rows_o,
    output int unsigned mxu_cols_o,
    output int unsigned mxu_acc_rows_o,
    output int unsigned vlen_o,
    output int unsigned vector_lanes_o,
    output xlen_t       sram_base_o
);
  assign threads_o = Threads;
  assign issue_width_o = IssueWidth;
  assign sram_bytes_o = SramBytes;
  assign line_bytes_o = LineBytes;
  assign mxu_rows_o = Cfg.mxu_rows;
  assign mxu_cols_o = Cfg.mxu_cols;
  assign mxu_acc_rows_o = Cfg.mxu_acc_rows;
  assign vlen_o = Vlen;
  assign vector_lanes_o = Cfg.vector_lanes;
  assign sram_base_o = SramBase;
endmodule

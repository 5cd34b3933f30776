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
    output int unsigned flit_bytes_o,
    output int unsigned mesh_side_o,
    output int unsigned mesh_buffers_o,
    output int unsigned dma_queue_o,
    output int unsigned dma_pieces_o,
    output int unsigned dma_buffer_bytes_o,
    output int unsigned ttp_links_o,
    output int unsigned ttp_replay_bytes_o,
    output int unsigned ttp_receive_bytes_o,
    output int unsigned ttp_requests_o,
    output int unsigned ttp_answers_o,
    output int unsigned ttp_peers_o,
    output int unsigned ttp_windows_o,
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
  assign flit_bytes_o = Cfg.flit_bytes;
  assign mesh_side_o = Cfg.mesh_side;
  assign mesh_buffers_o = Cfg.mesh_buffers;
  assign dma_queue_o = Cfg.dma_queue;
  assign dma_pieces_o = Cfg.dma_pieces;
  assign dma_buffer_bytes_o = Cfg.dma_buffer_bytes;
  assign ttp_links_o = Cfg.ttp_links;
  assign ttp_replay_bytes_o = Cfg.ttp_replay_bytes;
  assign ttp_receive_bytes_o = Cfg.ttp_receive_bytes;
  assign ttp_requests_o = Cfg.ttp_requests;
  assign ttp_answers_o = Cfg.ttp_answers;
  assign ttp_peers_o = Cfg.ttp_peers;
  assign ttp_windows_o = Cfg.ttp_windows;
  assign sram_base_o = SramBase;
endmodule

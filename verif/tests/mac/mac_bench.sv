// MACs of 4, 8 and 64 B side by side. `width_i` says which of them, from 0, has the ports.
module mac_bench (
    input  logic [1:0]   width_i,
    input  logic         clk_i,
    input  logic         rst_ni,
    input  logic         tx_tvalid_i,
    output logic         tx_tready_o,
    input  logic [511:0] tx_tdata_i,
    input  logic [63:0]  tx_tkeep_i,
    input  logic         tx_tlast_i,
    output logic [15:0]  tx_dropped_o,
    output logic         rx_tvalid_o,
    input  logic         rx_tready_i,
    output logic [511:0] rx_tdata_o,
    output logic [63:0]  rx_tkeep_o,
    output logic         rx_tlast_o,
    output logic         rx_tuser_o,
    output logic [15:0]  rx_dropped_o,
    input  logic         gmii_tx_clk_i,
    output logic [7:0]   gmii_txd_o,
    output logic         gmii_tx_en_o,
    input  logic         gmii_rx_clk_i,
    input  logic [7:0]   gmii_rxd_i,
    input  logic         gmii_rx_dv_i,
    input  logic         gmii_rx_er_i
);
  logic [511:0] data[3];
  logic [63:0] keep[3];
  logic [15:0] tx_dropped[3], rx_dropped[3];
  logic [7:0] txd[3];
  logic [2:0] ready, valid, last, user, tx_en;

  for (genvar width = 0; width < 3; width++) begin : g_width
    localparam int unsigned DataBytes = width == 2 ? 64 : 4 << width;
    logic [8*DataBytes-1:0] own_data;
    logic [DataBytes-1:0] own_keep;

    eth_mac #(
        .DataBytes(DataBytes)
    ) u_mac (
        .rst_ni(rst_ni && width_i == width),
        .tx_tready_o(ready[width]),
        .tx_tdata_i(tx_tdata_i[8*DataBytes-1:0]),
        .tx_tkeep_i(tx_tkeep_i[DataBytes-1:0]),
        .tx_dropped_o(tx_dropped[width]),
        .rx_tvalid_o(valid[width]),
        .rx_tdata_o(own_data),
        .rx_tkeep_o(own_keep),
        .rx_tlast_o(last[width]),
        .rx_tuser_o(user[width]),
        .rx_dropped_o(rx_dropped[width]),
        .gmii_txd_o(txd[width]),
        .gmii_tx_en_o(tx_en[width]),
        .*
    );

    assign data[width] = 512'(own_data);
    assign keep[width] = 64'(own_keep);
  end

  assign tx_tready_o  = ready[width_i];
  assign tx_dropped_o = tx_dropped[width_i];
  assign rx_tvalid_o  = valid[width_i];
  assign rx_tdata_o   = data[width_i];
  assign rx_tkeep_o   = keep[width_i];
  assign rx_tlast_o   = last[width_i];
  assign rx_tuser_o   = user[width_i];
  assign rx_dropped_o = rx_dropped[width_i];
  assign gmii_txd_o   = txd[width_i];
  assign gmii_tx_en_o = tx_en[width_i];
endmodule

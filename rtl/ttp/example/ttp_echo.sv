// An example of the TTPoE block by itself: a node on RGMII pins that sends every payload back to
// where it came from. verif/tests/mac/echo_test.cpp is its bench.
module ttp_echo
  import ttp_port_pkg::*;
#(
    parameter int unsigned ClockMhz  = 50,
    parameter int unsigned DataBytes = 4
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  peer_t       node_i,
    input  logic [31:0] seed_i,          // Different after each reset.
    output logic        running_o,
    output logic        failed_o,        // A link has reported an error.

    input  logic        tx_clk_i,        // 125 MHz.
    input  logic        tx_pin_clk_i,    // The same, 2 ns later.
    output logic        rgmii_tx_clk_o,
    output logic [3:0]  rgmii_txd_o,
    output logic        rgmii_tx_ctl_o,
    input  logic        rgmii_rx_clk_i,
    input  logic [3:0]  rgmii_rxd_i,
    input  logic        rgmii_rx_ctl_i
);
  typedef struct packed {
    logic                   valid;
    logic [8*DataBytes-1:0] data;
    logic [DataBytes-1:0]   keep;
    logic                   last;
  } stream_t;

  logic [7:0] gmii_txd, gmii_rxd;
  logic gmii_tx_en, gmii_rx_dv, gmii_rx_er;
  stream_t tx, rx, echo;
  logic tx_ready, rx_ready, rx_damaged, echo_ready;
  peer_t peer;
  channel_t channel;
  logic [Channels-1:0] room;
  logic [15:0] awaddr;
  logic [31:0] wdata;
  logic awvalid, awready, wvalid, wready, bvalid, status_valid, tick;
  status_t status;
  logic [$clog2(ClockMhz)-1:0] cycles_q;

  assign tick = cycles_q == $bits(cycles_q)'(ClockMhz - 1);

  always_ff @(posedge clk_i) begin
    cycles_q <= !rst_ni || tick ? '0 : cycles_q + 1'b1;
    failed_o <= rst_ni && (failed_o || (status_valid && status.error));
  end

  eth_rgmii u_rgmii (
      .gmii_tx_clk_i(tx_clk_i),
      .gmii_txd_i(gmii_txd),
      .gmii_tx_en_i(gmii_tx_en),
      .gmii_rxd_o(gmii_rxd),
      .gmii_rx_dv_o(gmii_rx_dv),
      .gmii_rx_er_o(gmii_rx_er),
      .*
  );

  ttp_echo_setup u_setup (
      .done_o(running_o),
      .awvalid_o(awvalid),
      .awready_i(awready),
      .awaddr_o(awaddr),
      .wvalid_o(wvalid),
      .wready_i(wready),
      .wdata_o(wdata),
      .bvalid_i(bvalid),
      .*
  );

  // Outputs that are not named below are left open.
  /* verilator lint_off PINMISSING */
  eth_mac #(
      .DataBytes(DataBytes)
  ) u_mac (
      .clk_i,
      .rst_ni,
      .tx_tvalid_i(tx.valid),
      .tx_tready_o(tx_ready),
      .tx_tdata_i(tx.data),
      .tx_tkeep_i(tx.keep),
      .tx_tlast_i(tx.last),
      .rx_tvalid_o(rx.valid),
      .rx_tready_i(rx_ready),
      .rx_tdata_o(rx.data),
      .rx_tkeep_o(rx.keep),
      .rx_tlast_o(rx.last),
      .rx_tuser_o(rx_damaged),
      .gmii_tx_clk_i(tx_clk_i),
      .gmii_txd_o(gmii_txd),
      .gmii_tx_en_o(gmii_tx_en),
      .gmii_rx_clk_i(rgmii_rx_clk_i),
      .gmii_rxd_i(gmii_rxd),
      .gmii_rx_dv_i(gmii_rx_dv),
      .gmii_rx_er_i(gmii_rx_er)
  );

  ttp_endpoint #(
      .DataBytes(DataBytes),
      .Links(8),
      .ReplayBytes(16 * 1024),
      .ReceiveBytes(4 * 1024),
      .Remote(1'b0)
  ) u_endpoint (
      .clk_i,
      .rst_ni,
      .tick_i(tick),

      .s_axil_awvalid_i(awvalid),
      .s_axil_awready_o(awready),
      .s_axil_awaddr_i(awaddr),
      .s_axil_wvalid_i(wvalid),
      .s_axil_wready_o(wready),
      .s_axil_wdata_i(wdata),
      .s_axil_wstrb_i('1),
      .s_axil_bvalid_o(bvalid),
      .s_axil_bready_i(1'b1),

      .mac_rx_tvalid_i(rx.valid),
      .mac_rx_tready_o(rx_ready),
      .mac_rx_tdata_i(rx.data),
      .mac_rx_tkeep_i(rx.keep),
      .mac_rx_tlast_i(rx.last),
      .mac_rx_tuser_i(rx_damaged),
      .mac_tx_tvalid_o(tx.valid),
      .mac_tx_tready_i(tx_ready),
      .mac_tx_tdata_o(tx.data),
      .mac_tx_tkeep_o(tx.keep),
      .mac_tx_tlast_o(tx.last),

      // The echo. It takes a payload only from a channel that has room to send it back.
      .receive_channels_i(room),
      .receive_tvalid_o(echo.valid),
      .receive_tready_i(echo_ready),
      .receive_tdata_o(echo.data),
      .receive_tkeep_o(echo.keep),
      .receive_tlast_o(echo.last),
      .receive_tdest_o(peer),
      .receive_tid_o(channel),
      .send_room_o(room),
      .send_tvalid_i(echo.valid),
      .send_tready_o(echo_ready),
      .send_tdata_i(echo.data),
      .send_tkeep_i(echo.keep),
      .send_tlast_i(echo.last),
      .send_tdest_i(peer),
      .send_tid_i(channel),
      .send_tuser_i('0),

      .status_tvalid_o(status_valid),
      .status_tready_i(1'b1),
      .status_tdata_o(status),

      // Not used: register reads, other frames and remote access.
      .s_axil_arvalid_i(1'b0),
      .s_axil_araddr_i('0),
      .s_axil_rready_i(1'b1),
      .other_rx_tready_i(1'b1),
      .other_tx_tvalid_i(1'b0),
      .other_tx_tdata_i('0),
      .other_tx_tkeep_i('0),
      .other_tx_tlast_i(1'b0),
      .request_valid_i(1'b0),
      .request_peer_i('0),
      .request_access_i('0),
      .request_context_i('0),
      .request_data_i('0),
      .request_last_i(1'b0),
      .completion_ready_i(1'b0),
      .access_ready_i(1'b0),
      .result_valid_i(1'b0),
      .result_slot_i('0),
      .result_outcome_i('0),
      .result_data_i('0),
      .result_last_i(1'b0)
  );
  /* verilator lint_on PINMISSING */
endmodule

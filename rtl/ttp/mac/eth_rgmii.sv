// GMII to RGMII, at a gigabit. A byte's low half goes with the rising edge. The control pin carries
// "valid" on that edge, and "valid xor error" on the other.
module eth_rgmii (
    input  logic       gmii_tx_clk_i,
    input  logic       tx_pin_clk_i,    // gmii_tx_clk_i, 2 ns later unless the PHY adds the delay.
    input  logic [7:0] gmii_txd_i,
    input  logic       gmii_tx_en_i,
    output logic [7:0] gmii_rxd_o,      // In the domain of rgmii_rx_clk_i.
    output logic       gmii_rx_dv_o,
    output logic       gmii_rx_er_o,

    output logic       rgmii_tx_clk_o,
    output logic [3:0] rgmii_txd_o,
    output logic       rgmii_tx_ctl_o,
    input  logic       rgmii_rx_clk_i,  // Its edges lie in the middle of the data.
    input  logic [3:0] rgmii_rxd_i,
    input  logic       rgmii_rx_ctl_i
);
  logic second_control;

  eth_ddr_output u_tx_clock (
      .clk_i(tx_pin_clk_i),
      .rising_i(1'b1),
      .falling_i(1'b0),
      .pins_o(rgmii_tx_clk_o)
  );

  eth_ddr_output #(
      .Bits(5)
  ) u_tx (
      .clk_i(gmii_tx_clk_i),
      .rising_i({gmii_tx_en_i, gmii_txd_i[3:0]}),
      .falling_i({gmii_tx_en_i, gmii_txd_i[7:4]}),
      .pins_o({rgmii_tx_ctl_o, rgmii_txd_o})
  );

  eth_ddr_input #(
      .Bits(5)
  ) u_rx (
      .clk_i(rgmii_rx_clk_i),
      .pins_i({rgmii_rx_ctl_i, rgmii_rxd_i}),
      .rising_o({gmii_rx_dv_o, gmii_rxd_o[3:0]}),
      .falling_o({second_control, gmii_rxd_o[7:4]})
  );

  assign gmii_rx_er_o = gmii_rx_dv_o ^ second_control;
endmodule

// A wormhole router with five sides and a crossbar for each class. A flit whose way is free leaves
// one cycle after it came, and each side moves one a cycle each way. Every output is a register.
module noc_router
  import noc_pkg::*;
(
    input  logic   clk_i,
    input  logic   rst_ni,
    output logic   ready_o,  // The table is full. No flit or route may come before.
    input  place_t place_i,
    input  route_t route_i,

    // By side_e. Tie an input that leads nowhere to 0.
    input  link_t links_i[Sides],
    output link_t links_o[Sides]
);
  stop_t destinations[Sides];
  side_e looked_up[Sides];

  noc_table u_table (
      .clk_i,
      .rst_ni,
      .ready_o,
      .place_i,
      .route_i,
      .destinations_i(destinations),
      .sides_o       (looked_up)
  );

  // The oldest flit of each input and class.
  logic [Classes-1:0] head_valid[Sides], credits[Sides];
  side_e head_sides[Sides][Classes];
  flit_t head_flits[Sides][Classes];
  logic [Sides-1:0] grants[Sides][Classes];  // By output and class: a bit for each input.

  for (genvar in = 0; in < Sides; in++) begin : g_input
    logic [Classes-1:0] ready;

    assign destinations[in] = links_i[in].flit.header.destination;
    for (genvar c = 0; c < Classes; c++) begin : g_class
      assign ready[c] = head_valid[in][c] && grants[head_sides[in][c]][c][in];
    end

    noc_input u_input (
        .clk_i,
        .rst_ni,
        .link_i   (links_i[in]),
        .side_i   (looked_up[in]),
        .credits_o(credits[in]),
        .valid_o  (head_valid[in]),
        .ready_i  (ready),
        .sides_o  (head_sides[in]),
        .flits_o  (head_flits[in])
    );
  end

  for (genvar out = 0; out < Sides; out++) begin : g_output
    logic [Classes-1:0] valid, ready;
    flit_t flits[Classes];

    for (genvar c = 0; c < Classes; c++) begin : g_class
      logic [Sides-1:0] wanted;
      logic [$clog2(Sides)-1:0] chosen;

      for (genvar in = 0; in < Sides; in++) begin : g_input
        assign wanted[in] = head_valid[in][c] && head_sides[in][c] == side_e'(out);
      end

      packet_arbiter #(
          .Inputs(Sides)
      ) u_arbiter (
          .clk_i,
          .rst_ni,
          .valid_i (wanted),
          .ready_o (grants[out][c]),
          .chosen_o(chosen),
          .valid_o (valid[c]),
          .ready_i (ready[c]),
          .last_i  (flits[c].header.last)
      );

      assign flits[c] = head_flits[chosen][c];
    end

    noc_output u_output (
        .clk_i,
        .rst_ni,
        .valid_i          (valid),
        .ready_o          (ready),
        .flits_i          (flits),
        .granted_credits_i(links_i[out].credits),
        .own_credits_i    (credits[out]),
        .link_o           (links_o[out])
    );
  end
endmodule

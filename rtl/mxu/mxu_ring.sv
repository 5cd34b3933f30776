// The bookkeeping of a ring buffer whose writer and reader are pipelines that cannot stall. Each
// slot in turn is reserved, filled, taken and freed. Depth is a power of two; all outputs follow
// from registers alone.
module mxu_ring #(
    parameter  int unsigned Depth    = 4,
    localparam int unsigned SlotBits = $clog2(Depth)
) (
    input  logic                clk_i,
    input  logic                rst_ni,
    output logic                can_reserve_o,
    input  logic                reserve_i,
    output logic [SlotBits-1:0] reserve_slot_o,
    input  logic                fill_i,
    output logic [SlotBits-1:0] fill_slot_o,
    output logic                can_take_o,
    input  logic                take_i,
    output logic [SlotBits-1:0] take_slot_o,
    input  logic                free_i
);
  // One bit more than a slot's number tells a full ring from an empty one.
  typedef logic [SlotBits:0] count_t;

  count_t reserved_q, filled_q, taken_q, freed_q;

  assign can_reserve_o  = reserved_q != (freed_q ^ count_t'(Depth));
  assign can_take_o     = taken_q != filled_q;
  assign reserve_slot_o = reserved_q[SlotBits-1:0];
  assign fill_slot_o    = filled_q[SlotBits-1:0];
  assign take_slot_o    = taken_q[SlotBits-1:0];

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      reserved_q <= '0;
      filled_q   <= '0;
      taken_q    <= '0;
      freed_q    <= '0;
    end else begin
      if (reserve_i) reserved_q <= reserved_q + 1'b1;
      if (fill_i) filled_q <= filled_q + 1'b1;
      if (take_i) taken_q <= taken_q + 1'b1;
      if (free_i) freed_q <= freed_q + 1'b1;
    end
  end

`ifndef SYNTHESIS
  never_overflows : assert property (@(posedge clk_i) rst_ni && reserve_i |-> can_reserve_o);
  never_underflows : assert property (@(posedge clk_i) rst_ni && take_i |-> can_take_o);
`endif
endmodule

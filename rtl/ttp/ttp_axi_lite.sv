// An AXI4-Lite subordinate in front of a register bus, one access at a time. An error, or a write
// of less than all four bytes, answers SLVERR. Reads and writes take turns.
module ttp_axi_lite
  import ttp_port_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic        s_axil_awvalid_i,
    output logic        s_axil_awready_o,
    input  logic [15:0] s_axil_awaddr_i,
    input  logic        s_axil_wvalid_i,
    output logic        s_axil_wready_o,
    input  logic [31:0] s_axil_wdata_i,
    input  logic [3:0]  s_axil_wstrb_i,
    output logic        s_axil_bvalid_o,
    input  logic        s_axil_bready_i,
    output logic [1:0]  s_axil_bresp_o,
    input  logic        s_axil_arvalid_i,
    output logic        s_axil_arready_o,
    input  logic [15:0] s_axil_araddr_i,
    output logic        s_axil_rvalid_o,
    input  logic        s_axil_rready_i,
    output logic [31:0] s_axil_rdata_o,
    output logic [1:0]  s_axil_rresp_o,

    output logic              valid_o,
    input  logic              ready_i,
    output register_request_t request_o,
    input  register_reply_t   reply_i
);
  localparam logic [1:0] Okay = 2'b00, SubordinateError = 2'b10;

  typedef enum logic [1:0] {
    Idle,
    Accept,  // The readies come from a register, as AXI allows no path from an input to an output.
    Access,
    Respond
  } state_e;

  state_e state_q;
  logic error_q, write_waits;

  assign write_waits      = s_axil_awvalid_i && s_axil_wvalid_i;
  assign s_axil_awready_o = state_q == Accept && request_o.writes;
  assign s_axil_wready_o  = s_axil_awready_o;
  assign s_axil_arready_o = state_q == Accept && !request_o.writes;
  assign valid_o          = state_q == Access;
  assign s_axil_bvalid_o  = state_q == Respond && request_o.writes;
  assign s_axil_rvalid_o  = state_q == Respond && !request_o.writes;
  assign s_axil_bresp_o   = error_q ? SubordinateError : Okay;
  assign s_axil_rresp_o   = s_axil_bresp_o;

  always_ff @(posedge clk_i) begin
    case (state_q)
      Idle: begin
        if (write_waits || s_axil_arvalid_i) begin
          state_q          <= Accept;
          request_o.writes <= write_waits && !(s_axil_arvalid_i && request_o.writes);
        end
      end
      Accept: begin
        request_o.address <= request_o.writes ? s_axil_awaddr_i : s_axil_araddr_i;
        request_o.data    <= request_o.writes ? s_axil_wdata_i : '0;
        error_q           <= 1'b1;
        state_q           <= request_o.writes && s_axil_wstrb_i != '1 ? Respond : Access;
      end
      Access: if (ready_i) {state_q, error_q, s_axil_rdata_o} <= {Respond, reply_i};
      default: if (request_o.writes ? s_axil_bready_i : s_axil_rready_i) state_q <= Idle;
    endcase
    if (!rst_ni) {state_q, request_o.writes} <= {Idle, 1'b0};
  end
endmodule

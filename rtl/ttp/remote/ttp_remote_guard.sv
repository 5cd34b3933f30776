// The peer list and the windows, and whether they permit a request. Latency 1.
module ttp_remote_guard
  import ttp_port_pkg::*;
  import ttp_remote_pkg::*;
#(
    parameter int unsigned Peers   = 16,
    parameter int unsigned Windows = 8
) (
    input logic clk_i,
    input logic rst_ni,

    // Combinational. The reply is an error for an address that is not one of its registers.
    input  logic              register_valid_i,
    input  register_request_t register_request_i,
    output register_reply_t   register_reply_o,

    input  logic     serve_i,
    input  logic     judge_i,
    input  letter_t  request_i,
    input  logic     well_sized_i,
    output refusal_e refusal_o
);
  localparam logic [7:0] PeerPage = 8'h11, WindowPage = 8'h12;

  typedef struct packed {
    logic [Windows-1:0] windows;
    peer_t              peer;
  } entry_t;

  typedef struct packed {
    logic        writable;
    logic        readable;
    logic [39:0] last;
    logic [39:0] first;
  } window_t;

  entry_t entries_q[Peers];
  window_t windows_q[Windows];

  function automatic refusal_e refusal_of(peer_t peer, message_t request);
    logic [Windows-1:0] open = '0, holding;
    logic [39:0] last = request.address;
    last[11:0] += request.length[11:0] - 1'b1;  // A legal access stays within 4 KiB.
    for (int i = 0; i < Peers; i++) if (entries_q[i].peer == peer) open |= entries_q[i].windows;
    for (int i = 0; i < Windows; i++) begin
      holding[i] = request.address >= windows_q[i].first && last <= windows_q[i].last &&
                   (request.kind == KindWrite ? windows_q[i].writable : windows_q[i].readable);
    end
    if (!well_sized_i) return RefusedShape;
    if (!serve_i) return RefusedOff;
    if (open == '0) return RefusedPeer;
    return (open & holding) == '0 ? RefusedWindow : Permitted;
  endfunction

  always_ff @(posedge clk_i) begin
    if (judge_i) refusal_o <= refusal_of(request_i.peer, request_i.message);
  end

  logic [15:0] address;
  logic [31:0] data;
  logic [Peers-1:0] names_entry;
  logic [Windows-1:0] names_window;

  assign {address, data} = {register_request_i.address, register_request_i.data};

  function automatic logic [31:0] word_of(window_t window, logic [1:0] word);
    case (word)
      2'd0:    return window.first[31:0];
      2'd1:    return 32'(window.first[39:32]);
      2'd2:    return window.last[31:0];
      default: return {window.writable, window.readable, 22'b0, window.last[39:32]};
    endcase
  endfunction

  always_comb begin
    names_entry  = Peers'(address[15:8] == PeerPage && address[1:0] == '0) << address[7:2];
    names_window = Windows'(address[15:8] == WindowPage && address[1:0] == '0) << address[7:4];
    register_reply_o = '{error: names_entry == '0 && names_window == '0, data: '0};
    for (int i = 0; i < Peers; i++) if (names_entry[i]) register_reply_o.data = 32'(entries_q[i]);
    for (int i = 0; i < Windows; i++) begin
      if (names_window[i]) register_reply_o.data = word_of(windows_q[i], address[3:2]);
    end
  end

  for (genvar i = 0; i < Peers; i++) begin : g_entry
    always_ff @(posedge clk_i) begin
      if (register_valid_i && register_request_i.writes && names_entry[i]) begin
        entries_q[i] <= entry_t'(data);
      end
      if (!rst_ni) entries_q[i] <= '0;
    end
  end

  for (genvar i = 0; i < Windows; i++) begin : g_window
    always_ff @(posedge clk_i) begin
      if (register_valid_i && register_request_i.writes && names_window[i]) begin
        case (address[3:2])
          2'd0: windows_q[i].first[31:0] <= data;
          2'd1: windows_q[i].first[39:32] <= data[7:0];
          2'd2: windows_q[i].last[31:0] <= data;
          default: begin
            windows_q[i].last[39:32] <= data[7:0];
            {windows_q[i].writable, windows_q[i].readable} <= data[31:30];
          end
        endcase
      end
      if (!rst_ni) windows_q[i] <= '0;
    end
  end
endmodule

// Keeps each own request in a slot until its one completion: a reply that matches, a lost link or
// a timeout. Between replies it looks at one slot a cycle for the last two.
module ttp_remote_requester
  import ttp_port_pkg::*;
  import ttp_remote_pkg::*;
#(
    parameter int unsigned Requests    = 32,
    parameter int unsigned ContextBits = 1
) (
    input logic        clk_i,
    input logic        rst_ni,
    input logic        tick_i,
    input logic [30:0] timeout_i,
    input logic [23:0] serial_i,

    output logic                   has_room_o,
    input  logic                   admit_i,
    input  logic                   unsent_i,  // The request that is admitted fails at once.
    input  peer_t                  peer_i,
    input  access_t                access_i,
    input  logic [ContextBits-1:0] context_i,
    output letter_t                letter_o,

    input logic  lost_i,
    input peer_t lost_peer_i,

    // From the unpacker.
    input  logic    head_valid_i,
    output logic    head_ready_o,
    output logic    wants_data_o,
    input  letter_t head_i,
    input  logic    sound_i,
    input  logic    data_valid_i,
    output logic    data_ready_o,
    input  logic    data_last_i,

    output logic                   completion_valid_o,
    input  logic                   completion_ready_i,
    output logic                   completion_writes_o,
    output remote_outcome_t        completion_outcome_o,
    output logic [ContextBits-1:0] completion_context_o,
    output logic                   completion_last_o,

    output logic stray_o,
    output logic failed_o
);
  typedef logic [$clog2(Requests)-1:0] slot_t;

  typedef struct packed {
    logic [ContextBits-1:0] user_context;
    logic [31:0]            stamp;
    logic [23:0]            serial;
    access_t                access;
  } entry_t;

  typedef enum logic [2:0] {
    Idle,
    Match,
    Inspect,
    OneBeat,
    Data
  } state_e;

  function automatic slot_t first_free(logic [Requests-1:0] taken);
    first_free = '0;
    for (int i = Requests - 1; i >= 0; i--) if (!taken[i]) first_free = slot_t'(i);
  endfunction

  function automatic message_t request_of(access_t access, logic [23:0] serial, slot_t slot);
    return '{
        magic: Magic,
        kind: access.writes ? KindWrite : KindRead,
        serial: serial,
        slot: remote_slot_t'(slot),
        length: 16'(access.length),
        address: access.address,
        default: '0
    };
  endfunction

  function automatic logic answers(message_t reply, message_t request);
    return reply.kind == (request.kind == KindWrite ? KindWritten : KindData) &&
           {reply.serial, reply.slot} == {request.serial, request.slot} &&
           reply.length == request.length && reply.address == request.address;
  endfunction

  function automatic remote_outcome_t outcome_of(logic [7:0] code);
    return code > 8'(RemoteUnreachable) ? RemoteMemoryError : remote_outcome_t'(code);
  endfunction

  state_e state_q;
  logic [Requests-1:0] taken_q, lost_q;
  peer_t peers_q[Requests];
  logic [$bits(entry_t)-1:0] entries[Requests];
  slot_t free, slot_q, scanned_q;
  entry_t entry;
  logic [31:0] now_q;
  logic matched;

  assign free       = first_free(taken_q);
  assign has_room_o = taken_q != '1;
  assign letter_o   = '{peer: peer_i, message: request_of(access_i, serial_i, free)};

  assign entry = entries[slot_q];
  assign matched = sound_i && taken_q[slot_q] && peers_q[slot_q] == head_i.peer &&
                   answers(head_i.message, request_of(entry.access, entry.serial, slot_q));
  assign head_ready_o = state_q == Match;
  assign wants_data_o = head_ready_o && matched && has_data(head_i.message);
  assign stray_o = head_ready_o && !matched;
  assign failed_o = state_q == Inspect && (lost_q[slot_q] || now_q - entry.stamp > 32'(timeout_i));

  assign completion_valid_o   = state_q == OneBeat || (state_q == Data && data_valid_i);
  assign completion_writes_o  = entry.access.writes;
  assign completion_context_o = entry.user_context;
  assign completion_last_o    = state_q == OneBeat || data_last_i;
  assign data_ready_o         = state_q == Data && completion_ready_i;

  always_ff @(posedge clk_i) begin
    now_q <= now_q + 32'(tick_i);
    case (state_q)
      Idle: begin
        if (head_valid_i) begin
          {state_q, slot_q} <= {Match, slot_t'(head_i.message.slot)};
        end else if (taken_q != '0) begin
          scanned_q <= scanned_q + 1'b1;
          if (taken_q[scanned_q]) {state_q, slot_q} <= {Inspect, scanned_q};
        end
      end
      Match: begin
        state_q <= !matched ? Idle : wants_data_o ? Data : OneBeat;
        completion_outcome_o <= outcome_of(head_i.message.outcome);
      end
      Inspect: {state_q, completion_outcome_o} <= {failed_o ? OneBeat : Idle, RemoteUnreachable};
      default: begin
        if (completion_valid_o && completion_ready_i && completion_last_o) begin
          {state_q, taken_q[slot_q]} <= {Idle, 1'b0};
        end
      end
    endcase

    if (lost_i) for (int i = 0; i < Requests; i++) if (peers_q[i] == lost_peer_i) lost_q[i] <= 1'b1;
    if (admit_i) begin
      entries[free] <= {context_i, now_q, serial_i, access_i};
      peers_q[free] <= peer_i;
      taken_q[free] <= 1'b1;
      lost_q[free]  <= unsent_i;
    end
    if (!rst_ni) {state_q, taken_q, slot_q, scanned_q, now_q} <= '0;
  end
endmodule

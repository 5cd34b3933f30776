// The messages of remote access. docs/remote-access.md defines them.
package ttp_remote_pkg;
  import ttp_port_pkg::*;

  localparam channel_t RequestChannel = 2'd0, ReplyChannel = 2'd1;
  localparam int unsigned HeadBytes = 64;  // What comes before the line of a message's first data.
  localparam int unsigned MaxAccessBytes = 512;

  localparam logic [7:0] Magic = 8'hD1;
  localparam logic [7:0] KindRead = 8'd1, KindWrite = 8'd2, KindData = 8'd3, KindWritten = 8'd4;

  typedef logic [2:0] remote_outcome_t;
  localparam remote_outcome_t RemoteDone = 3'd0, RemoteMemoryError = 3'd2;
  localparam remote_outcome_t RemoteRefused = 3'd3, RemoteUnreachable = 3'd4;

  typedef logic [7:0] remote_slot_t;

  typedef struct packed {
    logic        writes;
    logic [39:0] address;
    logic [9:0]  length;
  } access_t;

  // The first bytes of a message, with byte 0 on top.
  typedef struct packed {
    logic [7:0]   magic;
    logic [7:0]   kind;
    logic [7:0]   outcome;
    logic [7:0]   reserved_3;
    logic [23:0]  serial;  // With the slot, the tag.
    remote_slot_t slot;
    logic [15:0]  length;
    logic [7:0]   reserved_10;
    logic [39:0]  address;
  } message_t;

  typedef struct packed {
    peer_t    peer;
    message_t message;
  } letter_t;

  typedef enum logic [2:0] {
    Permitted,
    RefusedShape,
    RefusedOff,
    RefusedPeer,
    RefusedWindow
  } refusal_e;

  // What happened in a cycle, for the counters.
  typedef struct packed {
    logic failed;
    logic stray;
    logic malformed;
    logic refused;
    logic served;
  } remote_events_t;

  // An access to the registers of remote access, for the lockstep checker.
  typedef struct packed {
    logic              valid;
    register_request_t request;
    register_reply_t   reply;
  } register_trace_t;

  // Between a message_t and the byte order of a stream, either way.
  function automatic logic [127:0] reversed(logic [127:0] bytes);
    logic [127:0] result;
    for (int i = 0; i < 16; i++) result[8*i+:8] = bytes[8*(15-i)+:8];
    return result;
  endfunction

  function automatic logic has_data(message_t message);
    return message.kind == KindWrite || (message.kind == KindData && message.outcome == '0);
  endfunction

  function automatic logic is_legal_access(message_t message);
    logic [12:0] length = 13'(message.length[9:0]);
    return message.length != '0 && message.length[15:10] == '0 &&
           13'(message.address[5:0]) + length <= 13'(MaxAccessBytes) &&
           13'(message.address[11:0]) + length <= 13'd4096;
  endfunction

  // Of a message whose access is legal.
  function automatic logic [9:0] size_of(message_t message);
    if (!has_data(message)) return 10'(HeadBytes);
    return 10'(HeadBytes) + 10'(message.address[5:0]) + message.length[9:0];
  endfunction
endpackage

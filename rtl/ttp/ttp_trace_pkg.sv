// What the TTPoE engine shows its lockstep checker in each cycle. Widths are those of the largest
// engine, and a narrower one fills the low bits.
package ttp_trace_pkg;
  import ttp_port_pkg::*;

  typedef struct packed {
    logic         valid;
    logic         moves;  // At the end of this cycle.
    logic         last;
    logic [63:0]  keep;
    logic [511:0] data;
  } beat_t;

  // A step that takes effect at the end of this cycle. Frames and pieces take theirs in the order
  // of their arrival, and a piece that waits takes another later. No register is accessed between
  // the start of a step and its end.
  typedef struct packed {
    logic        valid;
    logic [2:0]  kind;          // A ttp_pkg::step_e.
    logic [11:0] entry;         // 4 * set + way. An input for a visit, otherwise a result.
    // Inputs that depend on timing.
    logic [31:0] now;           // TIME, as it was when the step read its link.
    logic        fits;          // The receive queue, or the buffer of other frames, had room.
    logic        addressed;     // CONTROL and NODE did not turn the frame away.
    logic        remote;        // remote_i, as it was when the step read its link.
    logic        drained;       // May be low for a drained link while its channel has payloads.
    logic        control_room;  // Fewer than 64 frames other than PAYLOAD are waiting.
    logic        status_spare;  // The status queue is less than half full.
    logic        status_room;   // It is not full, and no OVERFLOW is owed.
    // Results, to compare. They mean nothing unless the step has an entry.
    logic        has_entry;
    logic [2:0]  state;         // A ttp_pkg::state_e.
    logic [31:0] oldest;
    logic [31:0] expected;
    logic [9:0]  held;
    logic [9:0]  sent;
    logic        full;
  } step_t;

  typedef struct packed {
    logic              ready;
    logic              tick;
    logic              remote;
    step_t             step;
    logic              overflow;       // An OVERFLOW status is queued; never with a step.
    logic              accesses;       // A register access ends; never with a step.
    register_request_t request;
    register_reply_t   reply;
    beat_t             mac_rx;
    logic              mac_rx_user;
    beat_t             mac_tx;
    logic [1:0]        mac_tx_source;  // A ttp_pkg::source_e. Each source keeps its order.
    beat_t             other_rx;
    logic              other_rx_user;
    beat_t             other_tx;       // OTHER_SENT counts a frame as its last beat moves here.
    beat_t             send;
    peer_t             send_peer;
    channel_t          send_channel;
    send_user_t        send_user;
    logic [2:0]        send_room;
    beat_t             receive;
    peer_t             receive_peer;
    channel_t          receive_channel;
    receive_user_t     receive_user;
    logic [2:0]        receive_channels;
    logic              status_valid;
    logic              status_moves;
    status_t           status;
  } trace_t;
endpackage

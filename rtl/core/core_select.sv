// The select stage: deals the lanes out to the threads' offers. Each thread in turn gets as many as
// it can use, so within a thread the lanes are in program order.
//
// The first turn rotates, but stays with a thread that is waiting for a unit, which therefore gets
// that unit as soon as it is free.
module core_select
  import config_pkg::*;
  import core_pkg::*;
  import issue_pkg::*;
  import trace_pkg::*;
(
    input logic     clk_i,
    input logic     rst_ni,
    input logic     advance_i,
    input threads_t flush_i,

    input status_t  status_i[Threads],
    input hazards_t hazards_i[Threads],
    input claims_t  unavailable_i,
    input logic     spare_last_lane_i,  // Its write port is wanted for a late result.

    input  threads_t block_valid_i,
    output threads_t block_ready_o,
    input  block_t   blocks_i[Threads],

    output op_t       reading_o[Lanes],
    output activity_e activity_o[Threads]
);
  localparam int unsigned PlaceBits = Lanes > 1 ? $clog2(Lanes) : 1;

  typedef struct packed {
    logic                 valid;
    thread_t              thread;
    logic [PlaceBits-1:0] place;
  } grant_t;

  function automatic thread_t thread_after(thread_t thread, int unsigned turns);
    return thread_t'((32'(thread) + turns) % Threads);
  endfunction

  op_t offers[Threads][Lanes];
  activity_e obstacles[Threads];
  lane_count_t granted[Threads];
  grant_t grants[Lanes];
  thread_t first_q;

  for (genvar thread = 0; thread < Threads; thread++) begin : g_thread
    core_window u_window (
        .clk_i,
        .flush_i      (flush_i[thread]),
        .thread_i     (thread_t'(thread)),
        .state_i      (status_i[thread].state),
        .interrupted_i(status_i[thread].interrupted),
        .hazards_i    (hazards_i[thread]),
        .block_valid_i(block_valid_i[thread]),
        .block_ready_o(block_ready_o[thread]),
        .block_i      (blocks_i[thread]),
        .offers_o     (offers[thread]),
        .obstacle_o   (obstacles[thread]),
        .taken_i      (advance_i ? granted[thread] : '0)
    );

    always_comb begin
      activity_o[thread] = obstacles[thread];
      if (granted[thread] != '0) activity_o[thread] = ActivityIssued;
      if (!advance_i && status_i[thread].state == StateRunning) begin
        activity_o[thread] = ActivityBlocked;
      end
    end
  end

  always_comb begin
    automatic claims_t claimed = unavailable_i;
    automatic lane_count_t lanes = lane_count_t'(Lanes) - lane_count_t'(spare_last_lane_i);
    automatic lane_count_t used = '0;
    for (int lane = 0; lane < Lanes; lane++) grants[lane] = '0;
    for (int thread = 0; thread < Threads; thread++) granted[thread] = '0;

    for (int turn = 0; turn < Threads; turn++) begin
      automatic thread_t thread = thread_after(first_q, turn);
      automatic logic in_order = 1'b1;
      for (int place = 0; place < Lanes; place++) begin
        automatic claims_t claims = '0;
        in_order &= offers[thread][place].valid && used < lanes;
        if (in_order) claims = claims_of(offers[thread][place].needs);
        in_order &= (claims & claimed) == '0;
        if (in_order) begin
          grants[PlaceBits'(used)] = '{valid: 1'b1, thread: thread, place: PlaceBits'(place)};
          granted[thread] = lane_count_t'(place + 1);
          claimed |= claims;
          used += 1'b1;
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) first_q <= '0;
    else if (advance_i && activity_o[first_q] != ActivityUnit) first_q <= thread_after(first_q, 1);
  end

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    always_ff @(posedge clk_i) begin
      if (advance_i) begin
        reading_o[lane] <= offers[grants[lane].thread][grants[lane].place];
        reading_o[lane].valid <= grants[lane].valid && !flush_i[grants[lane].thread];
      end
      if (!rst_ni) reading_o[lane].valid <= 1'b0;
    end
  end
endmodule

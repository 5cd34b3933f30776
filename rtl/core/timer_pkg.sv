// Where the timer's registers are: the addresses of Spike's and QEMU's core-local interruptor.
package timer_pkg;
  import config_pkg::*;

  localparam xlen_t TimerBase = 64'h0200_0000;
  localparam logic [15:0] MsipOffset = 16'h0000, CompareOffset = 16'h4000, TimeOffset = 16'hBFF8;

  // For an aligned access of 2**size bytes.
  function automatic logic is_timer_register(xlen_t address, logic [1:0] size);
    logic [15:0] offset = address[15:0];
    if (address[63:16] != TimerBase[63:16] || size < 2'd2) return 1'b0;
    if (offset < MsipOffset + 16'(4 * Threads)) return size == 2'd2;
    return offset inside {[CompareOffset : CompareOffset + 16'(8 * Threads - 1)],
                          [TimeOffset : TimeOffset + 16'd7]};
  endfunction
endpackage

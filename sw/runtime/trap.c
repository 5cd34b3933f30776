// Trap handlers, and the report of a trap that has none. The report leaves stdio alone: the trap
// may have come from inside it, and a program that never prints should not carry it.
#include "runtime.h"

#define CHECK_OFFSET(field, offset) \
  _Static_assert(offsetof(struct trap_frame, field) == (offset), "layout.h is out of date")
CHECK_OFFSET(trap.x, FRAME_X);
CHECK_OFFSET(trap.f, FRAME_F);
CHECK_OFFSET(trap.fcsr, FRAME_FCSR);
CHECK_OFFSET(trap.pc, FRAME_PC);
CHECK_OFFSET(trap.cause, FRAME_CAUSE);
CHECK_OFFSET(trap.value, FRAME_VALUE);
CHECK_OFFSET(trap.vstart, FRAME_VSTART);
CHECK_OFFSET(mstatus, FRAME_MSTATUS);
CHECK_OFFSET(active, FRAME_ACTIVE);
_Static_assert(sizeof(struct trap_frame) <= FRAME_BYTES, "layout.h is out of date");

void d1_report_trap(struct trap_frame* frame);

static d1_trap_handler_t dma_fault_handler;

// Why a command failed, or 0. A fault of d1_dma_try is for its caller alone to take.
static uint64_t pending_dma_reason(void) {
  const uint64_t fault = D1_CSR_READ(D1_CSR_DMAFAULT);
  return fault >> 8 == TRY_SEMAPHORE ? 0 : fault & 0xFF;
}

static void on_dma_fault(d1_trap_t* trap) {
  if (pending_dma_reason() == 0) return;
  if (dma_fault_handler != NULL) {
    dma_fault_handler(trap);
  } else {
    own_trap_frame()->active = 0;
    d1_report_trap(own_trap_frame());
  }
}

d1_trap_handler_t d1_trap_handlers[2 * TRAP_CAUSES] = {
    [TRAP_CAUSES + D1_INTERRUPT_DMA_FAULT] = on_dma_fault,
};

void d1_on_exception(d1_exception_t exception, d1_trap_handler_t handler) {
  d1_trap_handlers[exception % TRAP_CAUSES] = handler;
}

void d1_on_interrupt(d1_interrupt_t interrupt, d1_trap_handler_t handler) {
  if (interrupt == D1_INTERRUPT_DMA_FAULT) {
    dma_fault_handler = handler;
  } else {
    d1_trap_handlers[TRAP_CAUSES + interrupt % TRAP_CAUSES] = handler;
  }
}

void d1_run_handler(d1_trap_t* trap, d1_trap_handler_t handler) {
  handler(trap);
  d1_console_flush();
}

struct report {
  char text[256];
  size_t length;
};

static void add_text(struct report* report, const char* text) {
  while (*text != '\0') report->text[report->length++] = *text++;
}

static void add_hex(struct report* report, const char* before, uint64_t value) {
  add_text(report, before);
  add_text(report, "0x");
  for (int digit = value >> 32 != 0 ? 15 : 7; digit >= 0; --digit) {
    report->text[report->length++] = "0123456789abcdef"[(value >> (4 * digit)) & 15];
  }
}

// The high digit of a reason names the operand, and the low digit what is wrong with it.
static void add_refusal(struct report* report, uint64_t reason) {
  static const char* const operands[] = {"A", "B", "C", "the bias vector"};
  static const char* const faults[] = {" is not aligned to its element size",
                                       " has a stride of 2^24 or more", " reaches outside SRAM",
                                       " has a stride shorter than its rows"};
  const uint64_t operand = (reason >> 4) - 1;
  const uint64_t fault = (reason & 15) - 1;
  add_text(report, "matrix command refused: ");
  if (reason == 1) {
    add_text(report, "the mode has an unknown bit or format");
  } else if (reason == 2) {
    add_text(report, "M, N or K is 2^24 or more");
  } else if (operand < 4 && fault < 4) {
    add_text(report, operands[operand]);
    add_text(report, faults[fault]);
  } else {
    add_hex(report, "reason ", reason);
  }
}

static void add_dma_reason(struct report* report, const char* before, uint64_t reason) {
  static const char* const parts[] = {"the mode", "the source",   "the destination",
                                      "an index", "a descriptor", "the signal"};
  static const char* const causes[16] = {
      [D1_DMA_ILLEGAL] = " is misaligned or out of range",
      [D1_DMA_BAD_INDEX] = " is beyond the table",
      [D1_DMA_NO_SUCH_ADDRESS] = " does not exist",
      [D1_DMA_MEMORY_ERROR] = " met a memory error",
      [D1_DMA_REFUSED] = " is not in a window that its chip has opened",
      [D1_DMA_UNREACHABLE] = " is unreachable"};
  const char* const cause = causes[d1_dma_cause(reason)];
  add_text(report, before);
  if (reason == (D1_DMA_MODE | D1_DMA_ILLEGAL)) {
    add_text(report, "the mode has an unknown bit or combination");
  } else if (reason == (D1_DMA_SOURCE | D1_DMA_ILLEGAL) ||
             reason == (D1_DMA_DESTINATION | D1_DMA_ILLEGAL)) {
    add_text(report, parts[reason >> 4]);
    add_text(report, " reaches outside memory");
  } else if (reason >> 4 <= D1_DMA_SIGNAL >> 4 && cause != NULL) {
    add_text(report, parts[reason >> 4]);
    add_text(report, cause);
  } else {
    add_hex(report, "reason ", reason);
  }
}

static void add_exception(struct report* report, const d1_trap_t* trap) {
  static const char* const with_value[] = {
      [D1_EXCEPTION_MISALIGNED_JUMP] = "jump to misaligned address ",
      [D1_EXCEPTION_FETCH_FAULT] = "fetch from unmapped address ",
      [D1_EXCEPTION_ILLEGAL_INSTRUCTION] = "illegal instruction ",
      [D1_EXCEPTION_MISALIGNED_LOAD] = "load from misaligned address ",
      [D1_EXCEPTION_LOAD_FAULT] = "load from unmapped address ",
      [D1_EXCEPTION_MISALIGNED_STORE] = "store to misaligned address ",
      [D1_EXCEPTION_STORE_FAULT] = "store to unmapped address "};
  if (trap->cause == D1_EXCEPTION_BREAKPOINT) {
    add_text(report, "breakpoint");
  } else if (trap->cause == D1_EXCEPTION_ECALL) {
    add_text(report, "ecall with no handler");
  } else if (trap->cause == D1_EXCEPTION_MATRIX_REFUSED) {
    add_refusal(report, trap->value);
  } else if (trap->cause == D1_EXCEPTION_DMA_REFUSED) {
    add_dma_reason(report, "DMA command refused: ", trap->value);
  } else if (trap->cause <= D1_EXCEPTION_STORE_FAULT) {
    add_hex(report, with_value[trap->cause], trap->value);
    if (d1_node.has_extension && trap->cause >= D1_EXCEPTION_MISALIGNED_LOAD &&
        trap->value - D1_EXTERNAL_BASE < d1_external_bytes()) {
      add_text(report, "; only DMA reaches external memory");
    }
  } else {
    add_hex(report, "exception ", trap->cause);
  }
}

static void add_interrupt(struct report* report, uint64_t interrupt) {
  if (interrupt == D1_INTERRUPT_MEMORY_ERROR) {
    add_hex(report, "uncorrectable memory error in the word at ", d1_ecc_take_fault());
  } else if (interrupt == D1_INTERRUPT_DMA_FAULT) {
    add_dma_reason(report, "DMA command failed: ", pending_dma_reason());
  } else {
    add_text(report, interrupt == D1_INTERRUPT_TIMER ? "timer" : "software");
    add_text(report, " interrupt with no handler");
  }
}

void d1_report_trap(struct trap_frame* frame) {
  const d1_trap_t* trap = &frame->trap;
  struct report report;
  report.length = 0;
  add_text(&report, "trap on thread ");
  report.text[report.length++] = (char)('0' + d1_thread_id());
  add_hex(&report, " at pc ", trap->pc);
  add_text(&report, frame->active ? ", inside a trap handler: " : ": ");
  if ((int64_t)trap->cause < 0) {
    add_interrupt(&report, trap->cause % TRAP_CAUSES);
  } else {
    add_exception(&report, trap);
  }
  if (trap->cause == D1_EXCEPTION_ILLEGAL_INSTRUCTION) {
    add_text(&report, "; this node runs code built with -march=" D1_MARCH);
  } else if (trap->cause == D1_EXCEPTION_FETCH_FAULT) {
    add_hex(&report, "; ra is ", trap->x[1]);
  }
  add_text(&report, "\n");
  d1_console_flush();
  d1_host_fail(report.text, report.length, STATUS_ABORTED);
}

// An empty list completes after all earlier commands.
void d1_finish_dma(void) {
  d1_dma_list_async(NULL, own_semaphore());
  d1_sem_wait(own_semaphore(), 1);
  const uint64_t reason = pending_dma_reason();
  if (reason == 0) return;
  struct report report;
  report.length = 0;
  add_dma_reason(&report, "at the exit: DMA command failed: ", reason);
  add_text(&report, "\n");
  d1_host_fail(report.text, report.length, STATUS_ABORTED);
}

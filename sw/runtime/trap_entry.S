// Saves the thread in its trap frame and calls the handler. A trap with no handler, or inside one,
// goes to d1_report_trap on a fresh stack, so that it is reported even if sp and tp are wrong.
#include "layout.h"

// All but x0, and t0, which holds the frame.
.macro each_integer op
  .irp n, 1,2,3,4,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
  \op x\n, FRAME_X + 8 * \n(t0)
  .endr
.endm

.macro each_float op
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
  \op f\n, FRAME_F + 4 * \n(t0)
  .endr
.endm

// Moves all vector registers to or from the stack. s2 holds the bytes of eight.
.macro each_vector op
  mv t1, sp
  .irp n, 0,8,16,24
  \op v\n, (t1)
  add t1, t1, s2
  .endr
.endm

  .option arch, +zve32f
  .text
  .globl d1_trap_entry
  .balign 4
d1_trap_entry:
  csrrw t0, mscratch, t0
  each_integer sd
  csrrw t1, mscratch, t0
  sd t1, FRAME_X + 8 * 5(t0)

  li t1, MSTATUS_FS | MSTATUS_VS
  csrrs s0, mstatus, t1
  sd s0, FRAME_MSTATUS(t0)
  each_float fsw
  csrrw t1, fcsr, zero
  sd t1, FRAME_FCSR(t0)
  csrr t1, mepc
  sd t1, FRAME_PC(t0)
  csrr t1, mtval
  sd t1, FRAME_VALUE(t0)
  csrr t1, mcause
  sd t1, FRAME_CAUSE(t0)
  addi tp, t0, FRAME_BYTES
  mv a0, t0

  andi t2, t1, TRAP_CAUSES - 1
  bgez t1, 1f
  addi t2, t2, TRAP_CAUSES
1:
  lla t1, d1_trap_handlers
  sh3add t1, t2, t1
  ld a1, (t1)
  ld t1, FRAME_ACTIVE(t0)
  bnez t1, .Lunhandled
  beqz a1, .Lunhandled
  sd t0, FRAME_ACTIVE(t0)

  // While VS is Initial the thread has no vector state to keep.
  sd zero, FRAME_VSTART(t0)
  andi s0, s0, MSTATUS_VS
  li t1, MSTATUS_VS_INITIAL
  bne s0, t1, .Lkeep_vectors
  call d1_run_handler

.Lresume:
  csrr t0, mscratch
  sd zero, FRAME_ACTIVE(t0)
  sc.d zero, zero, (t0)  // Ends any reservation, which the interrupted code must not inherit.
  ld t1, FRAME_PC(t0)
  csrw mepc, t1
  ld t1, FRAME_FCSR(t0)
  csrw fcsr, t1
  each_float flw
  ld t1, FRAME_MSTATUS(t0)
  csrw mstatus, t1
  each_integer ld
  ld t0, FRAME_X + 8 * 5(t0)
  mret

.Lkeep_vectors:
  csrrw t1, vstart, zero
  sd t1, FRAME_VSTART(t0)
  ld s1, FRAME_PC(t0)
  csrr s2, vlenb
  csrr s3, vl
  csrr s4, vtype
  csrrw s5, vcsr, zero
  slli t1, s2, 5
  slli s2, s2, 3
  sub sp, sp, t1
  andi sp, sp, -SLOT_ALIGNMENT
  each_vector vs8r.v
  call d1_run_handler
  each_vector vl8re8.v
  vsetvl zero, s3, s4
  csrw vcsr, s5
  csrr t0, mscratch
  ld t1, FRAME_PC(t0)
  bne t1, s1, .Lresume
  ld t1, FRAME_VSTART(t0)
  csrw vstart, t1
  j .Lresume

.Lunhandled:
  mv sp, t0
  tail d1_report_trap

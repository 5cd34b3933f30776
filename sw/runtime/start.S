// The entry point of every thread. The SRAM is zero after reset and the loader may have put data in
// .bss, so nothing is cleared or copied.
#include "layout.h"

#define CSR_THREADS 0xCC0
#define CSR_SRAMSIZE 0xCC1
#define SRAM_BASE 0x80000000
#define PLAIN_MACHINE_BYTES (16 << 20)

  .option arch, +zve32f
  .section .text.start, "ax"
  .globl _start, d1_thread_entry, d1_thread_halt
  .weak d1_stack_bytes

_start:
  csrr s0, mhartid
  beqz s0, .Lread_sizes
  // A thread that the host started sleeps until thread 0 has initialised the runtime.
  li t0, START_SEMAPHORE
  li t1, 1
  .insn r 0x0B, 1, 1, x0, t0, t1  // sem.wait

d1_thread_entry:
  csrr s0, mhartid

.Lread_sizes:
  // A plain RISC-V machine traps at the first size CSR, and keeps these values.
  li s1, 0
  li s2, 1
  li s3, PLAIN_MACHINE_BYTES
  lla t0, 1f
  csrw mtvec, t0
  // vill is set after reset, and clang 19 copies vector registers before its first vset*.
  li t0, MSTATUS_VS_INITIAL
  csrw mstatus, t0
  vsetivli zero, 0, e8, m1, ta, ma
  csrr s2, CSR_THREADS
  csrr s3, CSR_SRAMSIZE
  li s1, 1
1:
  li t0, MAX_THREADS
  minu s2, s2, t0

  // t0: the size of a slot. t2: of its thread-local data. s4: the lowest slot.
  srli t0, s3, 5
  ld t1, .Lchosen_stack_bytes
  beqz t1, 2f
  ld t0, (t1)
2:
  lla t2, __tls_end
  lla t3, __tls_start
  sub t2, t2, t3
  addi t2, t2, SLOT_ALIGNMENT - 1
  andi t2, t2, -SLOT_ALIGNMENT
  addi t0, t0, FRAME_BYTES + SLOT_ALIGNMENT - 1
  add t0, t0, t2
  andi t0, t0, -SLOT_ALIGNMENT
  li s4, SRAM_BASE
  add s4, s4, s3
  mv tp, s4
  mul t1, t0, s2
  sub s4, s4, t1

  // If the slots do not fit, thread 0 says so from the top of the SRAM.
  lla t1, _end
  blt s4, t1, 3f
  addi t1, s0, 1
  mul t1, t1, t0
  add tp, s4, t1
3:
  sub tp, tp, t2
  addi sp, tp, -FRAME_BYTES
  csrw mscratch, sp
  lla t0, d1_trap_entry
  csrw mtvec, t0
  csrw mie, zero
  li t0, MSTATUS_FS_INITIAL | MSTATUS_VS_INITIAL
  csrw mstatus, t0
  csrw fcsr, zero

  mv a0, s1
  mv a1, s2
  mv a2, s4
  beqz s0, 4f
  tail d1_run_thread
4:
  tail d1_start_program

d1_thread_halt:
  .insn r 0x0B, 0, 1, x0, x0, x0  // thread.stop

  .section .rodata
  .balign 8
.Lchosen_stack_bytes:
  .dword d1_stack_bytes  // Null unless the program defines it.

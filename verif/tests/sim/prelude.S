// What every test program starts with: the HTIF mailboxes and a few macros, which use t5 and t6.

.macro object name, bytes
  .pushsection .bss
  .balign 64
  .global \name
\name: .zero \bytes
  .size \name, \bytes
  .popsection
.endm

.macro send value
  sd \value, tohost, t6
.endm

.macro exit_with code
  slli t5, \code, 1
  ori t5, t5, 1
  send t5
  j .
.endm

.macro exit code
  li t5, \code
  exit_with t5
.endm

// Spins until the mailbox is empty (bnez) or full (beqz).
.macro await mailbox, branch
  ld t5, \mailbox
  \branch t5, . - 8
.endm

.macro putc character
  li t5, (0x0101 << 48) | \character
  send t5
.endm

.macro sem_post semaphore, amount
  .insn r 0x0B, 1, 0, x0, \semaphore, \amount
.endm

.macro sem_wait semaphore, amount
  .insn r 0x0B, 1, 1, x0, \semaphore, \amount
.endm

.macro thread_stop
  .insn r 0x0B, 0, 1, x0, x0, x0
.endm

// Queues c = a * b, all three \size by \size, from BF16 to FP32. It posts semaphore 0.
.macro multiply a, b, c, size
  li t6, 2 * \size
  la t5, \a
  .insn r 0x0B, 4, 0, x0, t5, t6
  la t5, \b
  .insn r 0x0B, 4, 1, x0, t5, t6
  li t6, 4 * \size
  la t5, \c
  .insn r 0x0B, 4, 2, x0, t5, t6
  li t5, (\size << 32) | \size
  li t6, \size
  .insn r 0x0B, 4, 4, x0, t5, t6
  li t5, 5 << 32
  .insn r 0x0B, 4, 6, x0, t5, x0
.endm

object tohost, 8
object fromhost, 8

.text
.global _start
_start:

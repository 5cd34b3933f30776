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

.macro sem_reach semaphore, amount
  .insn r 0x0B, 1, 3, x0, \semaphore, \amount
.endm

// Sleeps until a semaphore holds 1, and takes that.
.macro take semaphore
  li t5, \semaphore
  li t6, 1
  sem_wait t5, t6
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

#define EXTERNAL 0x90000000
#define NODE(x, y) (0x8000000000 + ((32 * (y) + (x)) << 28))
#define SEMAPHORE(number) (0x1000000 + 64 * (number))  // Within a node.

// This node's x + 256 y.
.macro place to
  csrr \to, 0xCC3
  slli \to, \to, 48
  srli \to, \to, 48
.endm

// Jumps unless this is node (x, y).
.macro unless_node x, y, label
  place t5
  li t6, \x + 256 * \y
  bne t5, t6, \label
.endm

// The global address of a symbol on the node whose own is in the register `node`.
.macro on_node to, node, symbol
  la \to, \symbol
  li t6, 0x80000000
  sub \to, \to, t6
  add \to, \to, \node
.endm

// Queues a copy, which posts semaphore 0 here, and adds 1 at the address in `signal`.
.macro copy destination, source, bytes, signal=zero
  .insn r 0x0B, 5, 0, x0, \source, \destination
  li t5, (1 << 32) | \bytes
  .insn r 0x0B, 5, 1, x0, x0, t5
  li t5, 1 << 16
  .insn r 0x0B, 5, 3, x0, t5, \signal
.endm

// Sends packets for node (x, y) to a side: 1 to 4 are north, east, south and west.
.macro route x, y, side
  li t5, (\side << 16) | (\y << 5) | \x
  csrw 0x7C3, t5
.endm

.macro count_down laps
  li t5, \laps
  addi t5, t5, -1
  bnez t5, . - 4
.endm

object tohost, 8
object fromhost, 8

.text
.global _start
_start:

// What the runtime's C and assembly agree on.
//
// The top of the SRAM holds a slot of d1_node.stack_bytes for each thread. Thread 0 has the lowest,
// so its stack may run on into heap that is not in use. From its top down, a slot holds:
//
//   thread-local data      tp
//   the trap frame         mscratch
//   the stack              sp
#pragma once

#define SLOT_ALIGNMENT 64

// Offsets in struct trap_frame.
#define FRAME_X 0
#define FRAME_F 256
#define FRAME_FCSR 384
#define FRAME_PC 392
#define FRAME_CAUSE 400
#define FRAME_VALUE 408
#define FRAME_VSTART 416
#define FRAME_MSTATUS 424
#define FRAME_ACTIVE 432
#define FRAME_BYTES 448

#define MSTATUS_FS 0x6000
#define MSTATUS_FS_INITIAL 0x2000
#define MSTATUS_VS 0x600
#define MSTATUS_VS_INITIAL 0x200

// Exceptions come first in d1_trap_handlers, then interrupts.
#define TRAP_CAUSES 32

// Each thread has a semaphore for the commands that it waits for, so the runtime serves at most
// this many.
#define MAX_THREADS 8
#define FIRST_THREAD_SEMAPHORE 16
#define START_SEMAPHORE 24   // Releases the threads that the host started.
#define WAKE_SEMAPHORE 25    // Counts each time that sleepers in any wait queue were woken.
#define TRY_SEMAPHORE 26     // Marks the commands of d1_dma_try.
#define STREAM_SEMAPHORE 27  // The products of a streamed GEMM.
#define FIRST_GROUP_SEMAPHORE 28

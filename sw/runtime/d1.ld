/* A program in the node's SRAM. The size is left open: the loader checks it against the node that
   runs the program, and start.S puts the stacks at the top. */
OUTPUT_ARCH(riscv)
ENTRY(_start)

/* picolibc names this weakly, and lld cannot reach the address 0 of a missing symbol from here. */
EXTERN(__call_exitprocs)

SECTIONS {
  . = 0x80000000;

  .text : {
    KEEP(*(.text.start))
    *(.text .text.*)
  }

  .rodata : ALIGN(8) {
    *(.rodata .rodata.* .srodata .srodata.*)
  }

  .init_array : ALIGN(8) {
    __preinit_array_start = .;
    KEEP(*(.preinit_array))
    __preinit_array_end = .;
    __init_array_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*(.init_array))
    __init_array_end = .;
  }

  .fini_array : ALIGN(8) {
    __fini_array_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*)))
    KEEP(*(.fini_array))
    __fini_array_end = .;
  }

  .got : { *(.got .got.*) }

  /* The image from which each thread's local data starts. */
  .tdata : ALIGN(64) {
    __tls_start = ABSOLUTE(.);
    *(.tdata .tdata.*)
    . = ALIGN(8);
    __tls_data_end = ABSOLUTE(.);
  }

  .tbss : ALIGN(8) {
    *(.tbss .tbss.* .tcommon)
    . = ALIGN(8);
    __tls_end = ABSOLUTE(.);
  }
  ASSERT(ALIGNOF(.tdata) <= 64 && ALIGNOF(.tbss) <= 64,
         "thread-local data can be aligned to at most 64 bytes")

  /* A line of their own, so that the host's polling meets no other data. */
  .htif : ALIGN(64) {
    KEEP(*(.htif))
    . = ALIGN(64);
  }

  .data : {
    *(.data .data.* .sdata .sdata.*)
  }

  .bss (NOLOAD) : {
    *(.sbss .sbss.* .bss .bss.* COMMON)
  }

  /* A section that the program names itself lands after its like, so before this. */
  .heap (NOLOAD) : ALIGN(64) {
    _end = .;
  }

  /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}

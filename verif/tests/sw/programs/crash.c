// Ends badly, in the way that the host chooses.
#include <assert.h>
#include <d1.h>
#include <stdio.h>

uint64_t scenario;

static float matrix[4][4];

static void* break_here(void* unused) {
  __builtin_debugtrap();
  return unused;
}

static void break_in_handler(d1_trap_t* trap) { break_here(trap); }

int main(void) {
  d1_gemm_t gemm = {.m = 4, .n = 4, .k = 4, .a = matrix, .b = matrix, .c = matrix, .c_stride = 8};
  fputs("so far; ", stdout);
  switch (scenario) {
    case 0:
      __asm__ volatile("li sp, 0; li tp, 0; .globl culprit; culprit: sd zero, 8(sp)");
      break;
    case 1:
      __asm__ volatile("lw zero, 1(%0)" : : "r"(D1_SRAM_BASE));
      break;
    case 2:
      __asm__ volatile(".word 0x02007053");  // fadd.d
      break;
    case 3:
      __asm__ volatile("jalr zero");
      break;
    case 4:
      d1_thread_join(d1_thread_spawn(break_here, NULL));
      break;
    case 5:
      d1_on_exception(D1_EXCEPTION_ECALL, break_in_handler);
      __asm__ volatile("ecall" : : : "memory");
      break;
    case 6:
      d1_interrupt_enable(D1_INTERRUPT_TIMER);
      d1_timer_set(0);
      d1_sleep(1000);
      break;
    case 7:
      gemm.b = (const char*)D1_SRAM_BASE + d1_sram_bytes() - 6;
      d1_gemm(&gemm);
      break;
    case 8:
      gemm.c_stride = 6;
      d1_gemm(&gemm);
      break;
    case 9:
      gemm.mode = D1_MX_A(D1_FP32, 0);
      d1_gemm(&gemm);
      break;
    case 10:
      gemm.mode = D1_MX_ADD_BIAS;
      d1_gemm(&gemm);
      break;
    case 11:
      d1_thread_join(1);
      break;
    default:
      assert(scenario < 12);
  }
  return 0;
}

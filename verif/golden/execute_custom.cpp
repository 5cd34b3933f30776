// Threads, semaphores and matrix commands.
#include "verif/golden/execution.h"
#include "verif/golden/step.h"

namespace d1::golden {
namespace {

bool Holds(const State& state, std::uint64_t semaphore, std::uint32_t amount) {
  return state.semaphores[semaphore % kSemaphores] >= amount;
}

void StartThread(Execution& x) {
  std::vector<Thread>& threads = x.state.threads;
  const bool started = x.rs1() < threads.size() && Start(threads[x.rs1()], x.rs2());
  x.WriteRd(started ? 0 : 1);
}

void QueueProduct(Execution& x) {
  const MatrixRegisters& registers = x.thread.matrix;
  if (const auto reason = MatrixRefusal(registers, x.rs1(), x.state.config.sram_bytes)) {
    return x.Trap(cause::kMatrixRefused, *reason);
  }
  const unsigned semaphore = x.rs2() % kSemaphores;
  x.state.matrix_queue.push_back({DecodeMatrixCommand(registers, x.rs1()), semaphore});
}

}  // namespace

void ExecuteCustom(Execution& x) {
  std::uint32_t& semaphore = x.state.semaphores[x.rs1() % kSemaphores];
  const std::uint32_t amount = x.rs2();
  MatrixRegisters& mx = x.thread.matrix;
  const auto set = [&](std::uint64_t& first, std::uint64_t& second) {
    first = x.rs1();
    second = x.rs2();
  };
  switch (x.in.op) {
    using enum Op;
    case kThreadStart:
      StartThread(x);
      break;
    case kThreadStop:
      x.thread.mode = Thread::Mode::kStopped;
      break;
    case kSemPost:
      semaphore += amount;
      break;
    case kSemWait:
      if (Holds(x.state, x.rs1(), amount)) {
        semaphore -= amount;
      } else {
        x.effects.kind = Effects::Kind::kWaiting;
      }
      break;
    case kSemRead:
      x.WriteRd(semaphore);
      break;
    case kMxA:
      set(mx.a_address, mx.a_stride);
      break;
    case kMxB:
      set(mx.b_address, mx.b_stride);
      break;
    case kMxC:
      set(mx.c_address, mx.c_stride);
      break;
    case kMxBias:
      mx.bias_address = x.rs1();
      break;
    case kMxShape:
      set(mx.shape_mn, mx.shape_k);
      break;
    case kMxRandom:
      set(mx.random_seed, mx.random_index);
      break;
    case kMxMul:
      QueueProduct(x);
      break;
    default:
      __builtin_trap();
  }
}

bool WaitsForSemaphore(const State& state, const Thread& thread) {
  const Instruction in = Decode(Fetch(state, thread).value_or(0));
  return in.op == Op::kSemWait && !Holds(state, thread.registers[in.rs1], thread.registers[in.rs2]);
}

}  // namespace d1::golden

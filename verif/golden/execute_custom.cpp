// Threads, semaphores, matrix commands and DMA.
#include <bit>

#include "verif/golden/bits.h"
#include "verif/golden/execution.h"
#include "verif/golden/step.h"

namespace d1::golden {
namespace {

bool Holds(const State& state, std::uint64_t semaphore, std::uint32_t amount) {
  return state.semaphores[semaphore % kSemaphores] >= amount;
}

bool HasReached(const State& state, std::uint64_t semaphore, std::uint32_t count) {
  return static_cast<std::int32_t>(state.semaphores[semaphore % kSemaphores] - count) >= 0;
}

bool DmaQueueIsFull(const State& state) { return state.dma_queue.size() > state.config.dma_queue; }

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

void QueueDma(Execution& x, std::uint8_t refusal, const DmaCommand& command) {
  if (refusal != 0) {
    x.Trap(cause::kDmaRefused, refusal);
  } else if (DmaQueueIsFull(x.state)) {
    x.effects.kind = Effects::Kind::kWaiting;
  } else {
    x.state.dma_queue.push_back(command);
  }
}

void QueueCopy(Execution& x) {
  auto descriptor = std::bit_cast<Descriptor>(x.thread.dma);
  descriptor.signal = x.rs2();
  descriptor.mode = Bits(x.rs1(), 31, 0);
  QueueDma(x, DescriptorRefusal(descriptor, x.state.config),
           {.descriptor = descriptor, .semaphore = static_cast<unsigned>(Bits(x.rs1(), 36, 32))});
}

void QueueList(Execution& x) {
  QueueDma(x, x.rs1() == 0 ? 0 : DescriptorAddressRefusal(x.rs1(), x.state.config),
           {.list = static_cast<std::uint32_t>(x.rs1()),
            .semaphore = static_cast<unsigned>(x.rs2() % kSemaphores)});
}

}  // namespace

void ExecuteCustom(Execution& x) {
  std::uint32_t& semaphore = x.state.semaphores[x.rs1() % kSemaphores];
  const std::uint32_t amount = x.rs2();
  MatrixRegisters& mx = x.thread.matrix;
  DescriptorWords& dma = x.thread.dma;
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
    case kSemReach:
      if (!HasReached(x.state, x.rs1(), amount)) {
        x.effects.kind = Effects::Kind::kWaiting;
      }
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
    case kDmaAddr:
      set(dma[0], dma[1]);
      break;
    case kDmaShape:
      set(dma[2], dma[3]);
      break;
    case kDmaExtra:
      set(dma[4], dma[5]);
      break;
    case kDmaCopy:
      QueueCopy(x);
      break;
    case kDmaList:
      QueueList(x);
      break;
    default:
      __builtin_trap();
  }
}

bool WaitsForSemaphore(const State& state, const Thread& thread) {
  const Instruction in = Decode(Fetch(state, thread).value_or(0));
  const std::uint64_t semaphore = thread.registers[in.rs1];
  const std::uint32_t amount = thread.registers[in.rs2];
  return (in.op == Op::kSemWait && !Holds(state, semaphore, amount)) ||
         (in.op == Op::kSemReach && !HasReached(state, semaphore, amount));
}

bool WaitsForDmaQueue(const State& state, const Thread& thread) {
  const Op op = Decode(Fetch(state, thread).value_or(0)).op;
  return (op == Op::kDmaCopy || op == Op::kDmaList) && DmaQueueIsFull(state);
}

}  // namespace d1::golden

// Threads, semaphores and matrix commands.
#include <algorithm>
#include <array>

#include "verif/golden/csr_numbers.h"
#include "verif/tests/isa/generator/layout.h"
#include "verif/tests/isa/generator/thread_writer.h"

namespace d1::test {
namespace {

using enum golden::Op;
using golden::Format;
using golden::MatrixRegisters;

std::uint64_t MatrixArea(unsigned thread, unsigned area) {
  return layout::ThreadData(thread) + layout::kMatrices + area * layout::kMatrixBytes;
}

}  // namespace

void ThreadWriter::Barrier() {
  for (unsigned thread = 0; thread < options_.threads; ++thread) {
    Apply(kSemPost, layout::BarrierSemaphore(thread), 1);
  }
  Apply(kSemWait, layout::BarrierSemaphore(thread_), options_.threads);
}

void ThreadWriter::StartThread(unsigned thread, Label entry) {
  const Label retry = code_.Here();
  const Reg number = Holding(thread);
  const Reg address = Temporary(number);
  const Reg failed = Temporary();
  code_.LoadAddress(address, entry);
  code_.I(kOri, address, address, dice_.Below(4));
  code_.R(kThreadStart, failed, number, address);
  code_.Branch(kBne, failed, kZero, retry);
}

void ThreadWriter::FailedStart() {
  const std::uint64_t absent = dice_.Below(8) | 1ULL << dice_.Between(3, 63);
  const Reg number = Holding(dice_.OneIn(2) ? thread_ : absent);
  code_.R(kThreadStart, Destination(), number, Source());
}

void ThreadWriter::Semaphores() {
  const std::uint64_t ignored_bits = dice_.OneIn(2) ? 0 : dice_.Integer();
  if (dice_.OneIn(3)) {
    const std::uint64_t number = ignored_bits << 5 | layout::PrivateSemaphore(thread_);
    const std::uint32_t amount = dice_.Integer();
    Apply(kSemPost, number, amount);
    Apply(kSemReach, number, amount - dice_.Pick({0U, 1U, 0x7FFF'FFFFU}) + (ignored_bits << 32));
    return Apply(kSemWait, number, ignored_bits << 32 | amount);
  }
  if (dice_.OneIn(2)) {
    const Reg number = Holding(ignored_bits << 5 | dice_.Between(layout::kFirstFreeSemaphore, 31));
    code_.R(kSemPost, kZero, number, Source());
  }
  code_.Emit(WithRandomOperands(kSemRead));
}

// Fills in a command that reads one of the thread's areas and writes another. Returns its mode.
std::uint64_t ThreadWriter::ChooseProduct(MatrixRegisters& registers, unsigned source,
                                          unsigned result) {
  const auto extent = [&] { return dice_.OneIn(16) ? 0 : dice_.Between(1, dice_.Pick({4, 18})); };
  const std::uint64_t m = extent();
  const std::uint64_t n = extent();
  const std::uint64_t k = extent();
  registers.shape_mn = n << 32 | m;
  registers.shape_k = k;
  registers.random_seed = dice_.Integer();
  registers.random_index = dice_.Integer();
  registers.bias_address = MatrixArea(thread_, source) + 4 * dice_.Below(64);

  // Returns the operand's 16 bits of the mode.
  const auto place = [&](std::uint64_t& address, std::uint64_t& stride, std::uint64_t rows,
                         std::uint64_t columns, unsigned area) -> std::uint64_t {
    const bool is_result = area == result;
    const Format format =
        is_result && dice_.OneIn(2) ? Format::kFp32 : dice_.Among(Format::kBf16, Format::kCf8152);
    const bool transposed = !is_result && dice_.OneIn(2);
    if (transposed) {
      std::swap(rows, columns);
    }
    const unsigned size = golden::ElementBytes(format);
    stride = size * (is_result || !dice_.OneIn(8) ? columns + dice_.Below(3) : dice_.Below(3));
    const std::uint64_t room = layout::kMatrixBytes - rows * stride - columns * size;
    address = MatrixArea(thread_, area) + size * dice_.Below(room / size);
    return static_cast<unsigned>(format) | (transposed ? 8 : 0) | dice_.Below(64) << 8;
  };
  std::uint64_t mode = dice_.Below(16) << 48;
  mode |= place(registers.a_address, registers.a_stride, m, k, source);
  mode |= place(registers.b_address, registers.b_stride, k, n, 0) << 16;
  mode |= place(registers.c_address, registers.c_stride, m, n, result) << 32;
  return mode;
}

void ThreadWriter::QueueProduct(const MatrixRegisters& registers, std::uint64_t mode) {
  Apply(kMxA, registers.a_address, registers.a_stride);
  Apply(kMxB, registers.b_address, registers.b_stride);
  Apply(kMxC, registers.c_address, registers.c_stride);
  code_.R(kMxBias, kZero, Holding(registers.bias_address));
  Apply(kMxShape, registers.shape_mn, registers.shape_k);
  Apply(kMxRandom, registers.random_seed, registers.random_index);
  Apply(kMxMul, mode, layout::MatrixSemaphore(thread_));
}

// A store to an operand, a command that is at times repeated until the queue is full, one that uses
// its result, and other work meanwhile. The result may end a reservation.
void ThreadWriter::Products() {
  MatrixRegisters registers;
  std::uint64_t mode = ChooseProduct(registers, 0, 1);
  code_.S(kSb, Source(), Holding(registers.a_address), 0);
  const std::uint64_t reserved = registers.c_address / 8 * 8 - dice_.Pick({0, 0, 8});
  code_.R(kLrD, Destination(), Holding(reserved));
  QueueProduct(registers, mode);
  unsigned commands = 1;
  if (dice_.OneIn(3)) {
    const Reg mode_register = Holding(mode);
    const Reg semaphore = Holding(layout::MatrixSemaphore(thread_), mode_register);
    for (; commands < 7; ++commands) {
      code_.R(kMxMul, kZero, mode_register, semaphore);
    }
  }
  if (dice_.OneIn(3)) {
    mode = ChooseProduct(registers, 1, 2);
    QueueProduct(registers, mode);
    ++commands;
  }
  Snippets(8);
  Apply(kSemWait, layout::MatrixSemaphore(thread_), commands);
  code_.R(kScD, Destination(), Holding(reserved), Source());
  code_.I(kLbu, Destination(), Holding(registers.c_address), 0);
  code_.I(kCsrrwi, Destination(), 0, golden::csr::kMxFlags);
}

void ThreadWriter::RefusedProduct() {
  MatrixRegisters r;
  std::uint64_t mode = 0;
  do {
    mode = ChooseProduct(r, 0, 1);
    std::uint64_t& spoiled =
        *dice_.Pick({&mode, &r.shape_mn, &r.shape_k, &r.a_address, &r.a_stride, &r.b_address,
                     &r.b_stride, &r.c_address, &r.c_stride, &r.bias_address});
    const std::uint64_t near_end = golden::kSramBase + options_.sram_bytes - 4 * dice_.Below(8);
    spoiled = dice_.Pick(
        {spoiled ^ 1, spoiled ^ std::uint64_t{1} << dice_.Below(64), spoiled / 8 * 4, near_end});
  } while (!golden::MatrixRefusal(r, mode, options_.sram_bytes));
  QueueProduct(r, mode);
}

}  // namespace d1::test

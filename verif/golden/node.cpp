#include "verif/golden/node.h"

#include <algorithm>
#include <stdexcept>

#include "verif/golden/state.h"
#include "verif/golden/step.h"

namespace d1::golden {
namespace {

constexpr std::uint64_t kNever = ~0ULL;

void RequireInSram(const Sram& sram, std::uint64_t address, std::uint64_t size) {
  if (!sram.Contains(address, size)) {
    throw std::out_of_range("a host access reaches outside SRAM");
  }
}

}  // namespace

Node::Node(const Config& config) : state_(std::make_unique<State>(config)) {}

Node::~Node() = default;

void Node::Write(std::uint64_t address, std::span<const std::uint8_t> bytes) {
  RequireInSram(state_->sram, address, bytes.size());
  state_->sram.Write(address, bytes);
}

std::span<const std::uint8_t> Node::Read(std::uint64_t address, std::uint64_t size) const {
  RequireInSram(state_->sram, address, size);
  return state_->sram.Read(address, size);
}

void Node::Boot(std::uint32_t thread_mask, std::uint64_t pc) {
  golden::Boot(*state_, thread_mask, pc);
}

void Node::Watch(std::uint64_t address) { watched_word_ = WordOf(address); }

Node::Stop Node::Run(std::uint64_t max_cycles, Listener* listener) {
  State& state = *state_;
  watched_write_ = false;
  while (max_cycles > 0) {
    bool progress = false;
    for (Thread& thread : state.threads) {
      if (thread.mode != Thread::Mode::kStopped) {
        progress |= StepThread(thread, listener);
      }
    }
    std::uint64_t cycles = 1;
    if (!progress) {
      const std::uint64_t sleep = CyclesUntilTimerWakes();
      if (sleep == kNever) {
        return Stop::kStuck;
      }
      cycles = std::min(sleep, max_cycles);
      for (Thread& thread : state.threads) {
        thread.counters.Count(Event::kAsleep,
                              thread.mode == Thread::Mode::kStopped ? 0 : cycles - 1);
      }
    }
    AdvanceClock(state, cycles);
    max_cycles -= cycles;
    if (watched_write_) {
      return Stop::kWatchedWrite;
    }
  }
  return Stop::kLimit;
}

// False if the thread slept.
inline bool Node::StepThread(Thread& thread, Listener* listener) {
  State& state = *state_;
  thread.mip = state.timer.Pending(thread.id);
  WakeIfDue(thread);
  if (thread.mode == Thread::Mode::kAfterWfi) {
    thread.counters.Count(Event::kAsleep);
    return false;
  }
  const Effects effects =
      DueInterrupts(thread) != 0 ? TakeInterrupt(thread) : Execute(state, thread);
  if (effects.kind == Effects::Kind::kWaiting) {
    thread.counters.Count(Event::kAsleep);
    return false;
  }
  thread.counters.Count(Event::kIssued);
  if (effects.access.writes && WordOf(effects.access.address) == watched_word_) {
    watched_write_ = true;
  }
  if (listener != nullptr) {
    listener->OnStep(cycles(), thread.id, effects);
  }
  if (!state.matrix_queue.empty()) {
    FinishMatrixCommand(listener);
  }
  return true;
}

void Node::FinishMatrixCommand(Listener* listener) {
  State& state = *state_;
  const MatrixCommand& command = state.matrix_queue.front().command;
  const MatrixResult result = ComputeMatrixCommand(command, state.sram.bytes());
  const ByteRows& c = command.c.bytes;
  for (std::uint64_t row = 0; row < c.rows; ++row) {
    state.sram.Write(c.RowAddress(row),
                     std::span(result.c).subspan(row * c.row_bytes, c.row_bytes));
  }
  if (listener != nullptr && !result.c.empty()) {
    listener->OnMatrixResult(cycles());
  }
  useful_macs_ += command.UsefulMacs();
  CompleteProduct(state, result.flags);
}

// No thread can run now. An mtimecmp of all ones, its value after reset, counts as never.
std::uint64_t Node::CyclesUntilTimerWakes() const {
  const Timer& timer = state_->timer;
  std::uint64_t soonest = kNever;
  for (const Thread& thread : state_->threads) {
    const bool can_wake = thread.mode == Thread::Mode::kAfterWfi ||
                          (thread.mode == Thread::Mode::kRunning && thread.status.mie);
    if (can_wake && (thread.mie & irq::kTimer) != 0 && timer.mtimecmp(thread.id) != kNever) {
      soonest = std::min(soonest, timer.mtimecmp(thread.id) - timer.mtime());
    }
  }
  return soonest;
}

std::uint64_t Node::cycles() const { return state_->threads[0].counters.Total(Event::kCycle); }

std::uint64_t Node::instructions(unsigned thread) const {
  return state_->threads.at(thread).counters.Total(Event::kRetired);
}

Node::Activity Node::activity(unsigned thread) const {
  const Thread& subject = state_->threads.at(thread);
  if (subject.mode == Thread::Mode::kStopped) {
    return Activity::kStopped;
  }
  const bool asleep =
      subject.mode == Thread::Mode::kAfterWfi || WaitsForSemaphore(*state_, subject);
  return asleep ? Activity::kAsleep : Activity::kRunning;
}

std::uint64_t Node::pc(unsigned thread) const { return state_->threads.at(thread).pc; }

}  // namespace d1::golden

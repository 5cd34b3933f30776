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

class NoFabric final : public Fabric {
  std::optional<Outcome> Read(Stop /*from*/, std::uint64_t /*address*/,
                              std::span<std::uint8_t> /*bytes*/) override {
    return Outcome::kUnreachable;
  }
  std::optional<Outcome> Write(Stop /*from*/, std::uint64_t /*address*/,
                               std::span<const std::uint8_t> /*bytes*/) override {
    return Outcome::kUnreachable;
  }
} no_fabric;

}  // namespace

Node::Node(const Config& config) : Node(config, no_fabric) {}

Node::Node(const Config& config, Fabric& fabric)
    : state_(std::make_unique<State>(config)), dma_(*state_, fabric) {}

Node::~Node() = default;

void Node::Write(std::uint64_t address, std::span<const std::uint8_t> bytes) {
  RequireInSram(state_->sram, address, bytes.size());
  state_->sram.Write(address, bytes);
}

std::span<const std::uint8_t> Node::Read(std::uint64_t address, std::uint64_t size) const {
  RequireInSram(state_->sram, address, size);
  return state_->sram.Read(address, size);
}

void Node::SetRoute(const Route& route) { state_->routes.Set(route); }

void Node::Post(unsigned semaphore, std::uint32_t amount) {
  state_->semaphores.at(semaphore) += amount;
}

void Node::Boot(std::uint32_t thread_mask, std::uint64_t pc) {
  golden::Boot(*state_, thread_mask, pc);
}

void Node::Watch(std::uint64_t address) { watched_word_ = WordOf(address); }

Node::Stop Node::Run(std::uint64_t max_cycles, Listener* listener) {
  State& state = *state_;
  watched_write_ = false;
  while (max_cycles > 0) {
    if (state.timer.mtime() == mip_expiry_) [[unlikely]] {
      UpdateMip();
    }
    bool progress = false;
    for (Thread& thread : state.threads) {
      if (thread.mode != Thread::Mode::kStopped) {
        progress |= StepThread(thread, listener);
      }
    }
    if (!state.dma_queue.empty()) [[unlikely]] {
      progress |= StepDma(listener);
    }
    if (!progress) {
      const std::uint64_t sleep = CyclesUntilTimerWakes();
      if (sleep == kNever) {
        return Stop::kStuck;
      }
      const std::uint64_t further = std::min(sleep, max_cycles) - 1;
      Sleep(further);
      max_cycles -= further;
    }
    AdvanceClock(state, 1);
    --max_cycles;
    if (watched_write_) {
      return Stop::kWatchedWrite;
    }
  }
  return Stop::kLimit;
}

void Node::Sleep(std::uint64_t cycles) {
  for (Thread& thread : state_->threads) {
    thread.counters.Count(Event::kAsleep, thread.mode == Thread::Mode::kStopped ? 0 : cycles);
  }
  AdvanceClock(*state_, cycles);
  UpdateMip();
}

// Left to itself, mip changes only when mtime reaches an mtimecmp, or wraps.
void Node::UpdateMip() {
  const std::uint64_t now = state_->timer.mtime();
  mip_expiry_ = 0;
  for (Thread& thread : state_->threads) {
    thread.mip = PendingInterrupts(*state_, thread);
    const std::uint64_t due = state_->timer.mtimecmp(thread.id);
    if (due > now && (mip_expiry_ == 0 || due < mip_expiry_)) {
      mip_expiry_ = due;
    }
  }
}

// False if the thread slept.
[[gnu::always_inline]] inline bool Node::StepThread(Thread& thread, Listener* listener) {
  State& state = *state_;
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
  if (effects.csr_written || (effects.access.writes && effects.access.address < kSramBase)) {
    UpdateMip();
  }
  if (listener != nullptr) {
    listener->OnStep(cycles(), thread.id, effects);
  }
  if (!state.matrix_queue.empty()) {
    FinishMatrixCommand(listener);
  }
  return true;
}

bool Node::StepDma(Listener* listener) {
  if (dma_.lost()) {
    return false;
  }
  const DmaStep step = dma_.Step();
  if (step.completed) {
    UpdateMip();
  }
  if (listener != nullptr) {
    listener->OnDmaStep(cycles(), step);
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
  const bool asleep = subject.mode == Thread::Mode::kAfterWfi ||
                      WaitsForSemaphore(*state_, subject) || WaitsForDmaQueue(*state_, subject);
  return asleep ? Activity::kAsleep : Activity::kRunning;
}

bool Node::dma_busy() const { return !state_->dma_queue.empty(); }

std::uint64_t Node::pc(unsigned thread) const { return state_->threads.at(thread).pc; }

}  // namespace d1::golden

#include "sim/machine/hang_detector.h"

#include <algorithm>

#include "verif/golden/bits.h"
#include "verif/golden/config.h"

namespace d1::sim {
namespace {

constexpr std::uint64_t kWatchCycles = 1 << 15;
// Far longer than a healthy node goes without a retirement or an access by the MXU.
constexpr std::uint64_t kCalmCycles = 1 << 11;
// State that is not hashed, such as sticky flags and mepc, settles within the first laps.
constexpr unsigned kLaps = 4;
// A timer this far off is one that was parked: no simulation gets there.
constexpr std::uint64_t kNeverCycles = std::uint64_t{1} << 48;

constexpr std::uint64_t kTimerCompareAddress = 0x0200'4000;
constexpr std::uint64_t kTimeAddress = 0x0200'BFF8;
constexpr unsigned kMie = 0x304;
constexpr unsigned kMip = 0x344;
constexpr std::uint64_t kTimerInterruptBit = 1 << 7;

enum CsrOperation : std::uint8_t { kCsrWrite = 1, kCsrSet = 2, kCsrClear = 3 };

// mcycle to mhpmcounter31, and their read-only copies.
bool IsCounter(unsigned csr) { return csr / 32 == 0xB00 / 32 || csr / 32 == 0xC00 / 32; }

// The finaliser of SplitMix64.
std::uint64_t Mix(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xBF58'476D'1CE4'E5B9;
  x = (x ^ (x >> 27)) * 0x94D0'49BB'1331'11EB;
  return x ^ (x >> 31);
}

// What to fold into a hash by XOR when a place changes, so that changing it back restores the hash.
std::uint64_t HashChange(std::uint64_t place, std::uint64_t before, std::uint64_t after) {
  const std::uint64_t key = Mix(place);
  return Mix(key + before) ^ Mix(key + after);
}

std::uint64_t Merge(std::uint64_t word, std::uint64_t value, std::uint64_t mask) {
  return (word & ~mask) | (value & mask);
}

// The word's address, and the written bytes and their mask in their lanes.
struct WordAccess {
  explicit WordAccess(const golden::Access& access)
      : address(access.address & ~std::uint64_t{7}),
        value(access.written << (8 * (access.address % 8))),
        mask(access.writes ? golden::LowMask(8 * access.size) << (8 * (access.address % 8)) : 0) {}
  std::uint64_t address;
  std::uint64_t value;
  std::uint64_t mask;
};

}  // namespace

HangDetector::HangDetector(unsigned threads, std::uint64_t rest_cycles)
    : threads_(threads), rest_cycles_(rest_cycles) {}

void HangDetector::OnStep(std::uint64_t cycle, unsigned thread, const golden::Effects& effects,
                          bool late) {
  Thread& self = threads_[thread];
  self.last_step_cycle = cycle;
  if (effects.kind == golden::Effects::Kind::kRetired) {
    const InstructionFields instruction{effects.instruction};
    const golden::Access& access = effects.access;
    if (instruction.IsCsrAccess()) OnCsrAccess(cycle, thread, instruction, effects.csr_written);
    if (access.size != 0 && access.address < golden::kSramBase) {
      OnTimerAccess(cycle, access);
    } else if (access.size != 0 && watching_) {
      const WordAccess word(access);
      Touch(cycle, thread, word.address, word.value, word.mask);
    }
    // A store-conditional that fails may succeed under other timing.
    if (watching_ && (instruction.IsSemaphorePost() || instruction.IsSemaphoreWait() ||
                      instruction.IsMatrixMultiply() || instruction.IsDmaCommand() ||
                      instruction.IsThreadStop() || instruction.IsVector() ||
                      (instruction.IsStoreConditional() && !access.writes))) {
      Disturb(cycle);
    }
    if (effects.writes) SetRegister(self, effects.rd, effects.value);
    if (late) ++self.late_results;
  }
  if (watching_ && self.late_results == 0) SearchLoop(self, effects.pc);
}

void HangDetector::OnLateResult(unsigned thread, unsigned rd, std::uint64_t value) {
  --threads_[thread].late_results;
  if (rd != 0) SetRegister(threads_[thread], rd, value);
}

void HangDetector::Disturb(std::uint64_t cycle) {
  disturbed_cycle_ = cycle;
  for (Thread& thread : threads_) thread.loop = {};
}

bool HangDetector::Hung(std::uint64_t cycle) {
  if (cycle - phase_start_ >= (watching_ ? kWatchCycles : rest_cycles_)) {
    watching_ = !watching_;
    phase_start_ = cycle;
    words_.clear();
    Disturb(cycle);
  }
  if (!watching_) return false;
  if (std::ranges::any_of(threads_, [&](const Thread& t) { return TimerIsComing(t, cycle); })) {
    Disturb(cycle);
  }
  return cycle - disturbed_cycle_ >= kCalmCycles &&
         std::ranges::all_of(threads_, [&](const Thread& thread) {
           return thread.loop.laps >= kLaps || cycle - thread.last_step_cycle >= kCalmCycles;
         });
}

bool HangDetector::Spinning(unsigned thread) const { return threads_[thread].loop.laps >= kLaps; }

void HangDetector::OnCsrAccess(std::uint64_t cycle, unsigned thread, InstructionFields instruction,
                               bool written) {
  Thread& self = threads_[thread];
  const unsigned csr = instruction.csr();
  if (IsCounter(csr)) Disturb(cycle);
  if (csr == kMip) self.polls_interrupts = true;
  if (!written) return;

  const bool immediate = instruction.funct3() >= 4;
  const unsigned operation = instruction.funct3() % 4;
  const std::uint64_t operand = immediate ? instruction.rs1() : self.registers[instruction.rs1()];
  if (csr == kMie) {
    const bool named = (operand & kTimerInterruptBit) != 0;
    if (operation == kCsrWrite) self.timer_enabled = named;
    if (operation == kCsrSet && named) self.timer_enabled = true;
    if (operation == kCsrClear && named) self.timer_enabled = false;
  }
  // These places lie above the registers' numbers and below the SRAM.
  const std::uint64_t place = (thread + 1) << 16 | operation << 12 | csr;
  if (watching_) Touch(cycle, thread, place, operand, golden::LowMask(64));
}

void HangDetector::OnTimerAccess(std::uint64_t cycle, const golden::Access& access) {
  const WordAccess word(access);
  if (access.writes || word.address == kTimeAddress) Disturb(cycle);
  if (word.address == kTimeAddress) {
    time_offset_ = Merge(cycle + time_offset_, word.value, word.mask) - cycle;
  } else if (const std::uint64_t owner = (word.address - kTimerCompareAddress) / 8;
             owner < threads_.size()) {
    threads_[owner].timer_compare = Merge(threads_[owner].timer_compare, word.value, word.mask);
  }
}

void HangDetector::Touch(std::uint64_t cycle, unsigned thread, std::uint64_t place,
                         std::uint64_t value, std::uint64_t mask) {
  Word& word = words_[place];
  const unsigned self = 1U << thread;
  const std::uint64_t merged = Merge(word.value, value, mask);
  const bool changes = merged != word.value || (mask & ~word.known) != 0;
  const bool joins_writer = (word.users & self) == 0 && word.known != 0;
  if (joins_writer || (changes && (word.users & ~self) != 0)) Disturb(cycle);
  if (changes) {
    threads_[thread].state ^=
        HashChange(place, word.value, merged) ^ HashChange(~place, word.known, word.known | mask);
  }
  word = {.value = merged, .known = word.known | mask, .users = word.users | self};
}

void HangDetector::SetRegister(Thread& thread, unsigned rd, std::uint64_t value) const {
  if (watching_) thread.state ^= HashChange(rd, thread.registers[rd], value);
  thread.registers[rd] = value;
}

void HangDetector::SearchLoop(Thread& thread, std::uint64_t pc) {
  LoopSearch& loop = thread.loop;
  if (pc == loop.marked_pc && thread.state == loop.marked_state) {
    ++loop.laps;
    loop.steps = 0;
  } else if (++loop.steps >= loop.patience) {
    loop = {.marked_pc = pc, .marked_state = thread.state, .patience = 2 * loop.patience};
  }
}

// A timer that fired only just now counts too, so that the thread has time to notice.
bool HangDetector::TimerIsComing(const Thread& thread, std::uint64_t cycle) const {
  if (!thread.timer_enabled && !thread.polls_interrupts) return false;
  const std::uint64_t now = cycle + time_offset_;
  return thread.timer_compare >= now ? thread.timer_compare - now < kNeverCycles
                                     : now - thread.timer_compare < kCalmCycles;
}

}  // namespace d1::sim

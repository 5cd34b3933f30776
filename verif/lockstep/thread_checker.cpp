#include "verif/lockstep/thread_checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "verif/golden/bits.h"
#include "verif/golden/csr_file.h"
#include "verif/golden/csr_numbers.h"
#include "verif/golden/disassemble.h"
#include "verif/golden/step.h"

namespace d1::lockstep {
namespace {

namespace csr = golden::csr;
using golden::Effects;
using golden::Event;
using golden::Group;
using golden::Op;
using golden::RegisterName;
using Mode = golden::Thread::Mode;

// Deadlines are looked at this often, which keeps them off the path of a common cycle.
constexpr std::uint64_t kDeadlinePeriod = 16;
// How long a thread's activity may contradict its mode.
constexpr std::uint64_t kActivitySkew = 64;
// What a counter may gain or lose each time that the program restarts or redirects it.
constexpr std::uint64_t kSkewPerCounterWrite = 4;

std::string Outcome(bool trap, std::uint64_t mcause) {
  return trap ? fmt::format("a trap ({})", golden::CauseName(mcause)) : "retirement";
}

std::string Destination(bool writes, unsigned rd) {
  return writes ? std::string(RegisterName(rd % golden::kRegisters)) : "none";
}

// Whether two counts of `width` bits are at most `skew` apart.
bool Near(std::uint64_t a, std::uint64_t b, unsigned width, std::uint64_t skew) {
  return golden::SignExtend(a - b, width) + skew <= 2 * skew;
}

bool OrdersMemory(Op op) {
  constexpr std::array kOps = {Op::kFence,   Op::kFenceI,      Op::kMxMul,      Op::kSemPost,
                               Op::kSemWait, Op::kThreadStart, Op::kThreadStop, Op::kSemReach,
                               Op::kDmaCopy, Op::kDmaList};
  return std::ranges::find(kOps, op) != kOps.end();
}

bool IsHpmCounter(unsigned number) {
  return csr::IsHpm(number, csr::kMhpmcounter3) || csr::IsHpm(number, csr::kHpmcounter3);
}

bool ControlsCounters(unsigned number) {
  return number == csr::kMcycle || number == csr::kMcountinhibit || IsHpmCounter(number) ||
         csr::IsHpm(number, csr::kMhpmevent3);
}

}  // namespace

void ThreadChecker::BeginCycle(const ThreadRecord& record) {
  if (undispatched_) {
    reporter_.Fail(site_, "vector instruction", "a dispatch as it retires", "none");
  }
  stepped_ = false;
  csr_written_ = false;
  interrupts_.Sample(record.mip);
}

void ThreadChecker::OnLate(const LateRecord& record) {
  const unsigned rd = record.rd % golden::kRegisters;
  if ((late_mask_ >> rd & 1) == 0) {
    reporter_.Fail(NextSite(), fmt::format("late result for {}", RegisterName(rd)),
                   "none, as none is outstanding", Hex(record.value));
  }
  const LateResult& expected = late_[rd];
  if (rd != 0 && expected.value != record.value) {
    reporter_.Fail(expected.site, fmt::format("late value of {}", RegisterName(rd)),
                   Hex(expected.value), Hex(record.value));
  }
  reporter_.Compare(expected.site, "fflags raised", expected.fflags, record.fflags);
  reporter_.Compare(expected.site, "cflags raised", expected.cflags, record.cflags);
  late_mask_ &= ~(1ULL << rd);
}

Effects ThreadChecker::OnRetire(const RetireRecord& record, const SystemRecord& system) {
  site_ = {thread_.id, record.pc, record.instruction};
  stepped_ = true;
  progress_at_ = reporter_.now();
  if (thread_.mode != Mode::kRunning) {
    reporter_.Fail(site_,
                   thread_.mode == Mode::kStopped ? "stopped thread" : "thread asleep in wfi",
                   "nothing", Outcome(record.trap, system.mcause));
  }
  reporter_.Compare(site_, "pc", thread_.pc, record.pc);
  const bool interrupt = record.trap && (system.mcause & golden::cause::kInterrupt) != 0;
  return interrupt ? TakeInterrupt() : Execute(record, system);
}

const golden::VectorOperation& ThreadChecker::OnDispatch(const DispatchRecord& record) {
  bool due = undispatched_ && !record.blocking;
  if (record.blocking && !undispatched_ && thread_.mode == Mode::kRunning &&
      !vectors_.Blocks(thread_.id)) {
    site_ = NextSite();
    interrupts_.BeforeInstruction(site_);
    due = golden::Issue(state_, thread_, operation_).kind == Effects::Kind::kIssued;
  }
  if (!due) {
    reporter_.Fail(site_, "dispatch to the vector unit", "none", "one");
  }
  undispatched_ = false;
  return operation_;
}

// A vector instruction is performed later, or has been already if it is blocking.
Effects ThreadChecker::Step() {
  if (vectors_.Blocks(thread_.id)) {
    const VectorChecker::Reply reply = vectors_.TakeReply(site_);
    return golden::Retire(thread_, reply.operation, reply.outcome);
  }
  interrupts_.BeforeInstruction(site_);
  const Effects effects = golden::Issue(state_, thread_, operation_);
  if (effects.kind != Effects::Kind::kIssued) {
    return effects;
  }
  undispatched_ = true;
  return golden::Retire(thread_, operation_, {});
}

Effects ThreadChecker::TakeInterrupt() {
  if (vectors_.Blocks(thread_.id)) {
    reporter_.Fail(NextSite(), "instruction that has begun", "its end", "an interrupt");
  }
  if (golden::DueInterrupts(thread_) == 0) {
    reporter_.Fail(NextSite(),
                   fmt::format("interrupt with mip {:#x}, mie {:#x} and mstatus.MIE {:d}",
                               thread_.mip, thread_.mie, thread_.status.mie),
                   "none", "one");
  }
  return golden::TakeInterrupt(thread_);
}

Effects ThreadChecker::Execute(const RetireRecord& record, const SystemRecord& system) {
  CheckFetch(record, golden::Fetch(state_, thread_).value_or(0));
  const auto& decoded = state_.decode_cache.Lookup(record.pc, record.instruction);
  const Group group = decoded.group;
  const golden::Instruction& in = decoded.instruction;
  state_.input.reset();
  if (record.writes && (group == Group::kCsr || group == Group::kLoad)) {
    TakeInput(group, in, record);
  }

  const Effects effects = Step();
  const bool trapped = effects.kind == Effects::Kind::kTrapped;
  if (effects.kind == Effects::Kind::kWaiting) {
    const std::uint64_t number = thread_.registers[in.rs1] % golden::kSemaphores;
    reporter_.Fail(site_,
                   golden::WaitsForDmaQueue(state_, thread_)
                       ? fmt::format("{} DMA commands are unfinished", state_.dma_queue.size())
                       : fmt::format("semaphore {} holds {}", number, state_.semaphores[number]),
                   "a wait", Outcome(record.trap, system.mcause));
  }
  if (trapped != record.trap) {
    reporter_.Fail(site_, "outcome", Outcome(trapped, effects.cause),
                   Outcome(record.trap, system.mcause));
  }
  CheckResult(in, effects, record);
  if (trapped) {
    return effects;
  }

  if (group == Group::kCsr || OrdersMemory(in.op)) {
    vectors_.CheckDrained(site_, "an instruction that depends on their effects");
  } else if (group == Group::kAtomic) {
    vectors_.OnAtomic(site_);
  }
  if (group == Group::kCsr) {
    CheckCsrInstruction(in.imm, effects.csr_written, system);
  } else if (in.op == Op::kFenceI) {
    code_fresh_at_ = reporter_.now();
  } else if (in.op == Op::kMret) {
    interrupts_.AfterEvaluationPoint();
  } else if (in.op == Op::kWfi) {
    interrupts_.AfterEvaluationPoint();
    golden::WakeIfDue(thread_);
  }
  return effects;
}

void ThreadChecker::CheckFetch(const RetireRecord& record, std::uint32_t expected) const {
  if (record.instruction == expected) {
    return;
  }
  const auto text = [&](std::uint32_t bits) {
    return fmt::format("{:#010x} ({})", bits, golden::Disassemble(bits, record.pc));
  };
  if (memory_.WrittenSince(record.pc, code_fresh_at_)) {
    reporter_.Race(site_, "the code changed to " + text(expected) + " with no fence.i since");
  }
  reporter_.Fail(site_, "instruction", text(expected), text(record.instruction));
}

// Lets the golden thread read the RTL's value of a true input, if that value is plausible.
void ThreadChecker::TakeInput(Group group, const golden::Instruction& in,
                              const RetireRecord& record) {
  if (group == Group::kCsr) {
    if (golden::IsInputCsr(in.imm)) {
      CheckCounter(in.imm, record.value);
      state_.input = record.value;
    }
    return;
  }
  const std::uint64_t address = thread_.registers[in.rs1] + in.imm;
  if (golden::WordOf(address) != golden::kMtimeAddress) {
    return;
  }
  const std::uint64_t mtime = state_.timer.mtime();
  const auto high_half_is = [&](std::uint64_t time) {
    return time >> 32 == golden::Bits(record.value, 31, 0);
  };
  const bool high_half = address != golden::kMtimeAddress;
  if (high_half ? !high_half_is(mtime - kSkewCycles) && !high_half_is(mtime + kSkewCycles)
                : !Near(mtime, record.value, in.op == Op::kLd ? 64 : 32, kSkewCycles)) {
    reporter_.Fail(site_, "mtime", "about " + Hex(high_half ? mtime >> 32 : mtime),
                   Hex(record.value));
  }
  state_.input = record.value;
}

void ThreadChecker::CheckResult(const golden::Instruction& in, const Effects& effects,
                                const RetireRecord& record) {
  const bool late = record.late && !record.trap;
  const bool expected_write = effects.writes && !late;
  const unsigned rd = effects.writes ? effects.rd : in.rd;
  if (expected_write != record.writes || ((record.writes || late) && record.rd != rd)) {
    reporter_.Fail(site_, "register written", Destination(effects.writes, rd),
                   Destination(record.writes || late, record.rd));
  }
  if (record.writes && effects.value != record.value) {
    reporter_.Fail(site_, fmt::format("value of {}", RegisterName(rd)), Hex(effects.value),
                   Hex(record.value));
  }
  if ((record.writes || late) && (late_mask_ >> rd & 1) != 0) {
    reporter_.Fail(site_, fmt::format("order of writes to {}", RegisterName(rd)),
                   "first the late result of " + late_[rd].site.Text(), "this one");
  }
  if (late) {
    late_mask_ |= 1ULL << rd;
    late_[rd] = {site_, reporter_.now(), effects.value, effects.fflags, effects.cflags};
  } else if (effects.fflags != 0 || effects.cflags != 0) {
    reporter_.Fail(site_, "flags", "a late record to carry them", "none");
  }
}

void ThreadChecker::CheckCsrInstruction(unsigned number, bool written, const SystemRecord& system) {
  if (late_mask_ != 0) {
    reporter_.Fail(site_, "order of a CSR access",
                   "first the late result of " + late_[std::countr_zero(late_mask_)].site.Text(),
                   "this instruction");
  }
  csr_written_ |= written;
  if (!written || !system.csr_written) {
    return;  // CheckSystem compares the two.
  }
  if (ControlsCounters(number)) {
    counter_skew_ += kSkewPerCounterWrite;
  }
  if (number == csr::kMstatus || number == csr::kMie) {
    interrupts_.AfterEvaluationPoint();
  }
  if (golden::IsInputCsr(number)) {
    CheckCounter(number, system.csr_value);
  } else if (number != csr::kMip) {
    const std::uint64_t expected = *golden::ReadCsr(state_, thread_, number);
    if (expected != system.csr_value) {
      reporter_.Fail(site_, "value of " + golden::CsrName(number), Hex(expected),
                     Hex(system.csr_value));
    }
  }
}

// The golden counters follow the RTL's records of what each thread did with each cycle.
void ThreadChecker::CheckCounter(unsigned number, std::uint64_t actual) const {
  if (number == csr::kEccCount || number == csr::kEccFault) {
    return;  // No record tells of a flipped bit.
  }
  const std::uint64_t expected = *golden::ReadCsr(state_, thread_, number);
  const unsigned width = IsHpmCounter(number) ? golden::Counters::kHpmBits : 64;
  const std::uint64_t skew = number == csr::kTime ? kSkewCycles : counter_skew_;
  if (actual > golden::LowMask(width) || !Near(expected, actual, width, skew)) {
    reporter_.Fail(site_, "value of " + golden::CsrName(number), "about " + Hex(expected),
                   Hex(actual));
  }
}

void ThreadChecker::EndCycle(const ThreadRecord& record, const SystemRecord& system) {
  if (stepped_) {
    CheckSystem(system);
  }
  if (record.activity != Activity::kStopped) {
    thread_.counters.Count(static_cast<Event>(record.activity));
  }
  thread_.counters.Count(Event::kMispredict, record.mispredict ? 1 : 0);
  thread_.counters.Count(Event::kIcacheMiss, record.icache_miss ? 1 : 0);
  CheckActivity(record.activity);
  if (reporter_.now() % kDeadlinePeriod == 0) {
    CheckDeadlines();
  }
}

void ThreadChecker::CheckSystem(const SystemRecord& system) const {
  reporter_.Compare(site_, "mcause", thread_.mcause, system.mcause);
  reporter_.Compare(site_, "mepc", thread_.mepc, system.mepc);
  reporter_.Compare(site_, "mtval", thread_.mtval, system.mtval);
  reporter_.Compare(site_, "mstatus", thread_.status.Read(), system.mstatus);
  reporter_.Compare(site_, "vtype", thread_.vector.vtype.bits, system.vtype);
  reporter_.Compare(site_, "vl", thread_.vector.vl, system.vl);
  reporter_.Compare(site_, "vstart", thread_.vector.vstart, system.vstart);
  reporter_.Compare(site_, "CSRs written", csr_written_ ? 1 : 0, system.csr_written ? 1 : 0);
}

void ThreadChecker::CheckActivity(Activity activity) {
  const bool fits = thread_.mode == Mode::kAfterWfi
                        ? activity == Activity::kAsleep
                        : (thread_.mode == Mode::kStopped) == (activity == Activity::kStopped);
  odd_activity_cycles_ = fits || stepped_ ? 0 : odd_activity_cycles_ + 1;
  if (odd_activity_cycles_ > kActivitySkew) {
    const auto name = [](bool stopped, bool asleep) {
      const char* started = asleep ? "asleep" : "running";
      return stopped ? "stopped" : started;
    };
    reporter_.Fail(NextSite(), "thread's state",
                   name(thread_.mode == Mode::kStopped, thread_.mode == Mode::kAfterWfi),
                   name(activity == Activity::kStopped, activity == Activity::kAsleep));
  }
}

void ThreadChecker::CheckDeadlines() {
  const std::uint64_t now = reporter_.now();
  for (std::uint64_t mask = late_mask_; mask != 0; mask &= mask - 1) {
    const LateResult& result = late_[std::countr_zero(mask)];
    if (now - result.retired_at > kPatienceCycles) {
      reporter_.Fail(result.site, "late result", Hex(result.value),
                     fmt::format("none for {} cycles", kPatienceCycles));
    }
  }

  if (now - progress_at_ >= kDeadlinePeriod && MayWait()) {
    progress_at_ = now;
  }
  if (now - progress_at_ > kPatienceCycles) {
    reporter_.Fail(NextSite(), "thread that can go on", "its next step",
                   fmt::format("none for {} cycles", kPatienceCycles));
  }
}

bool ThreadChecker::MayWait() const {
  if (thread_.mode != Mode::kRunning || vectors_.Pending()) {
    return true;
  }
  if (golden::DueInterrupts(thread_) != 0) {
    return false;
  }
  const bool queue_may_be_full = !state_.matrix_queue.empty();
  return golden::WaitsForSemaphore(state_, thread_) || golden::WaitsForDmaQueue(state_, thread_) ||
         (queue_may_be_full && golden::Decode(NextSite().instruction).op == Op::kMxMul);
}

Site ThreadChecker::NextSite() const {
  return {thread_.id, thread_.pc, golden::Fetch(state_, thread_).value_or(0)};
}

}  // namespace d1::lockstep

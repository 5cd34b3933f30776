#include "verif/lockstep/vector_checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <ranges>

#include "verif/golden/step.h"

namespace d1::lockstep {

VectorChecker::VectorChecker(golden::State& state, const Reporter& reporter)
    : state_(state), reporter_(reporter) {
  const std::size_t bytes = std::size_t{golden::kVectorRegisters} * state.config.vlen / 8;
  threads_.resize(state.config.threads, {.registers = std::vector<std::uint8_t>(bytes),
                                         .writers = std::vector<std::uint64_t>(bytes)});
}

void VectorChecker::OnDispatch(const DispatchRecord& record,
                               const golden::VectorOperation& operation) {
  const Site site{record.thread, operation.pc, operation.bits};
  if (const auto twin = std::ranges::find(live_, record.tag, &Live::tag); twin != live_.end()) {
    reporter_.Fail(site, "vector tag", "a free one", "that of " + twin->site.Text());
  }
  if (live_.empty()) last_activity_ = reporter_.now();
  live_.push_back({site, record.tag, record.blocking, ++dispatched_, operation});
  ++threads_[record.thread].live;
  threads_[record.thread].blocked = record.blocking;
}

VectorChecker::Live& VectorChecker::Find(unsigned tag, std::string_view what) {
  last_activity_ = reporter_.now();
  const auto found = std::ranges::find(live_, tag, &Live::tag);
  if (found == live_.end()) {
    reporter_.Fail(std::nullopt, fmt::format("vector {} with tag {}", what, tag),
                   "none, as no such instruction is in flight", "one");
  }
  return *found;
}

Site VectorChecker::OnGrant(const LineRecord& line, bool writes) {
  Live& live = Find(line.vector_tag.value_or(0), "access");
  if (live.atomic_after) {
    reporter_.Fail(live.site, "order of its accesses", "before " + live.atomic_after->Text(),
                   "after");
  }
  live.grants.push_back({line, writes, reporter_.now()});
  return live.site;
}

void VectorChecker::OnScalarAccess(const Site& site, const golden::Access& access) {
  if (threads_[site.thread].live == 0 || (!access.reads && !access.writes)) return;
  const auto youngest = std::find_if(live_.rbegin(), live_.rend(), [&](const Live& live) {
    return live.site.thread == site.thread;
  });
  youngest->followers.push_back(
      {site, access.address, access.size, access.writes, reporter_.now()});
}

void VectorChecker::OnAtomic(const Site& site) {
  for (Live& live : live_) {
    if (live.site.thread == site.thread) live.atomic_after = site;
  }
}

void VectorChecker::OnWrite(const VectorWriteRecord& record) {
  Live& live = Find(record.tag, "register write");
  reporter_.Compare(live.site, "thread whose register is written", live.site.thread, record.thread);
  std::vector<std::uint64_t>& writers = threads_[record.thread].writers;
  for (std::uint64_t mask = record.mask; mask != 0; mask &= mask - 1) {
    const unsigned byte = record.offset + std::countr_zero(mask);
    if (byte >= writers.size() || writers[byte] > live.sequence) {
      reporter_.Fail(live.site, fmt::format("write to v{}", byte * 8 / state_.config.vlen),
                     "one in program order", "one after a later instruction's");
    }
    writers[byte] = live.sequence;
  }
  live.writes.push_back(record);
}

void VectorChecker::OnFinish(const FinishRecord& record) {
  Live& live = Find(record.tag, "finish");
  if (&live != &live_.front()) {
    reporter_.Fail(live.site, "order of finishing", live_.front().site.Text(), "this instruction");
  }
  Thread& thread = threads_[live.site.thread];
  golden::Thread& golden_thread = state_.threads[live.site.thread];

  RecordedMemory memory(live.grants, live.site, thread.order, reporter_);
  const golden::VectorOutcome outcome = golden::Perform(
      live.operation, golden_thread.vector.registers, memory, state_.config.sram_bytes);
  memory.CheckNothingIsLeft(live.operation);
  CompareRegisters(live);
  reporter_.Compare(live.site, "fflags raised", outcome.fflags, record.fflags);
  reporter_.Compare(live.site, "cflags raised", outcome.cflags, record.cflags);
  reporter_.Compare(live.site, "vxsat raised", outcome.saturated ? 1 : 0, record.saturated ? 1 : 0);
  golden::AccrueFlags(golden_thread, outcome);

  if (live.blocking) {
    thread.reply = {live.operation, outcome};
  } else if (outcome.fault || outcome.trimmed_vl || live.operation.writes_scalar) {
    reporter_.Fail(live.site, "retirement", "after its fault or its scalar result", "before");
  }
  for (const GrantedAccess& access : live.followers) thread.order.Add(access, reporter_);
  if (--thread.live == 0) thread.order.Forget();
  live_.pop_front();
}

void VectorChecker::CompareRegisters(const Live& live) {
  std::vector<std::uint8_t>& actual = threads_[live.site.thread].registers;
  const std::vector<std::uint8_t>& expected = state_.threads[live.site.thread].vector.registers;
  for (const VectorWriteRecord& write : live.writes) {
    for (std::uint64_t mask = write.mask; mask != 0; mask &= mask - 1) {
      const int lane = std::countr_zero(mask);
      actual[write.offset + lane] = write.data[lane];
    }
  }
  if (expected == actual) return;

  const unsigned size = std::max(1, live.operation.vd.eew / 8);
  const unsigned register_bytes = state_.config.vlen / 8;
  const std::size_t byte =
      (std::ranges::mismatch(expected, actual).in1 - expected.begin()) / size * size;
  const auto element = [&](const std::vector<std::uint8_t>& registers) {
    std::uint32_t value = 0;
    std::memcpy(&value, &registers[byte], size);
    return Hex(value);
  };
  reporter_.Fail(
      live.site,
      fmt::format("{} {} of v{} (vtype {:#x}, vl {})",
                  live.operation.vd.eew == 1 ? "byte" : "element", byte % register_bytes / size,
                  byte / register_bytes, live.operation.vtype.bits, live.operation.vl),
      element(expected), element(actual));
}

void VectorChecker::CheckDeadline() const {
  if (!live_.empty() && reporter_.now() - last_activity_ > kPatienceCycles) {
    reporter_.Fail(live_.front().site, "vector instruction", "its finish",
                   fmt::format("no sign of it for {} cycles", kPatienceCycles));
  }
}

void VectorChecker::CheckDrained(const Site& site, std::string_view what) const {
  if (threads_[site.thread].live != 0) {
    reporter_.Fail(site, fmt::format("order of {}", what),
                   "first the finish of the thread's vector instructions", "this");
  }
}

VectorChecker::Reply VectorChecker::TakeReply(const Site& site) {
  Thread& thread = threads_[site.thread];
  if (!thread.reply) {
    reporter_.Fail(site, "end of a blocking instruction", "after its finish", "before");
  }
  const Reply reply = *thread.reply;
  thread.reply.reset();
  thread.blocked = false;
  return reply;
}

}  // namespace d1::lockstep

#include "verif/lockstep/edge/axi_rules.h"

#include <fmt/core.h>

#include "verif/lockstep/mismatch.h"
#include "verif/lockstep/reporter.h"

namespace d1::lockstep::edge {
namespace {

[[noreturn]] void BrokenRule(std::string_view channel, std::string_view what) {
  throw Mismatch(fmt::format("the edge broke a rule of AXI: {} {}", channel, what));
}

}  // namespace

void AxiRules::Step(const AxiMasterSignals& master, const AxiSlaveSignals& slave) {
  CheckAddress("AW", master.aw, slave.aw_ready, &stalled_aw_);
  CheckAddress("AR", master.ar, slave.ar_ready, &stalled_ar_);
  if (stalled_w_.valid && master.w != stalled_w_) BrokenRule("W", "changed while it was stalled");
  stalled_w_.valid = false;
  if (master.w.valid && !slave.w_ready) stalled_w_ = master.w;

  if (master.aw.valid && slave.aw_ready) beats_owed_.push_back(master.aw.beats);
  if (master.w.valid && slave.w_ready) last_flags_.push_back(master.w.last);
  CheckBurstEnds();

  // A slave may wait for both halves of a write before it takes either.
  const bool lone_address = stalled_aw_.valid && !master.w.valid && last_flags_.empty();
  const bool lone_data = stalled_w_.valid && !master.aw.valid && beats_owed_.empty();
  lone_cycles_ = lone_address || lone_data ? lone_cycles_ + 1 : 0;
  if (lone_cycles_ > kPatienceCycles) {
    BrokenRule(lone_address ? "WVALID" : "AWVALID", "waits for the other channel's ready");
  }
}

void AxiRules::CheckAddress(std::string_view channel, const AxiAddress& now, bool ready,
                            AxiAddress* stalled) const {
  if (stalled->valid && now != *stalled) BrokenRule(channel, "changed while it was stalled");
  stalled->valid = false;
  if (!now.valid) return;
  if (!ready) *stalled = now;
  if (now.burst != kIncrementingBurst || now.beat_bytes != beat_bytes_ ||
      now.address % beat_bytes_ != 0) {
    BrokenRule(channel, fmt::format("at {:#x} is not INCR with whole, aligned beats", now.address));
  }
  constexpr std::uint64_t kBoundary = 4096;
  if (now.address % kBoundary + now.beats * now.beat_bytes > kBoundary) {
    BrokenRule(channel, fmt::format("at {:#x} crosses a multiple of 4 KiB", now.address));
  }
}

void AxiRules::CheckBurstEnds() {
  for (; !beats_owed_.empty() && !last_flags_.empty(); last_flags_.pop_front()) {
    const bool ends = --beats_owed_.front() == 0;
    if (ends != last_flags_.front()) BrokenRule("WLAST", ends ? "is missing" : "came early");
    if (ends) beats_owed_.pop_front();
  }
}

}  // namespace d1::lockstep::edge

#include "verif/lockstep/edge/burst_checker.h"

#include <fmt/core.h>

#include <utility>

#include "verif/golden/mesh/packet.h"
#include "verif/lockstep/reporter.h"

namespace d1::lockstep::edge {
namespace {

Outcome OutcomeOf(AxiResponse response) {
  if (response == AxiResponse::kSlaveError) return Outcome::kMemoryError;
  return response == AxiResponse::kDecodeError ? Outcome::kNoSuchAddress : Outcome::kDone;
}

std::string BurstText(std::uint64_t address, unsigned beats) {
  return fmt::format("{} beats at {:#x}", beats, address);
}

}  // namespace

void BurstChecker::Request(Packet request) {
  (request.header.writes ? writes_ : reads_).push_back(std::move(request));
}

void BurstChecker::Step(const AxiMasterSignals& master, const AxiSlaveSignals& slave) {
  if (slave.r_valid && master.r_ready) TakeReadBeat(slave);
  if (slave.b_valid) {
    if (!master.b_ready) Fail("BREADY", "high", "low");
    responses_->Expect({outstanding_writes_.at(0), OutcomeOf(slave.b_response)});
    outstanding_writes_.pop_front();
  }
  if (master.ar.valid && slave.ar_ready) {
    CompareAddress("AR", master.ar, reads_, outstanding_reads_.size());
    outstanding_reads_.push_back({std::move(reads_.front())});
    outstanding_reads_.back().beats.lanes.clear();
    reads_.pop_front();
  }
  if (master.aw.valid && slave.aw_ready) write_addresses_.push_back(master.aw);
  if (master.w.valid && slave.w_ready) write_beats_.push_back(master.w);
  if (!write_addresses_.empty() && write_beats_.size() >= write_addresses_.front().beats) {
    CompareWrite();
  }
  holds_edge_ = master.ar.valid || master.aw.valid || master.w.valid ||
                (!outstanding_reads_.empty() && !slave.r_valid) || !outstanding_writes_.empty();
}

void BurstChecker::CompareAddress(std::string_view channel, const AxiAddress& burst,
                                  const std::deque<Packet>& requests,
                                  std::size_t outstanding) const {
  if (requests.empty()) Fail(channel, "no burst", BurstText(burst.address, burst.beats));
  const golden::Header& request = requests.front().header;
  const std::uint64_t address =
      request.address - request.address % sizes_.flit_bytes - golden::kExternalBase;
  const unsigned beats = golden::FlitsOf(request.address, request.length, sizes_.flit_bytes);
  if (burst.address != address || burst.beats != beats) {
    Fail(fmt::format("{} for {}", channel, HeaderText(request)), BurstText(address, beats),
         BurstText(burst.address, burst.beats));
  }
  if (outstanding == sizes_.bursts) {
    Fail(channel, fmt::format("at most {} bursts outstanding", sizes_.bursts), "one more");
  }
}

void BurstChecker::CompareWrite() {
  CompareAddress("AW", write_addresses_.front(), writes_, outstanding_writes_.size());
  const golden::Header request = writes_.front().header;
  const unsigned width = sizes_.flit_bytes;
  Bytes written;
  for (golden::Header flit = request; flit.length != 0; flit = FollowingHeader(flit, width)) {
    const AxiWriteBeat& beat = write_beats_.front();
    const unsigned first = flit.address % width;
    const unsigned count = golden::BytesInFlit(flit.address, flit.length, width);
    const std::uint64_t strobes = ~0ULL >> (64 - count) << first;
    if (beat.strobes != strobes) {
      Fail("WSTRB for " + HeaderText(flit), Hex(strobes), Hex(beat.strobes));
    }
    written.insert(written.end(), beat.data.begin() + first, beat.data.begin() + first + count);
    write_beats_.pop_front();
  }
  CompareBytes("WDATA for " + HeaderText(request), writes_.front().Data(), written);
  outstanding_writes_.push_back(request);
  write_addresses_.pop_front();
  writes_.pop_front();
}

// A read that fails may be answered at its first bad beat.
void BurstChecker::TakeReadBeat(const AxiSlaveSignals& slave) {
  Read& read = outstanding_reads_.at(0);
  Bytes& lanes = read.beats.lanes;
  lanes.insert(lanes.end(), slave.r_data.begin(), slave.r_data.begin() + sizes_.flit_bytes);
  const Outcome outcome = OutcomeOf(slave.r_response);
  if (!read.failed && (slave.r_last || outcome != Outcome::kDone)) {
    read.failed = outcome != Outcome::kDone;
    const ByteSpan data = read.failed ? ByteSpan() : read.beats.Data();
    responses_->Expect({read.beats.header, outcome, {data.begin(), data.end()}, true});
  }
  if (slave.r_last) outstanding_reads_.pop_front();
}

}  // namespace d1::lockstep::edge

#include "sim/edge/axi_memory.h"

#include <algorithm>
#include <span>

#include "verif/golden/mesh/address.h"

namespace d1::sim {

using lockstep::edge::AxiMasterSignals;

AxiMemory::AxiMemory(const ExternalMemoryOptions& options, unsigned beat_bytes,
                     golden::ExternalMemory* contents)
    : options_(options), beat_bytes_(beat_bytes), contents_(contents), rules_(beat_bytes) {
  stalls_.Set(options.stall_chance, options.stall_seed);
}

void AxiMemory::Clock(const AxiMasterSignals& master) {
  rules_.Step(master, signals_);
  TakeHandshakes(master);
  StoreBeats();
  ++now_;
  ShareBandwidth();
  if (!signals_.b_valid && !responses_.empty() && responses_.front().due <= now_ &&
      !stalls_.Next()) {
    signals_.b_valid = true;
    signals_.b_response = responses_.front().response;
    responses_.pop_front();
  }
  SetReadies(master);
}

bool AxiMemory::working() const {
  return request_waits_ || (!reads_.empty() && !signals_.r_valid) ||
         (!responses_.empty() && !signals_.b_valid);
}

void AxiMemory::TakeHandshakes(const AxiMasterSignals& master) {
  const bool takes_ar = master.ar.valid && signals_.ar_ready;
  const bool takes_aw = master.aw.valid && signals_.aw_ready;
  if (takes_ar) reads_.push_back({master.ar.address, master.ar.beats, now_ + options_.latency});
  if (takes_aw) writes_.push_back({master.aw.address, master.aw.beats});
  if (takes_ar || takes_aw) waits_for_valid_ = stalls_.Next();
  if (master.w.valid && signals_.w_ready) {
    write_beats_.push_back(master.w);
    write_paid_ = false;
  }
  if (master.b_ready) signals_.b_valid = false;
  if (master.r_ready) signals_.r_valid = false;
  request_waits_ = master.ar.valid || master.aw.valid || master.w.valid;
}

void AxiMemory::StoreBeats() {
  for (; !writes_.empty() && !write_beats_.empty(); write_beats_.pop_front()) {
    Burst& burst = writes_.front();
    const lockstep::edge::AxiWriteBeat& beat = write_beats_.front();
    const Response response = ResponseAt(burst.address);
    if (response == Response::kOkay) {
      lockstep::edge::AxiData merged;
      const auto bytes = std::span(merged).first(beat_bytes_);
      contents_->Read(burst.address, bytes);
      for (unsigned lane = 0; lane < beat_bytes_; ++lane) {
        if ((beat.strobes >> lane & 1) != 0) bytes[lane] = beat.data[lane];
      }
      contents_->Write(burst.address, bytes);
    }
    bytes_written_ += beat_bytes_;
    burst.response = std::max(burst.response, response);
    burst.address += beat_bytes_;
    if (--burst.beats != 0) continue;
    burst.due = now_ + options_.latency;
    responses_.push_back(burst);
    writes_.pop_front();
  }
}

// Idle time buys less than a beat, so it cannot be saved up for a burst.
void AxiMemory::ShareBandwidth() {
  allowance_ = std::min<std::uint64_t>(allowance_, beat_bytes_ - 1) + options_.bytes_per_cycle;
  const bool writes_first = writes_first_;
  for (const bool for_write : {writes_first, !writes_first}) {
    if (allowance_ < beat_bytes_) return;
    if (for_write) {
      if (write_paid_) continue;
      write_paid_ = true;
    } else {
      if (signals_.r_valid || reads_.empty() || reads_.front().due > now_ || stalls_.Next())
        continue;
      OfferReadBeat();
    }
    allowance_ -= beat_bytes_;
    writes_first_ = !for_write;
  }
}

void AxiMemory::OfferReadBeat() {
  Burst& burst = reads_.front();
  signals_.r_valid = true;
  signals_.r_response = ResponseAt(burst.address);
  if (signals_.r_response == Response::kOkay) {
    contents_->Read(burst.address, std::span(signals_.r_data).first(beat_bytes_));
  }
  bytes_read_ += beat_bytes_;
  burst.address += beat_bytes_;
  signals_.r_last = --burst.beats == 0;
  if (signals_.r_last) reads_.pop_front();
}

void AxiMemory::SetReadies(const AxiMasterSignals& master) {
  const bool ar_waits = master.ar.valid && !signals_.ar_ready;
  const bool aw_waits = master.aw.valid && !signals_.aw_ready;
  const bool w_waits = master.w.valid && !signals_.w_ready;
  const bool has_both = (aw_waits || !writes_.empty()) && (w_waits || !write_beats_.empty());
  signals_.ar_ready = (ar_waits || !waits_for_valid_) && !stalls_.Next();
  signals_.aw_ready = (has_both || !waits_for_valid_) && !stalls_.Next();
  signals_.w_ready = write_paid_ && (has_both || !waits_for_valid_) && !stalls_.Next();
}

AxiMemory::Response AxiMemory::ResponseAt(std::uint64_t address) const {
  if (address >= options_.bytes) return Response::kDecodeError;
  const std::uint64_t global = golden::kExternalBase + address;
  const auto& fault = options_.fault;
  const bool faulty = fault && global <= fault->last && global + beat_bytes_ > fault->first;
  return faulty ? Response::kSlaveError : Response::kOkay;
}

}  // namespace d1::sim

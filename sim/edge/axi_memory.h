// External memory as an AXI4 slave; docs/chips.md gives its timing. Each cycle out of reset:
//
//   DriveAxi(memory.signals(), pins);  // From axi_pins.h.
//   evaluate with the clock low;
//   SampleAxi(pins, &master);
//   memory.Clock(master);
//   raise the clock;
#pragma once

#include <cstdint>
#include <deque>

#include "sim/edge/edge_options.h"
#include "sim/ttp/stream.h"
#include "verif/golden/mesh/external_memory.h"
#include "verif/lockstep/edge/axi_rules.h"

namespace d1::sim {

class AxiMemory {
 public:
  AxiMemory(const ExternalMemoryOptions& options, unsigned beat_bytes,
            golden::ExternalMemory* contents);

  // They come straight from registers.
  [[nodiscard]] const lockstep::edge::AxiSlaveSignals& signals() const { return signals_; }
  // Throws lockstep::Mismatch if the master breaks a rule of AXI.
  void Clock(const lockstep::edge::AxiMasterSignals& master);

  // Whether its signals will change with no move of the master's.
  [[nodiscard]] bool working() const;
  // Of whole beats, whatever their strobes.
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }
  [[nodiscard]] std::uint64_t bytes_written() const { return bytes_written_; }

 private:
  using Response = lockstep::edge::AxiResponse;

  struct Burst {
    std::uint64_t address = 0;  // Of its next beat.
    unsigned beats = 0;         // That are left.
    std::uint64_t due = 0;
    Response response = Response::kOkay;
  };

  void TakeHandshakes(const lockstep::edge::AxiMasterSignals& master);
  void StoreBeats();
  void ShareBandwidth();
  void OfferReadBeat();
  void SetReadies(const lockstep::edge::AxiMasterSignals& master);
  [[nodiscard]] Response ResponseAt(std::uint64_t address) const;

  ExternalMemoryOptions options_;
  unsigned beat_bytes_;
  golden::ExternalMemory* contents_;
  lockstep::edge::AxiRules rules_;
  lockstep::edge::AxiSlaveSignals signals_;
  Stalls stalls_;

  std::uint64_t now_ = 0;
  std::deque<Burst> reads_;
  std::deque<Burst> writes_;  // Whose data is not all stored.
  std::deque<lockstep::edge::AxiWriteBeat> write_beats_;
  std::deque<Burst> responses_;

  std::uint64_t allowance_ = 0;  // Bytes of bandwidth that have accrued.
  bool write_paid_ = false;      // The next W beat has had its bandwidth.
  bool writes_first_ = false;
  bool waits_for_valid_ = false;  // Until the next request, as a slave may.
  bool request_waits_ = false;
  std::uint64_t bytes_read_ = 0;
  std::uint64_t bytes_written_ = 0;
};

}  // namespace d1::sim

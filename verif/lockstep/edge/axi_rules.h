// Holds an AXI4 master to chapter A3 of the specification, and to whole, aligned INCR beats.
#pragma once

#include <cstdint>
#include <deque>
#include <string_view>

#include "verif/lockstep/edge/axi.h"

namespace d1::lockstep::edge {

class AxiRules {
 public:
  explicit AxiRules(unsigned beat_bytes) : beat_bytes_(beat_bytes) {}

  // Throws Mismatch.
  void Step(const AxiMasterSignals& master, const AxiSlaveSignals& slave);

 private:
  void CheckAddress(std::string_view channel, const AxiAddress& now, bool ready,
                    AxiAddress* stalled) const;
  void CheckBurstEnds();

  unsigned beat_bytes_;
  // What was offered and not taken in the last cycle.
  AxiAddress stalled_aw_;
  AxiAddress stalled_ar_;
  AxiWriteBeat stalled_w_;
  // Data may come before its address, so either of these can run ahead.
  std::deque<unsigned> beats_owed_;
  std::deque<bool> last_flags_;
  std::uint64_t lone_cycles_ = 0;
};

}  // namespace d1::lockstep::edge

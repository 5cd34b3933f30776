// Holds the four output ports to what the golden endpoint owes them.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>

#include "verif/golden/ttp/endpoint.h"
#include "verif/lockstep/ttp/record.h"
#include "verif/lockstep/ttp/verdicts.h"

namespace d1::lockstep::ttp {

class OutputChecker {
 public:
  OutputChecker(unsigned width, golden::ttp::Outputs& owed, const Verdicts& verdicts)
      : width_(width), owed_(owed), verdicts_(verdicts) {}

  void Step(const Record& record);

  // Whether the wire has had nothing to do, and so has room for a turn.
  [[nodiscard]] bool wire_idle() const { return !mac_tx_.offered && !WireIsOwed(); }
  // The last cycle in which a payload of the channel was seen to leave.
  [[nodiscard]] std::uint64_t last_delivery(unsigned channel) const { return deliveries_[channel]; }

 private:
  struct Port {
    std::string_view name;
    golden::ttp::Bytes bytes{};  // Of the packet so far.
    std::optional<golden::ttp::Beat> waiting{};
    bool offered = false;
    bool held_back = false;
    std::uint64_t waited = 0;
  };

  [[nodiscard]] bool WireIsOwed() const;
  void Watch(Port& port, const PortRecord& pins, bool due);
  void Watch(Port& port, bool valid, bool moves, bool due);
  // True at the packet's end.
  bool Gather(Port& port, const golden::ttp::Beat& beat);
  void CheckMacTx(const Record& record);
  void CheckOtherRx(const Record& record);
  void CheckReceive(const Record& record);
  void CheckStatus(const golden::ttp::Status& status);
  void CompareBytes(std::string_view where, std::string_view what, golden::ttp::ByteSpan expected,
                    golden::ttp::ByteSpan actual) const;

  unsigned width_;
  golden::ttp::Outputs& owed_;
  const Verdicts& verdicts_;
  Port mac_tx_{"mac_tx"};
  Port other_rx_{"other_rx"};
  Port receive_{"receive"};
  Port status_{"status"};
  std::deque<golden::ttp::Beat> other_beats_;  // Taken from other_tx, and owed to mac_tx.
  bool inside_other_frame_ = false;
  unsigned allowed_channels_ = 0;  // Asked for since their last payload left.
  std::array<std::uint64_t, golden::ttp::kChannels> deliveries_{};
};

}  // namespace d1::lockstep::ttp

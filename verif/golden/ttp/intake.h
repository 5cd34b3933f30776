// What happens to frames and messages before they reach a link.
#pragma once

#include <deque>

#include "verif/golden/ttp/link_machine.h"
#include "verif/golden/ttp/ports.h"
#include "verif/golden/ttp/registers.h"

namespace d1::golden::ttp {

inline constexpr std::size_t kEthernetHeaderBytes = 14;

// Whether it belongs on other_rx_*.
bool IsOther(ByteSpan frame);

bool IsAddressedTo(ByteSpan frame, std::uint32_t node);

// The one counter that a received frame adds to.
Counter Classify(const WireFrame& frame, const Circumstances& circumstances);

// Cuts the send port's messages into pieces.
class Cutter {
 public:
  // `message` has the side-band fields.
  void Take(const Message& message, const Beat& beat, std::size_t piece_bytes);

  std::deque<Piece>& pieces() { return pieces_; }
  [[nodiscard]] const std::deque<Piece>& pieces() const { return pieces_; }
  [[nodiscard]] bool idle() const { return pieces_.empty() && !inside_message_; }

 private:
  std::deque<Piece> pieces_;
  Bytes left_over_;
  bool inside_message_ = false;
};

}  // namespace d1::golden::ttp

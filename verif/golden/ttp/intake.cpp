#include "verif/golden/ttp/intake.h"

#include <algorithm>
#include <utility>

namespace d1::golden::ttp {

bool IsOther(ByteSpan frame) { return frame.size() >= kEthernetHeaderBytes && !IsTtp(frame); }

bool IsAddressedTo(ByteSpan frame, std::uint32_t node) {
  return Get(frame, field::kDestinationOui) == kOui && Get(frame, field::kDestination) == node;
}

Counter Classify(const WireFrame& frame, const Circumstances& circumstances) {
  const ByteSpan bytes = frame.bytes;
  if (frame.bad_fcs) return Counter::kBadFcs;
  if (IsOther(bytes)) return circumstances.fits ? Counter::kOtherReceived : Counter::kOtherDropped;
  if (bytes.size() < kMinFrameBytes) return Counter::kRunts;
  if (bytes.size() > kMaxFrameBytes) return Counter::kGiants;
  if (!circumstances.addressed) return Counter::kMisaddressed;
  if (Get(bytes, field::kSourceOui) != kOui) return Counter::kBadSource;
  const unsigned code = Get(bytes, field::kOpcode) & kOpcodeMask;
  if (code >= kOpcodes) return Counter::kBadOpcode;
  if (Get(bytes, field::kChannel) >= kChannels) return Counter::kBadChannel;

  const auto opcode = static_cast<Opcode>(code);
  const std::size_t length = Get(bytes, field::kLength);
  const bool true_length =
      opcode != Opcode::kPayload
          ? length == kEmptyLength
          : length > kEmptyLength &&
                bytes.size() == std::max(kMinFrameBytes, kHeaderBytes + length - kEmptyLength);
  return true_length ? Received(opcode) : Counter::kBadLength;
}

void Cutter::Take(const Message& message, const Beat& beat, std::size_t piece_bytes) {
  ByteSpan rest = beat.bytes();
  do {
    const std::size_t count = std::min(rest.size(), piece_bytes - left_over_.size());
    left_over_.insert(left_over_.end(), rest.begin(), rest.begin() + count);
    rest = rest.subspan(count);
    const bool last = beat.last && rest.empty();
    if (last || left_over_.size() == piece_bytes) {
      pieces_.push_back({message.peer, message.channel, std::exchange(left_over_, {}), last,
                         message.close, message.no_wait});
    }
  } while (!rest.empty());
  inside_message_ = !beat.last;
}

}  // namespace d1::golden::ttp

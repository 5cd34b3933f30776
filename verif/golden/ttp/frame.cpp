#include "verif/golden/ttp/frame.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace d1::golden::ttp {

std::uint32_t Get(ByteSpan frame, Field field) {
  std::uint32_t value = 0;
  for (const std::uint8_t byte : frame.subspan(field.offset, field.bytes)) {
    value = value << 8 | byte;
  }
  return value;
}

void Put(Bytes& frame, Field field, std::uint32_t value) {
  for (std::size_t i = field.bytes; i-- > 0; value >>= 8) frame.at(field.offset + i) = value;
}

std::string_view Name(Opcode opcode) {
  constexpr std::array<std::string_view, kOpcodes> kNames{
      "OPEN",    "OPEN_ACK", "OPEN_NACK", "CLOSE",     "CLOSE_ACK",  "CLOSE_NACK",
      "PAYLOAD", "ACK",      "NACK",      "NACK_FULL", "NACK_NOLINK"};
  return kNames.at(static_cast<unsigned>(opcode));
}

Bytes Encode(const Frame& frame) {
  constexpr std::uint8_t kFiveWords = 0x05;
  const std::size_t size = kHeaderBytes + frame.payload.size();
  Bytes bytes(std::max(size, kMinFrameBytes));
  Put(bytes, field::kDestinationOui, kOui);
  Put(bytes, field::kDestination, frame.destination);
  Put(bytes, field::kSourceOui, kOui);
  Put(bytes, field::kSource, frame.source);
  Put(bytes, field::kType, kEtherType);
  Put(bytes, field::kVersion, kFiveWords);
  Put(bytes, field::kTotalLength, size - field::kVersion.offset);
  Put(bytes, field::kSourceNode, frame.source);
  Put(bytes, field::kDestinationNode, frame.destination);
  Put(bytes, field::kLength, kEmptyLength + frame.payload.size());
  Put(bytes, field::kOpcode, static_cast<unsigned>(frame.opcode));
  Put(bytes, field::kChannel, frame.channel);
  Put(bytes, field::kTxId, frame.tx_id);
  Put(bytes, field::kRxId, frame.rx_id);
  std::ranges::copy(frame.payload, bytes.begin() + kHeaderBytes);
  return bytes;
}

bool IsTtp(ByteSpan frame) {
  return frame.size() >= field::kType.offset + field::kType.bytes &&
         Get(frame, field::kType) == kEtherType;
}

std::optional<Frame> Decode(ByteSpan frame) {
  if (frame.size() < kHeaderBytes || !IsTtp(frame)) return std::nullopt;
  const unsigned opcode = Get(frame, field::kOpcode) & kOpcodeMask;
  const std::size_t length = Get(frame, field::kLength);
  if (opcode >= kOpcodes || length < kEmptyLength ||
      length - kEmptyLength > frame.size() - kHeaderBytes) {
    return std::nullopt;
  }
  const ByteSpan payload = frame.subspan(kHeaderBytes, length - kEmptyLength);
  return Frame{.destination = Get(frame, field::kDestination),
               .source = Get(frame, field::kSource),
               .opcode = static_cast<Opcode>(opcode),
               .channel = Get(frame, field::kChannel),
               .tx_id = Get(frame, field::kTxId),
               .rx_id = Get(frame, field::kRxId),
               .payload = {payload.begin(), payload.end()}};
}

std::string Describe(const Frame& frame) {
  return fmt::format("{} > {} {} channel {}, TxID {:#x}, RxID {:#x}, {} B", frame.source,
                     frame.destination, Name(frame.opcode), frame.channel, frame.tx_id, frame.rx_id,
                     frame.payload.size());
}

}  // namespace d1::golden::ttp

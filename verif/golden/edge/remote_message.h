// The messages of docs/remote-access.md, as bytes and as fields.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "verif/golden/ttp/frame.h"

namespace d1::golden::edge {

using ttp::Bytes;
using ttp::ByteSpan;

inline constexpr unsigned kRequestChannel = 0;
inline constexpr unsigned kReplyChannel = 1;

enum class MessageKind : std::uint8_t { kRead = 1, kWrite, kReadReply, kWriteReply };

struct RemoteMessage {
  MessageKind kind = MessageKind::kRead;
  std::uint8_t outcome = 0;
  std::uint32_t tag = 0;
  std::uint16_t length = 0;
  std::uint64_t address = 0;
  Bytes data{};

  [[nodiscard]] bool is_request() const {
    return kind == MessageKind::kRead || kind == MessageKind::kWrite;
  }
  [[nodiscard]] bool writes() const {
    return kind == MessageKind::kWrite || kind == MessageKind::kWriteReply;
  }
  [[nodiscard]] bool has_data() const {
    return kind == MessageKind::kWrite || (kind == MessageKind::kReadReply && outcome == 0);
  }
  // Of the payload that the other fields call for.
  [[nodiscard]] std::size_t size() const;

  bool operator==(const RemoteMessage&) const = default;
};

Bytes Encode(const RemoteMessage& message);

// Nothing unless the payload has a whole header of a known kind. The data is taken only from a
// payload of the right size.
std::optional<RemoteMessage> DecodeMessage(ByteSpan payload);

// `data` is what was read, and is left out of any other reply.
RemoteMessage ReplyTo(const RemoteMessage& request, std::uint8_t outcome, ByteSpan data = {});

std::string Describe(const RemoteMessage& message);

}  // namespace d1::golden::edge

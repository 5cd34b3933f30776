#include "verif/golden/edge/mailbox.h"

#include <algorithm>
#include <array>
#include <bit>

#include "verif/golden/edge/service.h"

namespace d1::golden::edge {

std::uint32_t EventOf(const ttp::Status& status) {
  return status.peer | status.channel << 24 | (status.loses_data ? 1U << 26 : 0) |
         (status.error ? 1U << 27 : 0) | static_cast<std::uint32_t>(status.kind) << 28;
}

bool Mailbox::Deliver(const ttp::Payload& payload) {
  if (payload_) return false;
  payload_ = payload;
  return true;
}

void Mailbox::Report(std::uint32_t event) {
  if (events_.size() < kMaxEvents) {
    events_.push_back(event);
  } else {
    event_lost_ = true;
  }
}

ttp::Bytes Mailbox::Read(std::uint64_t address, unsigned length) const {
  if (address < kMailboxData) {
    const auto bytes = std::bit_cast<std::array<std::uint8_t, 4>>(Register(address));
    return {bytes.begin(), bytes.end()};
  }
  const std::size_t offset = address - kMailboxData;
  if (!payload_ || offset >= payload_->bytes.size()) return {};
  const auto first = payload_->bytes.begin() + offset;
  return {first, first + std::min<std::size_t>(length, payload_->bytes.size() - offset)};
}

void Mailbox::Write(std::uint64_t address) {
  if (address == kMailbox) payload_.reset();
  if (address == kEvents) event_lost_ = false;
  if (address == kEvent && !events_.empty()) events_.erase(events_.begin());
}

std::uint32_t Mailbox::Register(std::uint64_t address) const {
  if (address == kRoom) return room_;
  if (address == kEvents) return events_.size() | (event_lost_ ? kEventLost : 0);
  if (address == kEvent) return events_.empty() ? 0 : events_.front();
  if (!payload_) return 0;
  if (address == kMailboxPeer) return payload_->peer;
  return kMailboxFull | (payload_->first ? kMailboxFirst : 0) | payload_->channel << 16 |
         payload_->bytes.size();
}

}  // namespace d1::golden::edge

// The mailbox, the events and the room of "Devices" in docs/mesh.md.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "verif/golden/ttp/ports.h"

namespace d1::golden::edge {

inline constexpr std::uint32_t kMailboxFull = 1U << 31;
inline constexpr std::uint32_t kMailboxFirst = 1U << 30;
inline constexpr std::uint32_t kEventLost = 1U << 31;
inline constexpr unsigned kMaxEvents = 8;

// The low half of its status_t.
std::uint32_t EventOf(const ttp::Status& status);

class Mailbox {
 public:
  // Returns false, and changes nothing, if it is full.
  bool Deliver(const ttp::Payload& payload);
  void Report(std::uint32_t event);
  void SetRoom(unsigned channels) { room_ = channels; }

  // The bytes that a read must give. They are fewer than `length` where the rest means nothing.
  [[nodiscard]] ttp::Bytes Read(std::uint64_t address, unsigned length) const;
  void Write(std::uint64_t address);

  bool operator==(const Mailbox&) const = default;

 private:
  [[nodiscard]] std::uint32_t Register(std::uint64_t address) const;

  std::optional<ttp::Payload> payload_;
  std::vector<std::uint32_t> events_;
  bool event_lost_ = false;
  unsigned room_ = 0;
};

}  // namespace d1::golden::edge

// What the edge is in the middle of, as its ports show it. It judges nothing.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "verif/lockstep/edge/record.h"

namespace d1::sim {

class Statistics;

class EdgeActivity {
 public:
  // A peer and a channel.
  using LinkName = std::pair<std::uint32_t, unsigned>;

  void Step(const lockstep::edge::Record& record);

  // Whether a request of this chip's, or of a peer's, is unanswered.
  [[nodiscard]] bool busy() const { return asked_ != 0 || serving_ != 0; }
  // Whether the endpoint holds bytes that no peer has acknowledged.
  [[nodiscard]] bool unacknowledged() const { return !unacknowledged_.empty(); }
  // A plain stream that has such bytes, if any does.
  [[nodiscard]] std::optional<LinkName> UnacknowledgedStream() const;
  // The plain stream that last lost data.
  std::optional<LinkName> TakeLostStream() { return std::exchange(lost_stream_, std::nullopt); }
  // One that has timed out twice, with nothing acknowledged in between.
  std::optional<LinkName> TakeDeadStream() { return std::exchange(dead_stream_, std::nullopt); }
  // Whether the program keeps finding the mailbox empty or no room for a stream, or being refused.
  [[nodiscard]] bool polls() const { return cycle_ < polls_until_; }
  // The global address that it is being refused.
  [[nodiscard]] std::optional<std::uint64_t> refused_address() const {
    return polls() ? refused_address_ : std::nullopt;
  }

  // Cycles since anything moved.
  [[nodiscard]] std::uint64_t quiet_cycles() const { return cycle_ - moved_cycle_; }
  [[nodiscard]] std::uint64_t ticks() const { return ticks_; }
  // The tick at which data last moved: to or from memory, a peer that let it, or a stream.
  [[nodiscard]] std::uint64_t progress_tick() const { return progress_tick_; }

  void AddStatistics(Statistics* statistics) const;

 private:
  void TakeFlitIn(const golden::Link& in, unsigned send_room);
  void TakeFlitOut(const golden::Link& out);
  void TakePayload(const golden::ttp::Payload& sideband, const golden::ttp::Beat& first);
  void TakeStatus(const golden::ttp::Status& status);

  std::uint64_t cycle_ = 0;
  std::uint64_t ticks_ = 0;
  std::uint64_t moved_cycle_ = 0;
  std::uint64_t progress_tick_ = 0;
  std::uint64_t polls_until_ = 0;
  unsigned asked_ = 0;
  unsigned serving_ = 0;
  bool carries_ = true;
  bool mailbox_full_ = false;
  bool inside_payload_ = false;
  std::uint64_t outbound_address_ = 0;  // Of the last request for another chip.
  std::optional<std::uint64_t> refused_address_;
  std::map<LinkName, std::uint64_t> unacknowledged_;
  std::set<LinkName> timed_out_;
  std::optional<LinkName> lost_stream_;
  std::optional<LinkName> dead_stream_;
  std::uint64_t requests_sent_ = 0;
  std::uint64_t requests_served_ = 0;
  std::uint64_t requests_failed_ = 0;
};

}  // namespace d1::sim

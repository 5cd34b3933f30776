// The TTPoE engine as docs/ttpoe.md defines it, with no clock: its caller chooses the order of the
// steps and their circumstances, and it says what must come out.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>

#include "verif/golden/ttp/intake.h"
#include "verif/golden/ttp/link_machine.h"
#include "verif/golden/ttp/link_table.h"
#include "verif/golden/ttp/ports.h"
#include "verif/golden/ttp/register_file.h"

namespace d1::golden::ttp {

// The rows of the state table. Those for received frames come first, one for each opcode.
enum class Event : std::uint8_t {
  kLocalOpen = kOpcodes,  // An empty piece.
  kLocalPayload,
  kLocalClose,
  kTimeout,  // A visit at an age of TIMEOUT.
};
inline constexpr unsigned kEvents = static_cast<unsigned>(Event::kTimeout) + 1;

// How often each event met each state.
using Cells = std::array<std::array<std::uint64_t, kStates>, kEvents>;

// What is owed to the ports, oldest first.
struct Outputs {
  std::deque<Frame> control;  // Frames other than PAYLOAD.
  std::deque<Frame> replay;
  std::deque<WireFrame> other;
  std::array<std::deque<Payload>, kChannels> receive;
  std::deque<Status> status;
};

class Endpoint {
 public:
  explicit Endpoint(const Sizes& sizes) : sizes_(sizes), registers_(sizes), table_(sizes.links) {}

  void TakeBeat(const Message& message, const Beat& beat, bool remote) {
    constexpr std::uint32_t kGuardedBytes = 768;
    cutter_.Take(message, beat,
                 Guarded(remote, message.channel) ? kGuardedBytes : registers_[reg::kPayloadBytes]);
  }

  // The steps. Those that look for their link give its entry, if it has one.
  std::optional<unsigned> StepFrame(WireFrame frame, const Circumstances& circumstances);
  std::optional<unsigned> StepPiece(const Circumstances& circumstances);
  void StepTurn(unsigned entry, const Circumstances& circumstances);
  void StepVisit(unsigned entry, const Circumstances& circumstances);
  unsigned StepEviction(const Circumstances& circumstances);
  void ReportOverflow();

  // These three allow StepPiece, StepEviction and ReportOverflow.
  [[nodiscard]] bool has_piece() const { return !cutter_.pieces().empty(); }
  [[nodiscard]] bool has_victim() const { return victim_.has_value(); }
  [[nodiscard]] bool lost_statuses() const { return lost_statuses_ != 0; }

  [[nodiscard]] bool Drained(const Link& link) const;
  [[nodiscard]] bool between_messages() const { return cutter_.idle(); }
  [[nodiscard]] unsigned held_pages() const { return held_pages_; }
  [[nodiscard]] unsigned full_links(unsigned channel) const { return full_links_[channel]; }
  [[nodiscard]] const Cells& cells() const { return cells_; }
  [[nodiscard]] const LinkTable& table() const { return table_; }
  [[nodiscard]] const RegisterFile& registers() const { return registers_; }
  RegisterFile& registers() { return registers_; }
  [[nodiscard]] const Outputs& outputs() const { return outputs_; }
  Outputs& outputs() { return outputs_; }

 private:
  // The message whose pieces are being taken.
  struct Sending {
    std::optional<unsigned> entry;  // Once a piece is taken.
    bool broken = false;
  };

  // Gives a link that is not in the table a way, or else chooses a victim.
  LinkTable::Room Allocate(std::uint32_t peer, unsigned channel);
  template <typename Action>
  void Step(Link& link, const Circumstances& circumstances, Action action);
  void Emit(Frame frame, const Circumstances& circumstances);
  void Report(const Status& status, const Circumstances& circumstances);
  void Reach(Event event, const Link& link);

  Sizes sizes_;
  RegisterFile registers_;
  LinkTable table_;
  Cutter cutter_;
  Sending sending_;
  std::optional<unsigned> victim_;
  Outputs outputs_;
  std::array<std::uint64_t, kChannels> tickets_{};
  std::array<unsigned, kChannels> full_links_{};
  unsigned held_pages_ = 0;
  std::uint32_t lost_statuses_ = 0;
  Cells cells_{};
};

}  // namespace d1::golden::ttp

#include "verif/golden/ttp/endpoint.h"

#include <utility>

namespace d1::golden::ttp {

// Runs one event of the link machine, and does what every step ends with.
template <typename Action>
void Endpoint::Step(Link& link, const Circumstances& circumstances, Action action) {
  held_pages_ -= link.pages;
  full_links_[link.channel] -= link.full ? 1 : 0;
  if (link.AtRest()) link.progress = circumstances.now;
  LinkMachine machine(link, registers_, circumstances);
  action(machine);
  held_pages_ += link.pages;
  const unsigned free_pages = (sizes_.replay_bytes / kPageBytes) - held_pages_;
  link.full = link.held.size() >= registers_[reg::kWindow] ||
              (link.pages > 0 && link.pages >= free_pages) || link.wants_close;
  full_links_[link.channel] += link.full ? 1 : 0;

  StepEffects& effects = machine.effects();
  if (effects.frame) Emit(std::move(*effects.frame), circumstances);
  if (effects.payload) {
    outputs_.receive[link.channel].push_back(std::move(*effects.payload));
    link.last_ticket = ++tickets_[link.channel];
  }
  if (!effects.status && link.acknowledged_bytes != 0 && circumstances.status_spare) {
    effects.status = StatusKind::kAcknowledged;
  }
  if (!effects.status) return;
  const bool error = *effects.status >= StatusKind::kRestarted;
  sending_.broken |= error && sending_.entry && &table_[*sending_.entry] == &link;
  Report({link.peer, link.channel, *effects.status, std::exchange(link.acknowledged_bytes, 0),
          error, effects.discarded},
         circumstances);
}

std::optional<unsigned> Endpoint::StepFrame(WireFrame wire_frame,
                                            const Circumstances& circumstances) {
  const Counter counter = Classify(wire_frame, circumstances);
  registers_.Count(counter);
  if (counter >= Counter::kBadFcs) {
    if (IsOther(wire_frame.bytes) && circumstances.fits) {
      outputs_.other.push_back(std::move(wire_frame));
    }
    return std::nullopt;
  }

  Frame frame = Decode(wire_frame.bytes).value();
  std::optional<unsigned> entry = table_.Find(frame.source, frame.channel);
  if (!entry && frame.opcode == Opcode::kOpen) {
    entry = Allocate(frame.source, frame.channel).way;
    if (!entry) {
      Emit({frame.source, registers_[reg::kNode], Opcode::kOpenNack, frame.channel, 0, frame.tx_id},
           circumstances);
      return std::nullopt;
    }
  }
  std::optional<Link> blank;
  Link& link =
      entry ? table_[*entry] : blank.emplace(Link{.peer = frame.source, .channel = frame.channel});
  Reach(static_cast<Event>(frame.opcode), link);
  Step(link, circumstances, [&](LinkMachine& machine) { machine.Receive(std::move(frame)); });
  return entry;
}

std::optional<unsigned> Endpoint::StepPiece(const Circumstances& circumstances) {
  Piece& piece = cutter_.pieces().front();
  const bool doomed = piece.channel >= kChannels || sending_.broken;
  std::optional<unsigned> entry = doomed ? std::nullopt : table_.Find(piece.peer, piece.channel);
  bool room_is_coming = false;
  if (!entry && !doomed) {
    const LinkTable::Room room = Allocate(piece.peer, piece.channel);
    entry = room.way;
    room_is_coming = room.coming;
  }
  const bool blocked = !entry || (!piece.bytes.empty() && table_[*entry].full);
  const bool dropped = doomed || (blocked && !room_is_coming && piece.no_wait);
  const bool last = piece.last;

  if (dropped) {
    registers_.Count(Counter::kPiecesDropped);
    Report({piece.peer, piece.channel, StatusKind::kDropped,
            static_cast<std::uint32_t>(piece.bytes.size()), true, true},
           circumstances);
    sending_.broken = true;
    Circumstances silent = circumstances;  // A step has one status at most.
    silent.status_spare = false;
    if (entry) Step(table_[*entry], silent, [](LinkMachine&) {});
  } else if (blocked) {
    if (entry) Step(table_[*entry], circumstances, [](LinkMachine&) {});
    return entry;
  } else {
    Reach(last && piece.close   ? Event::kLocalClose
          : piece.bytes.empty() ? Event::kLocalOpen
                                : Event::kLocalPayload,
          table_[*entry]);
    Step(table_[*entry], circumstances,
         [&](LinkMachine& machine) { machine.Take(std::move(piece)); });
    sending_.entry = entry;
  }
  cutter_.pieces().pop_front();
  if (last) sending_ = {};
  return entry;
}

void Endpoint::StepTurn(unsigned entry, const Circumstances& circumstances) {
  Step(table_[entry], circumstances, [](LinkMachine& machine) { machine.Turn(); });
}

void Endpoint::StepVisit(unsigned entry, const Circumstances& circumstances) {
  Link& link = table_[entry];
  if (circumstances.now - link.stamp >= registers_[reg::kTimeout]) Reach(Event::kTimeout, link);
  Step(link, circumstances, [](LinkMachine& machine) { machine.Visit(); });
}

unsigned Endpoint::StepEviction(const Circumstances& circumstances) {
  const unsigned entry = std::exchange(victim_, std::nullopt).value();
  Step(table_[entry], circumstances,
       [](LinkMachine& machine) { machine.Expire(Counter::kEvictions); });
  return entry;
}

void Endpoint::ReportOverflow() {
  outputs_.status.push_back(
      {0, kChannels, StatusKind::kOverflow, std::exchange(lost_statuses_, 0), true, true});
}

bool Endpoint::Drained(const Link& link) const {
  return tickets_[link.channel] - outputs_.receive[link.channel].size() >= link.last_ticket;
}

LinkTable::Room Endpoint::Allocate(std::uint32_t peer, unsigned channel) {
  const LinkTable::Room room =
      table_.FindRoom(table_.SetOf(peer, channel), registers_[Counter::kEvictions]);
  if (room.way) table_[*room.way] = {.used = true, .peer = peer, .channel = channel};
  victim_ = room.victim;
  return room;
}

void Endpoint::Emit(Frame frame, const Circumstances& circumstances) {
  const bool payload = frame.opcode == Opcode::kPayload;
  if (!payload && !circumstances.control_room) return registers_.Count(Counter::kRepliesDropped);
  registers_.Count(Sent(frame.opcode));
  (payload ? outputs_.replay : outputs_.control).push_back(std::move(frame));
}

void Endpoint::Report(const Status& status, const Circumstances& circumstances) {
  if (circumstances.status_room) {
    outputs_.status.push_back(status);
  } else {
    ++lost_statuses_;
  }
}

void Endpoint::Reach(Event event, const Link& link) {
  ++cells_[static_cast<unsigned>(event)][static_cast<unsigned>(link.state)];
}

}  // namespace d1::golden::ttp

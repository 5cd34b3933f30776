// One cycle of ttp_trace_pkg::trace_t.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "verif/golden/ttp/link.h"
#include "verif/golden/ttp/link_machine.h"
#include "verif/golden/ttp/ports.h"

namespace d1::lockstep::ttp {

enum class StepKind : std::uint8_t { kFrame, kPiece, kTurn, kVisit, kEviction };
enum class Source : std::uint8_t { kControl, kReplay, kOther };

struct StepRecord {
  StepKind kind{};
  std::optional<unsigned> entry;
  golden::ttp::Circumstances circumstances;
  // Of the link, afterwards.
  unsigned state = 0;
  std::uint32_t oldest = 0;
  std::uint32_t expected = 0;
  unsigned held = 0;
  unsigned sent = 0;
  bool full = false;
};

struct AccessRecord {
  bool writes = false;
  std::uint16_t address = 0;
  std::uint32_t written = 0;
  bool error = false;
  std::uint32_t read = 0;
};

struct PortRecord {
  bool valid = false;
  std::optional<golden::ttp::Beat> beat{};     // If it moves.
  std::optional<golden::ttp::Beat> waiting{};  // If it does not.
};

struct Record {
  bool ready = false;
  bool tick = false;
  bool remote = false;
  std::optional<StepRecord> step;
  bool overflow = false;
  std::optional<AccessRecord> access;

  PortRecord mac_rx;
  bool mac_rx_bad_fcs = false;
  PortRecord mac_tx;
  Source mac_tx_source{};
  PortRecord other_rx;
  bool other_rx_bad_fcs = false;
  PortRecord other_tx;
  PortRecord send;
  golden::ttp::Message message;  // The side-band of `send`.
  unsigned send_room = 0;
  PortRecord receive;
  golden::ttp::Payload payload;  // The side-band of `receive`, with the next field.
  unsigned payload_length = 0;
  unsigned receive_channels = 0;
  bool status_valid = false;
  std::optional<golden::ttp::Status> status;  // If it moves.
};

// From the 32-bit words of a Verilated trace_o, lowest first.
Record ReadRecord(std::span<const std::uint32_t> trace);

}  // namespace d1::lockstep::ttp

// The signals of the edge's AXI4 port, as they are just before a rising edge.
#pragma once

#include <array>
#include <cstdint>

#include "verif/golden/mesh/flit.h"

namespace d1::lockstep::edge {

using AxiData = std::array<std::uint8_t, golden::kMaxFlitBytes>;

enum class AxiResponse : std::uint8_t { kOkay, kExclusiveOkay, kSlaveError, kDecodeError };
inline constexpr unsigned kIncrementingBurst = 1;

// AW or AR. The other fields of each channel mean something only while it is valid.
struct AxiAddress {
  bool valid = false;
  std::uint64_t address = 0;
  unsigned beats = 0;
  unsigned beat_bytes = 0;
  unsigned burst = 0;

  bool operator==(const AxiAddress&) const = default;
};

struct AxiWriteBeat {
  bool valid = false;
  bool last = false;
  std::uint64_t strobes = 0;
  AxiData data{};

  bool operator==(const AxiWriteBeat&) const = default;
};

struct AxiMasterSignals {
  AxiAddress aw{};
  AxiWriteBeat w{};
  bool b_ready = false;
  AxiAddress ar{};
  bool r_ready = false;
};

struct AxiSlaveSignals {
  bool aw_ready = false;
  bool w_ready = false;
  bool b_valid = false;
  AxiResponse b_response = AxiResponse::kOkay;
  bool ar_ready = false;
  bool r_valid = false;
  bool r_last = false;
  AxiResponse r_response = AxiResponse::kOkay;
  AxiData r_data{};
};

}  // namespace d1::lockstep::edge

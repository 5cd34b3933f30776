// What `d1sim ttp send` and `recv` are told.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "sim/machine/machine_options.h"
#include "sim/ttp/live/wire_options.h"

namespace d1::sim {

using Seconds = std::chrono::duration<double>;

// With kDefaultPayloadBytes, this suits Tesla's module, which has room for 4,000 B.
inline constexpr std::uint64_t kDefaultWindow = 16;

struct TransferOptions {
  std::string path;  // Read or written.
  std::optional<std::uint64_t> peer;
  std::optional<std::uint64_t> channel;
  std::optional<std::uint64_t> payload_bytes;
  std::optional<std::uint64_t> window;
  std::optional<std::uint64_t> start_id;
  Seconds timeout{30};
  Seconds linger{1.5};  // Tesla's module repeats a CLOSE after half a second.
  WireOptions wire;
  MachineOptions machine;
};

}  // namespace d1::sim

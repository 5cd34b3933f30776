// The engine's settings, its time and its counters.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "verif/golden/ttp/ports.h"
#include "verif/golden/ttp/registers.h"

namespace d1::golden::ttp {

class RegisterFile {
 public:
  explicit RegisterFile(const Sizes& sizes);

  // Nothing, or false, if the access fails.
  [[nodiscard]] std::optional<std::uint32_t> Read(std::uint16_t address) const;
  bool Write(std::uint16_t address, std::uint32_t value);

  // One of `reg`, below the counters.
  std::uint32_t operator[](std::uint16_t address) const { return words_[address / 4]; }
  std::uint32_t operator[](Counter counter) const {
    return counters_[static_cast<unsigned>(counter)];
  }

  void Count(Counter counter) { ++counters_[static_cast<unsigned>(counter)]; }
  std::uint32_t TakeStartId();
  // Keeps START_ID past the IDs in use.
  void UsePayloadId() { payload_id_used_ = true; }
  void EndCycle(bool tick);

 private:
  std::array<std::uint32_t, (reg::kStall / 4) + 1> words_{};
  std::array<std::uint32_t, kCounterCount> counters_{};
  bool start_id_written_ = false;
  bool start_id_taken_ = false;
  bool payload_id_used_ = false;
};

}  // namespace d1::golden::ttp

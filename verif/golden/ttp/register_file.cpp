#include "verif/golden/ttp/register_file.h"

#include <bit>

namespace d1::golden::ttp {
namespace {

struct Setting {
  std::uint16_t address;
  std::uint32_t after_reset;
  std::uint32_t least;
  std::uint32_t most;
};

constexpr std::uint32_t kMostTicks = 0x7fff'ffff;
constexpr std::uint32_t kStartIdStep = 0x9e37;

constexpr std::array<Setting, 11> kSettings{{
    {reg::kControl, 0, 0, 1},
    {reg::kNode, 0, 0, kMaxNode},
    {reg::kStartId, 0x1000'0000, 0, 0xffff'ffff},
    {reg::kPayloadBytes, 1024, 1, kMaxPayloadBytes},
    {reg::kWindow, 64, 1, 1023},
    {reg::kTimeout, 1000, 1, kMostTicks},
    {reg::kRetryLimit, 32, 0, 0xffff},
    {reg::kPause, 16, 1, kMostTicks},
    {reg::kIdle, 1'000'000, 0, kMostTicks},
    {reg::kQuarantine, 4000, 0, kMostTicks},
    {reg::kStall, 65'536, 0, kMostTicks},
}};

}  // namespace

RegisterFile::RegisterFile(const Sizes& sizes) {
  for (const Setting& setting : kSettings) words_[setting.address / 4] = setting.after_reset;
  words_[reg::kSizes / 4] =
      std::countr_zero(sizes.data_bytes) | std::countr_zero(sizes.links) << 8 |
      std::countr_zero(sizes.replay_bytes) << 16 | std::countr_zero(sizes.receive_bytes) << 24;
}

std::optional<std::uint32_t> RegisterFile::Read(std::uint16_t address) const {
  if (address % 4 != 0) return std::nullopt;
  if (address <= reg::kStall) return words_[address / 4];
  if (address < reg::kCounters || address > Address(Counter::kOtherSent)) return std::nullopt;
  return counters_[(address - reg::kCounters) / 4];
}

bool RegisterFile::Write(std::uint16_t address, std::uint32_t value) {
  for (const Setting& setting : kSettings) {
    if (setting.address != address || value < setting.least || value > setting.most) continue;
    words_[address / 4] = value;
    start_id_written_ |= address == reg::kStartId;
    return true;
  }
  return false;
}

std::uint32_t RegisterFile::TakeStartId() {
  start_id_taken_ = true;
  const std::uint32_t id = words_[reg::kStartId / 4];
  return id == 0xffff'ffff ? 0 : id;
}

void RegisterFile::EndCycle(bool tick) {
  if (tick) ++words_[reg::kTime / 4];
  if (start_id_taken_ || (tick && !start_id_written_)) {
    words_[reg::kStartId / 4] += kStartIdStep;
  } else if (payload_id_used_) {
    ++words_[reg::kStartId / 4];
  }
  start_id_taken_ = payload_id_used_ = false;
}

}  // namespace d1::golden::ttp

#include "verif/golden/edge/remote_registers.h"

#include <utility>

#include "verif/golden/bits.h"
#include "verif/golden/mesh/packet.h"

namespace d1::golden::edge {
namespace {

constexpr std::uint32_t kSlotBits = 0xff;
constexpr std::array<std::uint32_t, 4> kWindowBits = {
    ~0U, 0xff, ~0U, 0xff | reg::kAllowsReads | reg::kAllowsWrites};

// Which of the `count` words from `first` on is at `address`.
std::optional<unsigned> WordIndex(std::uint16_t address, std::uint16_t first, std::size_t count) {
  const unsigned index = static_cast<unsigned>(address - first) / 4;
  return index < count ? std::optional(index) : std::nullopt;
}

}  // namespace

RemoteRegisters::RemoteRegisters(const RemoteSizes& sizes)
    : sizes_(sizes), peers_(sizes.peers), windows_(sizes.windows) {}

std::optional<std::uint32_t> RemoteRegisters::Read(std::uint16_t address) const {
  if (address == reg::kControl) return control_;
  if (address == reg::kTimeout) return timeout_;
  if (address == reg::kTag) return tag_;
  if (address == reg::kSizes) {
    return sizes_.peers | sizes_.windows << 8 | sizes_.requests << 16 | sizes_.answers << 24;
  }
  if (const auto i = WordIndex(address, reg::kServed, counters_.size())) return counters_[*i];
  if (const auto i = WordIndex(address, reg::kRefusedPeer, refusal_.size())) return refusal_[*i];
  if (const auto i = WordIndex(address, reg::kPeers, peers_.size())) return peers_[*i];
  if (const auto i = WordIndex(address, reg::kWindows, 4 * windows_.size())) {
    return windows_[*i / 4][*i % 4];
  }
  return std::nullopt;
}

bool RemoteRegisters::Write(std::uint16_t address, std::uint32_t value) {
  if (address == reg::kControl) {
    control_ = value & (reg::kCarry | reg::kServe);
  } else if (address == reg::kTimeout && value < 1U << 31) {
    timeout_ = value;
  } else if (address == reg::kTag) {
    tag_ = value & ~kSlotBits;
  } else if (const auto peer = WordIndex(address, reg::kPeers, peers_.size())) {
    peers_[*peer] = value & LowMask(24 + sizes_.windows);
  } else if (const auto word = WordIndex(address, reg::kWindows, 4 * windows_.size())) {
    windows_[*word / 4][*word % 4] = value & kWindowBits[*word % 4];
  } else {
    return false;
  }
  return true;
}

Verdict RemoteRegisters::Judge(std::uint32_t peer, const RemoteMessage& request,
                               std::size_t payload_bytes) const {
  if (!IsLegalAccess(request.address, request.length) || payload_bytes != request.size()) {
    return Verdict::kIllegal;
  }
  if ((control_ & reg::kServe) == 0) return Verdict::kNotServing;
  std::uint32_t mask = 0;
  for (const std::uint32_t entry : peers_) {
    if ((entry & ttp::kMaxNode) == peer) mask |= entry >> 24;
  }
  if (mask == 0) return Verdict::kUnknownPeer;
  for (unsigned i = 0; i < windows_.size(); ++i) {
    if ((mask >> i & 1) != 0 && Opens(windows_[i], request)) return Verdict::kServed;
  }
  return Verdict::kNoWindow;
}

bool RemoteRegisters::Opens(const Window& window, const RemoteMessage& request) {
  const std::uint64_t first = std::uint64_t{window[1]} << 32 | window[0];
  const std::uint64_t last = std::uint64_t{window[3] & 0xff} << 32 | window[2];
  const std::uint32_t direction = request.writes() ? reg::kAllowsWrites : reg::kAllowsReads;
  return (window[3] & direction) != 0 && request.address >= first &&
         request.address + request.length - 1 <= last;
}

void RemoteRegisters::KeepRefusal(std::uint32_t peer, const RemoteMessage& request,
                                  Verdict verdict) {
  refusal_ = {peer | static_cast<std::uint32_t>(verdict) << 24 | (request.writes() ? 1U << 31 : 0),
              static_cast<std::uint32_t>(request.address),
              static_cast<std::uint32_t>(request.address >> 32)};
}

std::uint32_t RemoteRegisters::TakeTag() { return std::exchange(tag_, tag_ + kSlotBits + 1); }

}  // namespace d1::golden::edge

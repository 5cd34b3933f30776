// The registers of docs/remote-access.md, and the checks that they set for a peer's request.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "verif/golden/edge/remote_message.h"

namespace d1::golden::edge {

namespace reg {
inline constexpr std::uint16_t kControl = 0x1000;
inline constexpr std::uint16_t kTimeout = 0x1004;
inline constexpr std::uint16_t kTag = 0x1008;
inline constexpr std::uint16_t kSizes = 0x100c;
inline constexpr std::uint16_t kServed = 0x1010;
inline constexpr std::uint16_t kRefused = 0x1014;
inline constexpr std::uint16_t kMalformed = 0x1018;
inline constexpr std::uint16_t kStray = 0x101c;
inline constexpr std::uint16_t kFailed = 0x1020;
inline constexpr std::uint16_t kRefusedPeer = 0x1030;
inline constexpr std::uint16_t kRefusedAddress = 0x1034;  // Two words.
inline constexpr std::uint16_t kPeers = 0x1100;
inline constexpr std::uint16_t kWindows = 0x1200;

inline constexpr std::uint32_t kCarry = 1;  // In kControl.
inline constexpr std::uint32_t kServe = 2;
inline constexpr std::uint32_t kAllowsReads = 1U << 30;  // In a window's fourth word.
inline constexpr std::uint32_t kAllowsWrites = 1U << 31;
}  // namespace reg

struct RemoteSizes {
  unsigned peers = 0;
  unsigned windows = 0;
  unsigned requests = 0;
  unsigned answers = 0;
};

// A refusal's value is its reason.
enum class Verdict : std::uint8_t { kServed, kIllegal, kNotServing, kUnknownPeer, kNoWindow };

class RemoteRegisters {
 public:
  // As after a chip's reset.
  explicit RemoteRegisters(const RemoteSizes& sizes);

  // Nothing, or false, stands for an error.
  [[nodiscard]] std::optional<std::uint32_t> Read(std::uint16_t address) const;
  bool Write(std::uint16_t address, std::uint32_t value);

  [[nodiscard]] Verdict Judge(std::uint32_t peer, const RemoteMessage& request,
                              std::size_t payload_bytes) const;

  // `counter` is the address of one.
  void Count(std::uint16_t counter) { ++counters_.at((counter - reg::kServed) / 4); }
  void KeepRefusal(std::uint32_t peer, const RemoteMessage& request, Verdict verdict);
  // A request's tag, but for its slot.
  std::uint32_t TakeTag();

  [[nodiscard]] const RemoteSizes& sizes() const { return sizes_; }
  [[nodiscard]] bool carries() const { return (control_ & reg::kCarry) != 0; }
  [[nodiscard]] std::uint32_t timeout() const { return timeout_; }

 private:
  using Window = std::array<std::uint32_t, 4>;

  static bool Opens(const Window& window, const RemoteMessage& request);

  RemoteSizes sizes_;
  std::uint32_t control_ = reg::kCarry;
  std::uint32_t timeout_ = 1U << 24;
  std::uint32_t tag_ = 0;
  std::array<std::uint32_t, 5> counters_{};
  std::array<std::uint32_t, 3> refusal_{};
  std::vector<std::uint32_t> peers_;
  std::vector<Window> windows_;
};

}  // namespace d1::golden::edge

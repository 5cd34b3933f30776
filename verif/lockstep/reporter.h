// Keeps the time, and words the message that stops a run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace d1::lockstep {

// How far a counter or an interrupt line may run ahead of or behind the records.
inline constexpr std::uint64_t kSkewCycles = 16;
// How long anything that could go on may show no sign of it.
inline constexpr std::uint64_t kPatienceCycles = 4096;

// The instruction that a message is about.
struct Site {
  unsigned thread = 0;
  std::uint64_t pc = 0;
  std::uint32_t instruction = 0;  // Zero if there is none.

  [[nodiscard]] std::string Text() const;
};

// Who wrote to SRAM.
struct Writer {
  std::string_view name;
  std::optional<Site> site = std::nullopt;
};

std::string Hex(std::uint64_t value);

class Reporter {
 public:
  // Cycles since reset.
  [[nodiscard]] std::uint64_t now() const { return now_; }
  void Tick() { ++now_; }
  void MarkBoot() { boot_ = now_; }

  // These throw Mismatch.
  [[noreturn]] void Fail(const std::optional<Site>& site, std::string_view what,
                         std::string_view expected, std::string_view actual) const;
  [[noreturn]] void Race(const std::optional<Site>& site, std::string_view what) const;

  void Compare(const Site& site, std::string_view what, std::uint64_t expected,
               std::uint64_t actual) const {
    if (expected != actual) [[unlikely]] {
      Fail(site, what, Hex(expected), Hex(actual));
    }
  }

 private:
  [[nodiscard]] std::string Where(const std::optional<Site>& site) const;

  std::uint64_t now_ = 0;
  std::optional<std::uint64_t> boot_;
};

}  // namespace d1::lockstep

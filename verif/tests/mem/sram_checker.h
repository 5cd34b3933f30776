// Runs the SRAM beside a plain array that is updated at each grant.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "verif/tests/mem/sram_pins.h"

namespace d1::test {

// Every Step compares all data, trace records and ECC events, and throws at the first difference.
class SramChecker {
 public:
  // Waits for the SRAM to clear itself.
  explicit SramChecker(const std::string& config);

  [[nodiscard]] const SramSizes& sizes() const { return sizes_; }

  // One cycle. Granted requests are removed.
  SramOutputs Step(Requests& requests);
  // Steps until the request is granted.
  SramOutputs Access(int port, const Request& request);
  // Lets pending writes and ECC events through.
  void Drain();

  // Inverts some of a sound word's 72 stored bits: one or two.
  void Flip(std::uint32_t offset, std::initializer_list<unsigned> bits);
  [[nodiscard]] bool IsSound(std::uint32_t offset) const { return At(offset).flips == 0; }

  // What the SRAM has reported.
  [[nodiscard]] std::uint64_t corrected() const { return corrected_; }
  [[nodiscard]] std::uint64_t uncorrectable() const { return uncorrectable_; }

 private:
  struct Word {
    std::uint64_t value = 0;
    unsigned flips = 0;
  };
  struct Events {
    unsigned corrected = 0;
    std::set<std::uint32_t> uncorrectable;
  };

  [[nodiscard]] const Word& At(std::uint32_t offset) const { return words_[offset / 8]; }
  void Use(std::uint32_t offset);
  void Write(std::uint32_t offset, std::uint64_t value, std::uint8_t mask);

  void CheckScalar(const Request& request, const SramOutputs& outputs);
  void CheckWide(int port, const Request& request, const PortOutputs& outputs);
  void CheckLinesApart(const Requests& requests, unsigned grants) const;
  void CheckEvents(const SramOutputs& outputs);
  void Expect(const char* what, std::uint32_t offset, std::uint64_t expected,
              std::uint64_t actual) const;

  std::unique_ptr<SramPins> pins_;
  SramSizes sizes_;
  std::vector<Word> words_;
  std::vector<std::optional<std::uint32_t>> reservations_;
  Events events_;
  std::uint64_t cycle_ = 0;
  std::uint64_t corrected_ = 0;
  std::uint64_t uncorrectable_ = 0;
};

}  // namespace d1::test

// Follows each matrix command from its mx.mul to its completion.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "verif/golden/state.h"
#include "verif/lockstep/records.h"
#include "verif/lockstep/reporter.h"

namespace d1::lockstep {

class MatrixChecker {
 public:
  MatrixChecker(golden::State& state, const Reporter& reporter)
      : state_(state), reporter_(reporter) {}

  // The instruction at `site` has just added a command to the golden queue.
  void OnQueued(const Site& site);

  // Anyone but the MXU wrote these bytes.
  void OnOtherWrite(const Writer& writer, std::uint64_t address, std::uint64_t size) const;

  // The MXU's ports. Addresses are those of lines in SRAM.
  void OnRead(std::uint64_t address);
  void OnWrite(std::uint64_t address, const LineRecord& record);
  void OnCompletion(const CompletionRecord& record);

  void CheckDeadline() const;

  [[nodiscard]] bool Pending() const { return !live_.empty(); }
  [[nodiscard]] std::uint64_t useful_macs() const { return useful_macs_; }

 private:
  struct Live {
    Site site;
    golden::MatrixCommand command;
    std::uint64_t unwritten_bytes = 0;
    std::optional<golden::MatrixResult> result = std::nullopt;
    std::vector<bool> written = {};  // For each byte of the result.
  };

  const golden::MatrixResult& ResultOf(Live& live) const;
  void CheckByte(Live& live, std::uint64_t address, const LineRecord& record, unsigned lane) const;

  golden::State& state_;
  const Reporter& reporter_;
  std::deque<Live> live_;  // In step with the golden queue.
  std::uint64_t last_activity_ = 0;
  std::uint64_t useful_macs_ = 0;
};

}  // namespace d1::lockstep

// Compares all that the RTL commits with the golden model. docs/verification.md lists the checks.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "verif/golden/config.h"
#include "verif/lockstep/mismatch.h"
#include "verif/lockstep/records.h"

namespace d1::lockstep {

class Checker {
 public:
  // The node at `config.place` is fresh from reset: its SRAM is zero and its threads are stopped.
  explicit Checker(const golden::Config& config);
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;
  ~Checker();

  // Announces a write before the host port makes it, line by line in ascending order. The address
  // is from kSramBase up.
  void ExpectHostWrite(std::uint64_t address, std::span<const std::uint8_t> bytes);

  // Announces that the host starts at `pc` each thread whose bit is set. Messages count cycles from
  // here: the next Check is cycle 0.
  void Boot(std::uint32_t thread_mask, std::uint64_t pc);

  // Takes every cycle from the end of reset on, idle ones too: it is the timer's clock. Throws
  // Mismatch, after which the checker is of no more use.
  void Check(const CycleRecords& records);

  // Whether a host write, a late result, a vector instruction or a matrix command is still due.
  // Each has a time limit, so a caller that goes on clocking while this holds will also learn of
  // one that never comes. DMA does not count: it may wait for the mesh for any time.
  [[nodiscard]] bool Pending() const;

  // Of the matrix commands that have completed.
  [[nodiscard]] std::uint64_t useful_macs() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace d1::lockstep

// The failures that end a d1sim command, each with its exit status.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace d1::sim {

enum class ExitStatus : std::uint8_t {
  kSuccess = 0,
  kWriteFailed = 122,
  kMismatch = 123,
  kNoProgress = 124,  // A cycle limit or a hang.
  kBadInput = 125,
  kInterrupted = 130,
};

// `main` prints the message after "d1sim: " and exits with the status.
class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  [[nodiscard]] ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

// The message is one line that names the cause.
class BadInput : public Error {
 public:
  explicit BadInput(const std::string& message) : Error(ExitStatus::kBadInput, message) {}
};

// The RTL and the golden model disagreed. `main` adds the command that replays the run.
class Mismatch : public Error {
 public:
  Mismatch(std::uint64_t cycle, const std::string& report)
      : Error(ExitStatus::kMismatch, report), cycle_(cycle) {}

  [[nodiscard]] std::uint64_t cycle() const { return cycle_; }

 private:
  std::uint64_t cycle_;
};

}  // namespace d1::sim

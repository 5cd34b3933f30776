// The --itrace file: a line for each instruction and trap, with its results.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "sim/machine/program.h"
#include "sim/support/files.h"
#include "verif/golden/effects.h"

namespace d1::sim {

// Each method throws an Error with status kWriteFailed if the file does not take a line.
class InstructionTrace {
 public:
  InstructionTrace(std::string path, const Program& program, unsigned threads);

  void OnStep(std::uint64_t cycle, unsigned thread, const golden::Effects& effects, bool late);
  void OnLateResult(std::uint64_t cycle, unsigned thread, unsigned rd, std::uint64_t value);
  void Flush();

 private:
  void WriteLine(std::uint64_t cycle, unsigned thread, const std::string& text);
  void Require(bool succeeded) const;

  std::string path_;
  Stream file_;
  std::map<std::uint64_t, std::string> labels_;
  std::vector<const std::string*> current_labels_;  // For each thread.
};

}  // namespace d1::sim

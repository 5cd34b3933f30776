// The --itrace file: a line for each instruction and trap, with its results.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/machine/code_labels.h"
#include "sim/support/growing_file.h"
#include "verif/golden/effects.h"

namespace d1::sim {

// Each method throws an Error with status kWriteFailed if the file does not take a line.
class InstructionTrace {
 public:
  // `labels` must outlive it.
  InstructionTrace(std::string path, const CodeLabels* labels, unsigned threads);

  void OnStep(std::uint64_t cycle, unsigned thread, const golden::Effects& effects, bool late);
  void OnLateResult(std::uint64_t cycle, unsigned thread, unsigned rd, std::uint64_t value);
  void Flush() { file_.Flush(); }

 private:
  void WriteLine(std::uint64_t cycle, unsigned thread, const std::string& text);

  GrowingFile file_;
  const CodeLabels* labels_;
  std::vector<const std::string*> current_labels_;  // For each thread.
};

}  // namespace d1::sim

// Which vector instructions retired, and under which conditions.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "sim/machine/machine.h"
#include "verif/tests/isa/generator/random_program.h"
#include "verif/tests/vector/generator/cases.h"

namespace d1::test {

// An Observer learns only the PC. The vtype and vl under which each instruction runs come from a
// rehearsal on the golden model, and not from what the generator meant to write.
class VectorCoverage : public sim::Observer {
 public:
  // Comes before each program's run.
  void Rehearse(const RandomProgram& program, const sim::NodeConfig& config);

  void OnRetire(std::uint64_t cycle, unsigned thread, std::uint64_t pc) override;

  // One line for each of these cases that never retired, and for each of their instructions that
  // never did so with a mask, without one, or over a source, where it can.
  [[nodiscard]] std::vector<std::string> Gaps(const std::vector<VectorCase>& cases) const;

  [[nodiscard]] std::size_t instructions() const { return seen_.size(); }

 private:
  struct Seen {
    std::set<std::pair<std::uint64_t, Length>> types_and_lengths;
    bool masked = false;  // These three with vl above 0.
    bool unmasked = false;
    bool overlapped = false;
  };

  std::unordered_map<std::uint64_t, VectorCase> rehearsed_;  // By PC.
  std::map<const golden::VectorInstruction*, Seen> seen_;
};

}  // namespace d1::test

#include "verif/tests/vector/coverage.h"

#include <fmt/core.h>

#include "verif/golden/node.h"
#include "verif/golden/state.h"
#include "verif/tests/isa/program_runs.h"

namespace d1::test {
namespace {

using golden::Masking;
using golden::VectorInstruction;
using golden::VectorType;

Length LengthOf(unsigned vl, unsigned vlmax) {
  if (vl < 2) {
    return static_cast<Length>(vl);
  }
  return vl < vlmax ? Length::kPartial : Length::kFull;
}

class Recorder : public golden::Node::Listener {
 public:
  Recorder(const golden::State& state, std::unordered_map<std::uint64_t, VectorCase>& cases)
      : state_(state), cases_(cases) {}

  void OnStep(std::uint64_t /*cycle*/, unsigned thread, const golden::Effects& step) override {
    const golden::VectorState& vector = state_.threads[thread].vector;
    const golden::VectorOperation& op = state_.vector_operation;
    if (step.kind == golden::Effects::Kind::kRetired && op.pc == step.pc && op.vstart == 0 &&
        !op.vtype.illegal()) {
      const VectorType type = TypeOf(op.vtype.sew(), op.vtype.log2_lmul());
      cases_[step.pc] = {op.instruction, type, LengthOf(vector.vl, type.Vlmax(state_.config.vlen)),
                         op.masked, WritesOverASource(op)};
    }
  }

 private:
  const golden::State& state_;
  std::unordered_map<std::uint64_t, VectorCase>& cases_;
};

// Tries a source at each register of the destination's group.
bool CanOverlap(const VectorInstruction& in, VectorType type) {
  for (std::uint32_t source = 8; source < 16; ++source) {
    const std::uint32_t operands = 8 << 7 | source << 15 | source << 20;
    const auto op = Place(in, in.match | (operands & ~in.fixed_bits()), type);
    if (op && WritesOverASource(*op)) {
      return true;
    }
  }
  return false;
}

}  // namespace

void VectorCoverage::Rehearse(const RandomProgram& program, const sim::NodeConfig& config) {
  rehearsed_.clear();
  golden::Node node(config.ForGoldenModel());
  Recorder recorder(node.state(), rehearsed_);
  node.Write(golden::kSramBase, program.memory);
  node.Watch(program.tohost);
  node.Boot((1 << program.boot_threads) - 1, golden::kSramBase);
  node.Run(kMaxCycles, &recorder);
}

void VectorCoverage::OnRetire(std::uint64_t /*cycle*/, unsigned /*thread*/, std::uint64_t pc) {
  if (const auto found = rehearsed_.find(pc); found != rehearsed_.end()) {
    const VectorCase& retired = found->second;
    Seen& seen = seen_[retired.instruction];
    seen.types_and_lengths.emplace(retired.type.bits, retired.length);
    if (retired.length != Length::kZero) {
      (retired.masked ? seen.masked : seen.unmasked) = true;
      seen.overlapped |= retired.overlapped;
    }
  }
}

std::vector<std::string> VectorCoverage::Gaps(const std::vector<VectorCase>& cases) const {
  constexpr const char* kLengthNames[kLengths] = {"0", "1", "partial", "full"};
  std::set<std::string> gaps;
  for (const VectorCase& wanted : cases) {
    const VectorInstruction& in = *wanted.instruction;
    const auto found = seen_.find(&in);
    if (found == seen_.end()) {
      gaps.insert(in.name);
      continue;
    }
    const Seen& seen = found->second;
    if (!seen.types_and_lengths.contains({wanted.type.bits, wanted.length})) {
      gaps.insert(fmt::format("{} at vtype {:#x} and vl {}", in.name, wanted.type.bits,
                              kLengthNames[static_cast<unsigned>(wanted.length)]));
    }
    if (!seen.masked && in.shape.masking != Masking::kNever) {
      gaps.insert(in.name + " masked");
    }
    if (!seen.unmasked && in.shape.masking != Masking::kOperand) {
      gaps.insert(in.name + " unmasked");
    }
    if (!seen.overlapped && CanOverlap(in, wanted.type)) {
      gaps.insert(in.name + " over a source");
    }
  }
  return {gaps.begin(), gaps.end()};
}

}  // namespace d1::test

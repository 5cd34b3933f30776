// The golden model as a backend.
#include <algorithm>

#include "sim/machine/backend.h"
#include "verif/golden/node.h"

namespace d1::sim {
namespace {

constexpr std::uint64_t kCyclesPerAdvance = 256;

class RefBackend final : public Backend, golden::Node::Listener {
 public:
  RefBackend(const NodeConfig& config, const MachineOptions& options)
      : node_(config.ForGoldenModel()), max_cycles_(options.max_cycles) {}

  void Write(std::uint64_t address, std::span<const std::uint8_t> bytes) override {
    node_.Write(address, bytes);
  }

  void Read(std::uint64_t address, std::span<std::uint8_t> bytes) override {
    std::ranges::copy(node_.Read(address, bytes.size()), bytes.begin());
  }

  void Boot(std::uint32_t thread_mask, std::uint64_t pc, std::uint64_t tohost,
            EventSink* sink) override {
    sink_ = sink;
    node_.Watch(tohost);
    node_.Boot(thread_mask, pc);
  }

  bool Advance() override {
    const std::uint64_t budget = std::min(kCyclesPerAdvance, max_cycles_ - node_.cycles());
    return node_.Run(budget, this) != golden::Node::Stop::kStuck;
  }

  void Finish(bool /*settle*/) override {}

  [[nodiscard]] std::uint64_t cycles() const override { return node_.cycles(); }
  [[nodiscard]] std::uint64_t useful_macs() const override { return node_.useful_macs(); }
  [[nodiscard]] PipelineCounts pipeline_counts() const override { return {}; }

  [[nodiscard]] ThreadStatus thread_status(unsigned thread) const override {
    switch (node_.activity(thread)) {
      case golden::Node::Activity::kStopped:
        return {.state = ThreadStatus::State::kStopped};
      case golden::Node::Activity::kAsleep:
        return {.state = ThreadStatus::State::kAsleep, .resume_pc = node_.pc(thread)};
      default:
        return {.state = ThreadStatus::State::kRunning};
    }
  }

 private:
  void OnStep(std::uint64_t cycle, unsigned thread, const golden::Effects& effects) override {
    if (effects.kind != golden::Effects::Kind::kWaiting) {
      sink_->OnStep(cycle, thread, effects, /*late=*/false);
    }
  }

  void OnMatrixResult(std::uint64_t cycle) override { sink_->OnMxuActivity(cycle, /*wrote=*/true); }

  golden::Node node_;
  std::uint64_t max_cycles_;
  EventSink* sink_ = nullptr;
};

}  // namespace

std::unique_ptr<Backend> MakeRefBackend(const NodeConfig& config, const MachineOptions& options) {
  return std::make_unique<RefBackend>(config, options);
}

}  // namespace d1::sim

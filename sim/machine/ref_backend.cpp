// The golden chip as a backend.
#include <algorithm>
#include <deque>
#include <utility>

#include "sim/machine/backend.h"
#include "sim/machine/instruction_fields.h"
#include "sim/machine/mesh_layout.h"
#include "sim/support/interrupt.h"
#include "verif/golden/chip.h"
#include "verif/golden/mesh/address.h"
#include "verif/golden/state.h"

namespace d1::sim {
namespace {

constexpr std::uint64_t kCyclesPerAdvance = 256;
constexpr unsigned kSignalBytes = 4;

golden::ChipFaults FaultsOf(const MachineOptions& options) {
  golden::ChipFaults faults;
  for (const Position dead : options.dead) faults.dead.push_back(StopAt(dead));
  if (const std::optional<AddressRange>& range = options.edge.memory.fault) {
    faults.memory_first = range->first;
    faults.memory_past = std::min(range->last, golden::kNodeBase) + 1;
  }
  return faults;
}

// Passes a golden node's events on, and counts. Without a sink it only follows DMA.
struct RefNode final : golden::Node::Listener {
  RefNode(golden::Node* subject, std::uint64_t* chip_traffic)
      : node(subject), traffic(chip_traffic) {}

  void OnStep(std::uint64_t cycle, unsigned thread, const golden::Effects& effects) override {
    if (sink == nullptr || effects.kind == golden::Effects::Kind::kWaiting) return;
    if (InstructionFields{effects.instruction}.IsMatrixMultiply()) [[unlikely]] {
      return OnMatrixStep(cycle, thread, effects);
    }
    sink->OnStep(cycle, thread, effects, /*late=*/false);
  }

  // Out of line, so that every other step is a tail call.
  [[gnu::noinline]] void OnMatrixStep(std::uint64_t cycle, unsigned thread,
                                      const golden::Effects& effects) {
    sink->OnStep(cycle, thread, effects, /*late=*/false);
    for (const golden::QueuedProduct& product : node->state().matrix_queue) {
      counts.macs += product.command.UsefulMacs();
      sink->OnMxuCompletion(cycle, product.command.UsefulMacs());
    }
  }

  void OnMatrixResult(std::uint64_t cycle) override {
    if (sink != nullptr) sink->OnMxuActivity(cycle, /*wrote=*/true);
  }

  void OnDmaStep(std::uint64_t cycle, const golden::DmaStep& step) override {
    if (step.completed && dma_due != 0) --dma_due;
    if (sink == nullptr) return;
    ++*traffic;
    counts.dma_bytes += step.bytes + (step.signalled ? kSignalBytes : 0);
    if (step.bytes != 0) sink->OnDmaWrite(cycle);
    if (step.completed) {
      sink->OnDmaCompletion(cycle,
                            counts.dma_bytes - std::exchange(completed_bytes, counts.dma_bytes));
    }
  }

  [[nodiscard]] bool Settled() const { return dma_due == 0 || node->dma_lost(); }

  golden::Node* node;
  std::uint64_t* traffic;
  EventSink* sink = nullptr;
  NodeCounts counts;
  std::uint64_t completed_bytes = 0;
  std::size_t dma_due = 0;  // Of the commands that were queued when the run ended.
};

class RefBackend final : public Backend {
 public:
  explicit RefBackend(const ChipParts& parts)
      : chip_(parts.config.ForGoldenModel(parts.layout.PlaceOf(0)), parts.external,
              FaultsOf(parts.options)),
        max_cycles_(parts.options.max_cycles) {
    for (std::size_t index = 0; index < parts.layout.nodes().size(); ++index) {
      const golden::Stop stop = StopAt(parts.layout.nodes()[index]);
      chip_.Listen(stop, &nodes_.emplace_back(&chip_.node(stop), &traffic_));
      for (const golden::Route& route : parts.layout.RouteChanges(index)) {
        chip_.node(stop).SetRoute(route);
      }
    }
  }

  void Write(std::size_t node, std::uint64_t address,
             std::span<const std::uint8_t> bytes) override {
    nodes_[node].node->Write(address, bytes);
  }

  void Read(std::size_t node, std::uint64_t address, std::span<std::uint8_t> bytes) override {
    std::ranges::copy(nodes_[node].node->Read(address, bytes.size()), bytes.begin());
  }

  void WriteAll(std::uint64_t address, std::span<const std::uint8_t> bytes) override {
    for (const RefNode& each : nodes_) each.node->Write(address, bytes);
  }

  void Boot(std::uint32_t thread_mask, std::uint64_t pc, std::uint64_t tohost,
            const std::vector<EventSink*>& sinks) override {
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      nodes_[node].sink = sinks[node];
      nodes_[node].node->Watch(tohost);
      nodes_[node].node->Boot(thread_mask, pc);
    }
  }

  bool Advance() override {
    const bool alive = Run();
    counted_cycles_ = chip_.cycles();
    return alive;
  }

  bool WaitForOutside() override { return false; }

  void Finish(bool settle) override {
    for (RefNode& each : nodes_) {
      each.sink = nullptr;
      each.dma_due = each.node->state().dma_queue.size();
    }
    while (settle && !std::ranges::all_of(nodes_, &RefNode::Settled) &&
           chip_.cycles() < max_cycles_ && Run()) {
      ThrowIfInterrupted();
    }
  }

  [[nodiscard]] std::uint64_t cycles() const override { return counted_cycles_; }
  [[nodiscard]] std::uint64_t traffic() const override { return traffic_; }
  [[nodiscard]] NodeCounts counts(std::size_t node) const override { return nodes_[node].counts; }

  [[nodiscard]] NodeStatus status(std::size_t index) const override {
    const golden::Node& node = *nodes_[index].node;
    const golden::State& state = node.state();
    NodeStatus status{.semaphores = state.semaphores,
                      .dma_commands = state.dma_queue.size(),
                      .unanswered = node.dma_lost()};
    for (const golden::Thread& thread : state.threads) {
      ThreadStatus& entry = status.threads.emplace_back();
      entry.resume_pc = thread.pc;
      entry.registers = thread.registers;
      const golden::Node::Activity activity = node.activity(thread.id);
      if (activity == golden::Node::Activity::kRunning) entry.state = ThreadStatus::State::kRunning;
      if (activity == golden::Node::Activity::kAsleep) entry.state = ThreadStatus::State::kAsleep;
    }
    return status;
  }

  [[nodiscard]] std::string DescribeEdge() const override { return {}; }
  void AddEdgeStatistics(Statistics* /*statistics*/) const override {}

 private:
  bool Run() {
    const std::uint64_t budget = std::min(kCyclesPerAdvance, max_cycles_ - chip_.cycles());
    return chip_.Run(budget) != golden::Node::Stop::kStuck;
  }

  golden::Chip chip_;
  std::uint64_t max_cycles_;
  std::deque<RefNode> nodes_;
  std::uint64_t counted_cycles_ = 0;
  std::uint64_t traffic_ = 0;
};

}  // namespace

std::unique_ptr<Backend> MakeRefBackend(const ChipParts& parts) {
  return std::make_unique<RefBackend>(parts);
}

}  // namespace d1::sim

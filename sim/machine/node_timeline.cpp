#include "sim/machine/node_timeline.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/machine/instruction_fields.h"
#include "sim/machine/mesh_layout.h"

namespace d1::sim {
namespace {

constexpr std::uint64_t kLongestPause = 8;

const std::string kAsleep = "asleep";
const std::string kNoSymbol = "running";

}  // namespace

NodeTimeline::NodeTimeline(TimelineFile* file, const CodeLabels* labels, Position node,
                           unsigned threads, Engine engine)
    : file_(file), labels_(labels), has_pipeline_(engine != Engine::kRef) {
  const unsigned group = file->AddGroup(NodeName(node));
  for (unsigned thread = 0; thread < threads; ++thread) {
    threads_.push_back({.track = file->AddTrack(group, fmt::format("thread {}", thread))});
  }
  vector_unit_.track = file->AddTrack(group, "vector unit");
  mxu_.track = file->AddTrack(group, "MXU");
  dma_.track = file->AddTrack(group, "DMA");
  // In the order of CycleUsage::flits.
  for (const char* link : {"to node", "north", "east", "south", "west", "from node", "from edge"}) {
    links_.push_back(
        {.track = file->AddTrack(group, fmt::format("link {}", link)), .name = "flits"});
  }
}

void NodeTimeline::OnStep(std::uint64_t cycle, unsigned thread, const golden::Effects& effects) {
  Thread& self = threads_[thread];
  SleepThroughPause(self, cycle);
  const std::string* label = labels_->At(effects.pc);
  Switch(self, cycle, label != nullptr ? label : &kNoSymbol);
  self.after_last_step = cycle + 1;
  if (effects.kind != golden::Effects::Kind::kRetired) return;

  const InstructionFields instruction{effects.instruction};
  if (instruction.IsThreadStop()) Switch(self, cycle + 1, nullptr);
  if (instruction.IsMatrixMultiply()) mxu_.commands.push_back({"mx.mul", cycle});
  if (instruction.IsDmaCopy()) dma_.commands.push_back({"dma.copy", cycle});
  if (instruction.IsDmaList()) dma_.commands.push_back({"dma.list", cycle});
  if (!has_pipeline_ && instruction.IsVector()) Mark(vector_unit_, cycle);
}

void NodeTimeline::OnCycle(std::uint64_t cycle, const CycleUsage& usage) {
  for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
    Thread& self = threads_[thread];
    if (usage.asleep[thread] && self.name != nullptr && self.after_last_step <= cycle) {
      Switch(self, cycle, &kAsleep);
    }
  }
  if (usage.vector_busy) Mark(vector_unit_, cycle);
  for (std::size_t link = 0; link < links_.size(); ++link) {
    if (usage.flits[link]) Mark(links_[link], cycle);
  }
}

void NodeTimeline::OnMxuCompletion(std::uint64_t cycle, std::uint64_t macs) {
  Complete(mxu_, cycle + 1, fmt::format(R"("macs":{})", macs));
}

void NodeTimeline::OnDmaCompletion(std::uint64_t cycle, std::uint64_t bytes) {
  Complete(dma_, cycle + 1, fmt::format(R"("bytes":{})", bytes));
}

void NodeTimeline::Close(std::uint64_t cycles, const NodeStatus& status) {
  for (std::size_t index = 0; index < threads_.size(); ++index) {
    Thread& thread = threads_[index];
    if (status.threads[index].state == ThreadStatus::State::kAsleep)
      SleepThroughPause(thread, cycles);
    Switch(thread, std::max(cycles, thread.after_last_step), nullptr);
  }
  EndBurst(vector_unit_);
  for (Queue* queue : {&mxu_, &dma_}) Complete(*queue, cycles, R"("unfinished":true)");
  for (Bursts& link : links_) EndBurst(link);
}

void NodeTimeline::Switch(Thread& thread, std::uint64_t cycle, const std::string* name) {
  if (name == thread.name) return;
  if (thread.name != nullptr && cycle > thread.since) {
    file_->AddSlice(thread.track, *thread.name, thread.since, cycle);
  }
  thread.name = name;
  thread.since = cycle;
}

void NodeTimeline::SleepThroughPause(Thread& thread, std::uint64_t cycle) {
  if (!has_pipeline_ && thread.name != nullptr && cycle > thread.after_last_step) {
    Switch(thread, thread.after_last_step, &kAsleep);
  }
}

void NodeTimeline::Complete(Queue& queue, std::uint64_t end, std::string_view details) {
  if (queue.commands.empty()) return;
  const Queue::Command command = queue.commands.front();
  queue.commands.pop_front();
  const std::uint64_t first = std::max(command.queued, queue.free_since);
  queue.free_since = std::max(first, end);
  file_->AddSlice(queue.track, command.name, first, queue.free_since, details);
}

void NodeTimeline::Mark(Bursts& bursts, std::uint64_t cycle) {
  if (cycle < bursts.end) return;
  if (cycle - bursts.end > kLongestPause) EndBurst(bursts);
  if (bursts.busy_cycles++ == 0) bursts.first = cycle;
  bursts.end = cycle + 1;
}

void NodeTimeline::EndBurst(Bursts& bursts) {
  if (bursts.busy_cycles == 0) return;
  file_->AddSlice(bursts.track, bursts.name, bursts.first, bursts.end,
                  fmt::format(R"("busy_cycles":{})", bursts.busy_cycles));
  bursts.busy_cycles = 0;
}

}  // namespace d1::sim

// Turns a node's events into the slices of its tracks. It keeps only those that are still open.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "sim/machine/backend.h"
#include "sim/machine/code_labels.h"
#include "sim/machine/timeline_file.h"

namespace d1::sim {

class NodeTimeline {
 public:
  // `file` and `labels` must outlive it.
  NodeTimeline(TimelineFile* file, const CodeLabels* labels, Position node, unsigned threads,
               Engine engine);

  void OnStep(std::uint64_t cycle, unsigned thread, const golden::Effects& effects);
  void OnCycle(std::uint64_t cycle, const CycleUsage& usage);
  void OnMxuCompletion(std::uint64_t cycle, std::uint64_t macs);
  void OnDmaCompletion(std::uint64_t cycle, std::uint64_t bytes);

  // Ends all that is open, with the run.
  void Close(std::uint64_t cycles, const NodeStatus& status);

 private:
  // A slice for each stay in a symbol, and for each sleep.
  struct Thread {
    TimelineFile::Track track;
    const std::string* name = nullptr;  // Null while the thread is stopped.
    std::uint64_t since = 0;
    std::uint64_t after_last_step = 0;
  };

  // A slice for each command, from when it is the oldest until it completes.
  struct Queue {
    struct Command {
      const char* name;
      std::uint64_t queued;
    };
    TimelineFile::Track track;
    std::deque<Command> commands{};
    std::uint64_t free_since = 0;
  };

  // A slice for each run of busy cycles, in which short pauses are only counted.
  struct Bursts {
    TimelineFile::Track track;
    const char* name;
    std::uint64_t first = 0;
    std::uint64_t end = 0;
    std::uint64_t busy_cycles = 0;
  };

  void Switch(Thread& thread, std::uint64_t cycle, const std::string* name);
  void SleepThroughPause(Thread& thread, std::uint64_t cycle);
  void Complete(Queue& queue, std::uint64_t end, std::string_view details);
  void Mark(Bursts& bursts, std::uint64_t cycle);
  void EndBurst(Bursts& bursts);

  TimelineFile* file_;
  const CodeLabels* labels_;
  bool has_pipeline_;  // Without one there is no OnCycle, and steps tell all.
  std::vector<Thread> threads_;
  Bursts vector_unit_{.track = {}, .name = "busy"};
  Queue mxu_;
  Queue dma_;
  std::vector<Bursts> links_;
};

}  // namespace d1::sim

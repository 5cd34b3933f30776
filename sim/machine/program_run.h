// One run of a program on every node, from boot to its end.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/machine/node_run.h"

namespace d1::sim {

class ProgramRun {
 public:
  // All of these must outlive it. `observer` may be null.
  ProgramRun(const ChipParts& chip, const Program& program, Backend* backend, Observer* observer);

  // The backend's run is over, and its files are closed, when this returns or throws.
  Outcome Run(unsigned threads);

  void FillStatistics(Statistics* statistics) const;

 private:
  using Clock = std::chrono::steady_clock;

  Outcome RunToEnd();
  std::optional<Outcome> ServeNodes(bool alive);
  bool Hung(std::uint64_t cycle);
  void CloseFiles();
  void ShowProgress();
  [[nodiscard]] Outcome Exited(std::size_t node, std::uint64_t code) const;
  [[nodiscard]] Outcome Stopped(Outcome::Kind kind, std::string headline) const;
  [[nodiscard]] std::uint64_t Instructions() const;
  [[nodiscard]] double Seconds() const;

  const MachineOptions& options_;
  const MeshLayout& layout_;
  const Program& program_;
  Backend* backend_;

  CodeLabels labels_;
  std::optional<TimelineFile> timeline_;
  std::vector<std::unique_ptr<NodeRun>> nodes_;
  std::size_t exited_nodes_ = 0;

  std::uint64_t seen_traffic_ = 0;
  std::uint64_t next_look_outside_ = 0;
  unsigned vain_looks_outside_ = 0;

  Clock::time_point start_ = Clock::now();
  double next_progress_seconds_;
};

}  // namespace d1::sim

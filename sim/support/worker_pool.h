// Shares the same few jobs among host threads, round after round, where a round takes microseconds.
//
// A thread starts with the jobs that it had before, whose state is in its cache, and then takes
// what others have left. So a round never waits for a thread that the host has not scheduled,
// unless that thread is in the middle of a job. A thread that waits spins briefly, and then sleeps.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace d1::sim {

// The cores that this process may use.
unsigned HostCores();

class WorkerPool {
 public:
  using Job = std::function<void(std::size_t)>;

  // `threads` counts the caller's, and is at least 1.
  WorkerPool(unsigned threads, std::size_t jobs);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool();

  // Calls `job` once with each number below `jobs`. If some throw, the others still run, and the
  // exception of the lowest number is passed on.
  void RunRound(const Job& job);

 private:
  class Crew;
  std::unique_ptr<Crew> crew_;
};

}  // namespace d1::sim

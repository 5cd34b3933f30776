#include "verif/lockstep/checker.h"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "verif/golden/state.h"
#include "verif/golden/step.h"
#include "verif/lockstep/matrix_checker.h"
#include "verif/lockstep/memory_checker.h"
#include "verif/lockstep/mesh/mesh_checker.h"
#include "verif/lockstep/reporter.h"
#include "verif/lockstep/thread_checker.h"
#include "verif/lockstep/vector_checker.h"

namespace d1::lockstep {

struct Checker::Parts {
  explicit Parts(const golden::Config& config) : state(config) {
    threads.reserve(config.threads);
    for (golden::Thread& thread : state.threads) {
      threads.emplace_back(state, thread, reporter, memory, vectors);
    }
  }

  ThreadChecker& ThreadOf(unsigned number) {
    if (number >= threads.size()) {
      reporter.Fail(std::nullopt, "thread of a record",
                    "less than " + std::to_string(threads.size()), std::to_string(number));
    }
    return threads[number];
  }

  void Retire(const RetireRecord& record, const CycleRecords& records) {
    ThreadChecker& thread = ThreadOf(record.thread);
    const std::size_t queued = state.matrix_queue.size();
    const std::size_t dma_queued = state.dma_queue.size();
    const std::uint32_t dmafault = state.dmafault;
    const golden::Access access = thread.OnRetire(record, records.system[record.thread]).access;
    const Site site{record.thread, record.pc, record.instruction};
    if (access.address >= golden::kSramBase) {
      memory.OnAccess(site, access);
      vectors.OnScalarAccess(site, access);
    } else if (access.writes) {
      for (ThreadChecker& each : threads) {
        each.interrupts().OnTimerStore(access.address);
      }
    } else if (state.matrix_queue.size() > queued) {
      matrix.OnQueued(site);
    } else if (state.dma_queue.size() > dma_queued) {
      mesh.OnDmaQueued(site);
    } else if (state.last_route.valid) {
      mesh.OnRouteWritten(site);
    }
    NoteDmaFault(dmafault);
  }

  void NoteDmaFault(std::uint32_t before) {
    if (state.dmafault != before) [[unlikely]] {
      for (ThreadChecker& each : threads) {
        each.interrupts().OnDmaFaultChange();
      }
    }
  }

  golden::State state;
  Reporter reporter;
  MatrixChecker matrix{state, reporter};
  VectorChecker vectors{state, reporter};
  MeshChecker mesh{state, reporter};
  MemoryChecker memory{state, reporter, matrix, vectors, mesh};
  std::vector<ThreadChecker> threads;
};

Checker::Checker(const golden::Config& config) : parts_(std::make_unique<Parts>(config)) {
  if (config.threads > kMaxThreads || config.line_bytes > kMaxLineBytes) {
    throw std::invalid_argument("the configuration is larger than records.h has room for");
  }
}

Checker::~Checker() = default;

void Checker::ExpectHostWrite(std::uint64_t address, std::span<const std::uint8_t> bytes) {
  parts_->memory.ExpectHostWrite(address, bytes);
}

void Checker::Boot(std::uint32_t thread_mask, std::uint64_t pc) {
  golden::Boot(parts_->state, thread_mask, pc);
  parts_->reporter.MarkBoot();
  for (ThreadChecker& thread : parts_->threads) {
    thread.OnBoot();
  }
}

// The records take effect in the order that trace_pkg gives.
void Checker::Check(const CycleRecords& records) {
  auto& [state, reporter, matrix, vectors, mesh, memory, threads] = *parts_;
  for (unsigned id = 0; id < threads.size(); ++id) {
    threads[id].BeginCycle(records.threads[id]);
  }
  if (records.late.valid) {
    parts_->ThreadOf(records.late.thread).OnLate(records.late);
  }
  memory.BeginCycle(records.scalar);
  for (unsigned lane = 0; lane < records.retired; ++lane) {
    parts_->Retire(records.retire[lane], records);
  }
  for (unsigned id = 0; id < threads.size(); ++id) {
    threads[id].EndCycle(records.threads[id], records.system[id]);
  }
  if (records.dispatch.valid) {
    vectors.OnDispatch(records.dispatch,
                       parts_->ThreadOf(records.dispatch.thread).OnDispatch(records.dispatch));
  }
  mesh.OnArrival(records.mesh.to_node);
  memory.EndCycle(records);
  for (const VectorWriteRecord& write : records.vector_writes) {
    if (write.valid) vectors.OnWrite(write);
  }
  if (records.finish.valid) {
    vectors.OnFinish(records.finish);
  }
  vectors.CheckDeadline();
  if (records.completion.valid) {
    matrix.OnCompletion(records.completion);
  }
  matrix.CheckDeadline();
  const std::uint32_t dmafault = state.dmafault;
  mesh.EndCycle(records.mesh);
  parts_->NoteDmaFault(dmafault);
  golden::AdvanceClock(state, 1);
  reporter.Tick();
}

bool Checker::Pending() const {
  return parts_->memory.Pending() || parts_->matrix.Pending() || parts_->vectors.Pending() ||
         std::ranges::any_of(parts_->threads, &ThreadChecker::Pending);
}

std::uint64_t Checker::useful_macs() const { return parts_->matrix.useful_macs(); }

}  // namespace d1::lockstep

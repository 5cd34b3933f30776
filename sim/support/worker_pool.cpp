#include "sim/support/worker_pool.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace d1::sim {
namespace {

constexpr std::size_t kCacheLineBytes = 64;
// About what it costs to sleep and be woken.
constexpr std::chrono::microseconds kSpinTime{50};

// Where threads wait for a condition on atomics. Whoever changes those calls Ring.
class alignas(kCacheLineBytes) Bell {
 public:
  template <typename Condition>
  void Await(Condition holds) {
    if (holds()) return;
    const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
    while (std::chrono::steady_clock::now() < deadline) {
      if (holds()) return;
    }
    std::unique_lock lock(mutex_);
    ++sleepers_;
    rung_.wait(lock, holds);
    --sleepers_;
  }

  void Ring() {
    if (sleepers_ == 0) return;
    {
      const std::lock_guard lock(mutex_);
    }  // Each sleeper is now inside `wait`.
    rung_.notify_all();
  }

 private:
  std::atomic<unsigned> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable rung_;
};

}  // namespace

class WorkerPool::Crew {
 public:
  Crew(unsigned threads, std::size_t jobs) : shares_(threads) {
    failures_.resize(jobs);
    for (unsigned thread = 0; thread < threads; ++thread) {
      shares_[thread].first = thread * jobs / threads;
      shares_[thread].size = ((thread + 1) * jobs / threads) - shares_[thread].first;
    }
    try {
      for (unsigned thread = 1; thread < threads; ++thread) {
        workers_.emplace_back([this, thread] { Serve(thread); });
      }
    } catch (const std::system_error&) {
      return;  // The host allows no more threads. The others take their jobs.
    }
  }

  ~Crew() {
    round_ = kDismissed;
    start_.Ring();
  }

  void RunRound(const Job& job) {
    job_ = &job;
    if (workers_.empty()) {
      for (std::size_t index = 0; index < failures_.size(); ++index) RunJob(index);
    } else {
      unfinished_ = failures_.size();
      const std::uint64_t round = ++round_;
      start_.Ring();
      Work(0, round);
      end_.Await([this] { return unfinished_ == 0; });
    }
    std::exception_ptr first;
    for (std::exception_ptr& failure : failures_) {
      if (!failure) continue;
      if (!first) first = failure;
      failure = nullptr;
    }
    if (first) std::rethrow_exception(first);
  }

 private:
  static constexpr std::uint64_t kDismissed = ~std::uint64_t{0};

  // The jobs that one thread starts with. `taken` counts on from round to round, so a thread that
  // comes too late for a round finds nothing.
  struct alignas(kCacheLineBytes) Share {
    std::size_t first = 0;
    std::size_t size = 0;
    std::atomic<std::uint64_t> taken = 0;
  };

  void Serve(unsigned thread) {
    for (std::uint64_t round = 0;;) {
      start_.Await([&] { return round_ != round; });
      round = round_;
      if (round == kDismissed) return;
      Work(thread, round);
    }
  }

  void Work(unsigned thread, std::uint64_t round) {
    std::size_t done = 0;
    for (std::size_t step = 0; step < shares_.size(); ++step) {
      Share& share = shares_[(thread + step) % shares_.size()];
      for (std::uint64_t next = share.taken; next < round * share.size;) {
        if (!share.taken.compare_exchange_weak(next, next + 1)) continue;
        RunJob(share.first + (next++ % share.size));
        ++done;
      }
    }
    if (done != 0 && unfinished_.fetch_sub(done) == done) end_.Ring();
  }

  void RunJob(std::size_t index) {
    try {
      (*job_)(index);
    } catch (...) {
      failures_[index] = std::current_exception();
    }
  }

  Bell start_;
  Bell end_;
  std::vector<Share> shares_;
  std::vector<std::exception_ptr> failures_;
  const Job* job_ = nullptr;
  alignas(kCacheLineBytes) std::atomic<std::uint64_t> round_ = 0;
  alignas(kCacheLineBytes) std::atomic<std::size_t> unfinished_ = 0;
  std::vector<std::jthread> workers_;  // Last, so that they are joined first.
};

unsigned HostCores() { return std::max(1U, std::thread::hardware_concurrency()); }

WorkerPool::WorkerPool(unsigned threads, std::size_t jobs)
    : crew_(std::make_unique<Crew>(threads, jobs)) {}

WorkerPool::~WorkerPool() = default;

void WorkerPool::RunRound(const Job& job) { crew_->RunRound(job); }

}  // namespace d1::sim

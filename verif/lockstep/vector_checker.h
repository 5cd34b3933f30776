// Follows each vector instruction from its dispatch to its finish. It gathers the instruction's
// register writes and SRAM grants as they come, and compares them with the golden model's at the
// finish, which comes in program order.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "verif/golden/effects.h"
#include "verif/golden/state.h"
#include "verif/golden/vector/operation.h"
#include "verif/lockstep/access_order.h"
#include "verif/lockstep/recorded_memory.h"
#include "verif/lockstep/records.h"
#include "verif/lockstep/reporter.h"

namespace d1::lockstep {

class VectorChecker {
 public:
  // A blocking instruction that has finished, and has yet to retire or trap.
  struct Reply {
    golden::VectorOperation operation;
    golden::VectorOutcome outcome;
  };

  VectorChecker(golden::State& state, const Reporter& reporter);

  void OnDispatch(const DispatchRecord& record, const golden::VectorOperation& operation);
  // Returns the instruction that made the access.
  Site OnGrant(const LineRecord& line, bool writes);
  void OnScalarAccess(const Site& site, const golden::Access& access);
  // The thread's vector instructions so far may make no more accesses.
  void OnAtomic(const Site& site);
  void OnWrite(const VectorWriteRecord& record);
  void OnFinish(const FinishRecord& record);
  void CheckDeadline() const;

  // Fails unless all of the thread's vector instructions have finished.
  void CheckDrained(const Site& site, std::string_view what) const;
  // From a blocking instruction's dispatch until TakeReply.
  [[nodiscard]] bool Blocks(unsigned thread) const { return threads_[thread].blocked; }
  Reply TakeReply(const Site& site);

  [[nodiscard]] bool Pending() const { return !live_.empty(); }

 private:
  struct Live {
    Site site;
    unsigned tag = 0;
    bool blocking = false;
    std::uint64_t sequence = 0;
    golden::VectorOperation operation;
    std::vector<VectorWriteRecord> writes = {};
    std::vector<Grant> grants = {};
    std::vector<GrantedAccess> followers = {};  // Scalar accesses before the thread's next one.
    std::optional<Site> atomic_after = std::nullopt;
  };

  struct Thread {
    std::vector<std::uint8_t> registers;  // As the RTL's finished instructions left them.
    std::vector<std::uint64_t> writers;   // For each byte, the sequence of the last to write it.
    AccessOrder order = {};
    unsigned live = 0;
    bool blocked = false;
    std::optional<Reply> reply = std::nullopt;
  };

  Live& Find(unsigned tag, std::string_view what);
  void CompareRegisters(const Live& live);

  golden::State& state_;
  const Reporter& reporter_;
  std::deque<Live> live_;
  std::vector<Thread> threads_;
  std::uint64_t dispatched_ = 0;
  std::uint64_t last_activity_ = 0;
};

}  // namespace d1::lockstep

// Checks each port of the SRAM against the golden memory, and applies the wide ports' writes to it.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "verif/golden/effects.h"
#include "verif/golden/state.h"
#include "verif/lockstep/matrix_checker.h"
#include "verif/lockstep/mesh/mesh_checker.h"
#include "verif/lockstep/records.h"
#include "verif/lockstep/reporter.h"
#include "verif/lockstep/vector_checker.h"

namespace d1::lockstep {

class MemoryChecker {
 public:
  MemoryChecker(golden::State& state, const Reporter& reporter, MatrixChecker& matrix,
                VectorChecker& vectors, MeshChecker& mesh);

  void ExpectHostWrite(std::uint64_t address, std::span<const std::uint8_t> bytes);

  // Each cycle: BeginCycle, then OnAccess for each instruction that reached SRAM, then EndCycle.
  void BeginCycle(const ScalarRecord& scalar);
  void OnAccess(const Site& site, const golden::Access& access);
  void EndCycle(const CycleRecords& records);

  // Whether the instruction at this address was written in or after that cycle.
  [[nodiscard]] bool WrittenSince(std::uint64_t address, std::uint64_t cycle) const;

  [[nodiscard]] bool Pending() const { return !host_writes_.empty(); }

 private:
  [[nodiscard]] std::uint64_t LineAddress(const LineRecord& record, const char* port) const;
  void CheckRead(ReadPort port, const LineRecord& record, Owner owner);
  void CheckHostWrite(const LineRecord& record);
  void ApplyWrite(WritePort port, const LineRecord& record,
                  const std::optional<Writer>& writer = std::nullopt);
  void NoteWrite(std::uint64_t address, std::uint64_t size);

  golden::State& state_;
  const Reporter& reporter_;
  MatrixChecker& matrix_;
  VectorChecker& vectors_;
  MeshChecker& mesh_;

  const ScalarRecord* scalar_ = nullptr;  // This cycle's, until an instruction claims it.
  std::uint64_t scalar_word_ = 0;         // What its word held before.
  std::deque<LineRecord> host_writes_;
  std::uint64_t last_host_activity_ = 0;
  std::vector<std::uint64_t> written_until_;  // For each 4 bytes, 1 + the cycle of the last write.
};

}  // namespace d1::lockstep

// Follows each DMA command from its instruction to its completion. It compares bytes, so it does
// not depend on how the engine cuts them into packets.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "verif/golden/state.h"
#include "verif/lockstep/mesh/dma_plan.h"
#include "verif/lockstep/records.h"
#include "verif/lockstep/reporter.h"

namespace d1::lockstep {

class DmaChecker {
 public:
  DmaChecker(golden::State& state, const Reporter& reporter) : state_(state), reporter_(reporter) {}

  // The instruction at `site` has just added a command to the golden queue.
  void OnQueued(const Site& site);

  // Its accesses to SRAM, by the addresses of their lines.
  void OnListRead(std::uint64_t line);
  void OnLocalRead(std::uint64_t line);
  void OnLocalWrite(std::uint64_t line, const LineRecord& record);

  void OnRequest(golden::FlitClass flit_class, const golden::Flit& flit);
  void OnResponse(const golden::Flit& flit);
  void OnCompletion(const DmaRecord& record);

  // Each cycle while Busy. `held_up` says that the router may have no room for a request.
  void CheckDeadline(bool held_up);

  [[nodiscard]] bool Busy() const { return !sites_.empty(); }
  // Of the command under way.
  [[nodiscard]] const Site& site() const { return sites_.front(); }

 private:
  // Writes keep their order on each of these, but may pass one another before the checker sees
  // them. The first two are numbered as FlitClass.
  enum class Path : std::uint8_t { kOutbound, kRequest, kLocal };

  // What a read found. The records do not say where a piece ends within a line of SRAM, so reads
  // of one line in a row count as one, and a byte may come from any of them.
  struct Found {
    std::uint64_t address = 0;
    std::vector<std::vector<std::uint8_t>> versions = {};
    std::uint64_t spare_reads = 0;  // Of a line: each must take at least one byte.
  };

  // Bytes that may be written now, or once their response has come.
  struct Due {
    DmaPlan::Step step;
    Path path;
    std::shared_ptr<const Found> found;  // Null for padding and signals.

    void Skip(std::uint64_t bytes);
  };

  struct Unanswered {
    golden::Header header;
    std::uint64_t descriptor = 0;
    std::uint8_t reason = 0;  // If it fails, less the outcome.
    std::shared_ptr<Found> found = nullptr;
    bool failed = false;
  };

  // The command under way.
  struct Progress {
    DmaPlan plan;
    std::deque<Due> due = {};
    std::deque<Unanswered> unanswered = {};
    std::weak_ptr<Found> last_line = {};  // The latest read, if of SRAM and still of use.
    std::uint64_t local_end = 0;          // Past the latest write to SRAM.
    std::uint8_t failure = 0;             // The first to arrive.
    std::uint64_t first_failed = ~0ULL;   // The earliest descriptor with one.
  };

  Progress& Current(std::string_view what);
  void MakeDue(DmaPlan::Step step, std::uint64_t bytes, std::shared_ptr<const Found> found);
  std::optional<DmaPlan::Step> NextRead();
  [[nodiscard]] bool MayRead(const DmaPlan::Step& step) const;
  void CheckRead(const std::optional<DmaPlan::Step>& step, bool fits, std::uint64_t address) const;
  void OnRemoteRead(const golden::Header& header);
  void OnRemoteWrite(Path path, const golden::Flit& flit, bool first);
  DmaPlan::Step CheckWrite(Path path, std::uint64_t address, std::span<const std::uint8_t> bytes,
                           bool continues);
  std::deque<Due>::iterator FindDue(Path path, std::uint64_t address);
  void CheckBytes(const Due& due, std::uint64_t address, std::span<const std::uint8_t> bytes) const;
  void CheckSignal(const Due& due, bool is_whole_packet) const;
  [[nodiscard]] bool HasLanded(std::uint64_t descriptors) const;
  [[nodiscard]] std::string NextDuty();

  golden::State& state_;
  const Reporter& reporter_;
  std::deque<Site> sites_;  // In step with the golden queue.
  std::optional<Progress> progress_;
  std::array<std::optional<golden::Header>, 2> following_;  // Of a write, on each class of request.
  std::uint64_t last_activity_ = 0;
};

}  // namespace d1::lockstep

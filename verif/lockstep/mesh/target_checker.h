// Follows each request that the router brings, through its accesses or its post, to its response.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "verif/golden/state.h"
#include "verif/lockstep/records.h"
#include "verif/lockstep/reporter.h"

namespace d1::lockstep {

class TargetChecker {
 public:
  TargetChecker(golden::State& state, const Reporter& reporter)
      : state_(state), reporter_(reporter) {}

  void OnRequest(golden::FlitClass flit_class, const golden::Flit& flit);

  // Its accesses to SRAM, by the addresses of their lines.
  void OnRead(std::uint64_t line);
  void OnWrite(std::uint64_t line, const LineRecord& record);
  void OnPost(const PostRecord& record);

  void OnResponse(const golden::Flit& flit);

  // Last in each cycle while Busy. `held_up` says that the router may have no room for a response.
  void EndCycle(bool held_up);

  [[nodiscard]] bool Busy() const { return !queues_[0].empty() || !queues_[1].empty(); }

 private:
  enum class Effect : std::uint8_t { kNone, kRead, kWrite, kPost };

  struct Request {
    golden::Header header;  // Of its first flit.
    golden::Outcome outcome = golden::Outcome::kDone;
    Effect effect = Effect::kNone;
    bool whole = false;                   // Its last flit has come.
    std::vector<std::uint8_t> data = {};  // That has come, or has been read.
    unsigned served = 0;                  // Bytes.
    unsigned answered = 0;                // Likewise, of a read.
    bool responding = false;
    bool outcome_sent = false;

    [[nodiscard]] bool Unserved() const {
      return effect != Effect::kNone && served < header.length;
    }
  };

  // The bytes of SRAM that a request's next access is for.
  struct Piece {
    std::uint64_t address;
    unsigned bytes;
  };

  Request& NextToServe(Effect effect, std::string_view what);
  [[nodiscard]] Piece NextPiece(const Request& request, std::uint64_t line) const;
  std::deque<Request>& QueueAnswered(const golden::Header& response);
  void CheckData(Request& request, const golden::Flit& flit) const;
  [[noreturn]] void Fail(const Request& request, std::string_view what, std::string_view expected,
                         std::string_view actual) const;

  golden::State& state_;
  const Reporter& reporter_;
  std::array<std::deque<Request>, 2> queues_;  // For each class of request, oldest first.
  std::uint64_t last_activity_ = 0;
};

}  // namespace d1::lockstep

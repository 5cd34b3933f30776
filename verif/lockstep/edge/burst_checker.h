// Checks that each request for external memory becomes its AXI burst, in order.
#pragma once

#include <deque>
#include <string_view>

#include "verif/lockstep/edge/record.h"
#include "verif/lockstep/edge/responses.h"

namespace d1::lockstep::edge {

class BurstChecker {
 public:
  BurstChecker(const Sizes& sizes, Responses* responses) : sizes_(sizes), responses_(responses) {}

  void Request(Packet request);
  void Step(const AxiMasterSignals& master, const AxiSlaveSignals& slave);

  // Whether a request has not reached the port.
  [[nodiscard]] bool owes() const { return !reads_.empty() || !writes_.empty(); }
  // Whether the memory has yet to take something, or to offer an answer.
  [[nodiscard]] bool holds_edge() const { return holds_edge_; }

 private:
  struct Read {
    Packet beats;  // With the request's header.
    bool failed = false;
  };

  void CompareAddress(std::string_view channel, const AxiAddress& burst,
                      const std::deque<Packet>& requests, std::size_t outstanding) const;
  void CompareWrite();
  void TakeReadBeat(const AxiSlaveSignals& slave);

  Sizes sizes_;
  Responses* responses_;
  std::deque<Packet> reads_;
  std::deque<Packet> writes_;
  // A write's burst may begin before its packet has ended, so it is compared once it is whole.
  std::deque<AxiAddress> write_addresses_;
  std::deque<AxiWriteBeat> write_beats_;
  std::deque<Read> outstanding_reads_;
  std::deque<golden::Header> outstanding_writes_;
  bool holds_edge_ = false;
};

}  // namespace d1::lockstep::edge

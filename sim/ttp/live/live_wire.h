// The wire that WireOptions describe: a port of the host, behind the faults and the capture.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "sim/ttp/live/pcap_writer.h"
#include "sim/ttp/live/wire_options.h"
#include "sim/ttp/wire_model.h"

namespace d1::sim {

class Statistics;

// Frames that the host cannot take yet, or that a fault delays, leave during Poll: call it often.
// It costs a system call. Frames to a peer that is absent, or too far behind, are lost.
class LiveWire final : public Wire {
 public:
  // `options` must have a wire. Throws BadInput if it cannot be opened, or cannot carry payloads of
  // `payload_bytes`; an old capture is then left as it is.
  LiveWire(const WireOptions& options, std::size_t payload_bytes);
  ~LiveWire() override;

  void Send(WireFrame frame) override;
  std::optional<WireFrame> Poll() override;

  // Sleeps until Poll may have work, the descriptor `input` can be read, a signal comes, or `limit`
  // has passed. Returns whether `input` can be read.
  bool Wait(std::chrono::milliseconds limit, int input = -1) const;

  // Whether frames have yet to leave.
  [[nodiscard]] bool sending() const;
  // Why the last frame did not leave the host, or nothing if it did.
  [[nodiscard]] const std::string& trouble() const;
  // Adds the figures whose names begin with `wire_`.
  void AddStatistics(Statistics* statistics) const;

 private:
  class Backlog;

  std::unique_ptr<Backlog> host_;
  FaultyWire faulty_;
  std::optional<PcapWriter> capture_;
};

}  // namespace d1::sim

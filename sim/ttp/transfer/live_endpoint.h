// The endpoint's RTL on a live wire, with timers that follow the wall clock.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "sim/ttp/live/live_wire.h"
#include "sim/ttp/live/wall_ticks.h"
#include "sim/ttp/rig.h"
#include "sim/ttp/transfer/transfer_options.h"

namespace d1::sim {

class LiveEndpoint;

// The user of the endpoint's ports.
class Transfer {
 public:
  virtual ~Transfer() = default;

  // Returns once the transfer has succeeded, and throws an Error otherwise.
  virtual void Run(LiveEndpoint& endpoint) = 0;
  // The engine takes data from anyone, and acknowledges it. So a frame that would reach a link is
  // shown here first, and so is one on its way out.
  virtual bool Admits(const golden::ttp::Frame& frame) = 0;
  [[nodiscard]] virtual bool Releases(const golden::ttp::Frame& /*frame*/) const { return true; }

  // Bytes that have arrived.
  [[nodiscard]] virtual std::uint64_t bytes() const = 0;
};

class LiveEndpoint {
 public:
  // Opens the wire, runs the transfer, and writes statistics and waves however that ends.
  static void Run(const TransferOptions& options, Transfer& transfer);

  // Moves frames and runs a few cycles. An endpoint with nothing to do sleeps first, until a frame
  // comes, a timer may be due, or `input` can be read. Throws at Ctrl-C and at the cycle limit.
  void Advance(int input = -1);

  void Send(golden::ttp::Message message);
  EndpointPorts& ports() { return rig_->ports(); }

  // Overdue() holds once `patience` has passed since the last call, and the engine has seen to what
  // came meanwhile: a host that was busy is no reason to give up.
  void ExpectProgressWithin(Seconds patience);
  [[nodiscard]] bool Overdue() const;

  // Whether frames wait for the wire.
  [[nodiscard]] bool sending() const { return wire_.sending(); }
  // Such as " (nothing listens at b.sock)", or empty.
  [[nodiscard]] std::string WireTrouble() const;

 private:
  using Clock = WallTicks::Clock;

  LiveEndpoint(const TransferOptions& options, Transfer& transfer);

  void Configure();
  void Transmit();
  void Receive();
  [[nodiscard]] bool Settled() const;
  void StayAwake();
  void Sleep(int input);
  void ReportProgress();
  void Finish(bool with_counters);

  const TransferOptions& options_;
  Transfer& transfer_;
  std::string waves_path_;
  LiveWire wire_;
  std::optional<Rig> rig_;
  WallTicks ticks_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point reported_ = start_;
  Clock::time_point data_moved_ = start_;
  Clock::time_point deadline_;
  std::optional<std::uint64_t> late_since_;  // Cycles, as is the next.
  std::uint64_t awake_until_ = 0;
  std::uint64_t bytes_seen_ = 0;
  std::uint64_t turned_away_ = 0;
};

}  // namespace d1::sim

// Edges in lockstep, each with a fake mesh, and a bare endpoint, on one seeded switch.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "sim/edge/edge_rig.h"
#include "sim/ttp/rig.h"
#include "sim/ttp/wire_model.h"
#include "verif/tests/edge/fake_mesh.h"

namespace d1::test {

class EdgeBench {
 public:
  static constexpr unsigned kCyclesPerTick = 16;
  static constexpr sim::NetworkTimers kTimers = {.retry = 48, .silence = 48 * 200};
  // The bare endpoint's node number.
  static constexpr std::uint32_t kStranger = 0x123456;

  struct Chip : FakeMesh {
    Chip(const sim::NodeConfig& config, const sim::ExternalMemoryOptions& options,
         std::function<void()> run_cycle);

    // External memory, by global address.
    [[nodiscard]] Bytes PeekExternal(std::uint64_t address, std::size_t length) const;

    golden::ExternalMemory external;
    sim::EdgeRig rig;
    std::function<void(const lockstep::edge::Record&)> on_cycle;
  };

  explicit EdgeBench(const sim::WireFaults& faults = {.delay = 10});

  // Replaces a chip of that number, which so restarts.
  Chip& Add(std::uint32_t node, const std::string& config,
            const sim::ExternalMemoryOptions& options = {});
  void Remove(std::uint32_t node) { chips_.erase(node); }
  sim::WireModel& wire() { return wire_; }

  // Answers the frames for nodes that are not there, if it is set.
  std::function<void(const golden::ttp::Frame&)> on_other_frame;
  void Inject(const golden::ttp::Frame& frame) { wire_.Send({Encode(frame)}, cycle_); }

  // The bare endpoint sends and receives any payload on any channel.
  sim::EndpointPorts& stranger();
  void SendAsStranger(std::uint32_t peer, unsigned channel, Bytes bytes);
  // Runs until it has a payload.
  golden::ttp::Payload ReceiveAsStranger();

 private:
  void RunCycle();

  sim::WireModel wire_;
  std::map<std::uint32_t, std::unique_ptr<Chip>> chips_;
  std::optional<sim::Rig> stranger_;
  std::uint64_t cycle_ = 0;
};

}  // namespace d1::test

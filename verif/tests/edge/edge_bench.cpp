#include "verif/tests/edge/edge_bench.h"

#include <random>
#include <utility>

#include "verif/golden/ttp/registers.h"
#include "verif/tests/support/environment.h"

namespace d1::test {

EdgeBench::Chip::Chip(const sim::NodeConfig& config, const sim::ExternalMemoryOptions& options,
                      std::function<void()> run_cycle)
    : FakeMesh(config, std::move(run_cycle)), rig(config, /*lockstep=*/true, options, &external) {}

Bytes EdgeBench::Chip::PeekExternal(std::uint64_t address, std::size_t length) const {
  Bytes data(length);
  external.Read(address - golden::kExternalBase, data);
  return data;
}

EdgeBench::EdgeBench(const sim::WireFaults& faults) : wire_(faults, Seed()) {}

EdgeBench::Chip& EdgeBench::Add(std::uint32_t node, const std::string& config,
                                const sim::ExternalMemoryOptions& options) {
  auto chip = std::make_unique<Chip>(sim::FindConfig(config), options, [this] { RunCycle(); });
  const std::uint64_t seed = std::mt19937_64((Seed() << 40) + (cycle_ << 8) + node)();
  chip->rig.SetUp({.node = node, .seed = seed, .timers = kTimers});
  return *(chips_[node] = std::move(chip));
}

sim::EndpointPorts& EdgeBench::stranger() {
  if (!stranger_) {
    namespace reg = golden::ttp::reg;
    stranger_.emplace(
        sim::RigOptions{.config = "fpga", .lockstep = false, .cycles_per_tick = kCyclesPerTick});
    stranger_->Write(reg::kNode, kStranger);
    stranger_->Write(reg::kPayloadBytes, golden::ttp::kMaxPayloadBytes);
    stranger_->Write(reg::kTimeout, 4 * kTimers.retry);
    stranger_->Write(reg::kControl, 1);
  }
  return stranger_->ports();
}

void EdgeBench::SendAsStranger(std::uint32_t peer, unsigned channel, Bytes bytes) {
  stranger().send.Push({.peer = peer, .channel = channel, .bytes = std::move(bytes)});
}

golden::ttp::Payload EdgeBench::ReceiveAsStranger() {
  auto& received = stranger().receive;
  chips_.begin()->second->RunUntil([&] { return !received.empty(); });
  return *received.Pop();
}

void EdgeBench::RunCycle() {
  const bool tick = ++cycle_ % kCyclesPerTick == 0;
  const auto send_all = [&](sim::StreamSink<sim::WireFrame>& mac_tx) {
    while (auto frame = mac_tx.Pop()) wire_.Send(std::move(*frame), cycle_);
  };
  for (auto& [node, chip] : chips_) {
    sim::EdgeRig& rig = chip->rig;
    chip->Clock([&](const golden::Link& in) -> const golden::Link& { return rig.Step(in, tick); });
    if (chip->on_cycle) chip->on_cycle(rig.record());
    send_all(rig.mac_tx());
  }
  if (stranger_) {
    stranger_->Step();
    stranger_->ports().status.Pop();
    send_all(stranger_->ports().mac_tx);
  }
  while (std::optional<sim::WireFrame> frame = wire_.Poll(cycle_)) {
    const std::uint32_t node = golden::ttp::Get(frame->bytes, golden::ttp::field::kDestination);
    sim::StreamSource<sim::WireFrame>* port = nullptr;
    if (node == kStranger && stranger_) port = &stranger_->ports().mac_rx;
    if (chips_.contains(node)) port = &chips_[node]->rig.mac_rx();
    if (port == nullptr && on_other_frame)
      on_other_frame(golden::ttp::Decode(frame->bytes).value());
    constexpr std::size_t kFramesForEachPort = 12;
    if (port != nullptr && port->size() < kFramesForEachPort) port->Push(std::move(*frame));
  }
}

}  // namespace d1::test

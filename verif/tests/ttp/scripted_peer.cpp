#include "verif/tests/ttp/scripted_peer.h"

#include <fmt/format.h>

#include <limits>
#include <stdexcept>
#include <utility>

#include "verif/lockstep/ttp/checker.h"
#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

template <typename Packet>
std::vector<Packet> TakeAll(sim::StreamSink<Packet>& sink) {
  std::vector<Packet> packets;
  while (auto packet = sink.Pop()) packets.push_back(std::move(*packet));
  return packets;
}

sim::RigOptions WithEnvironment(sim::RigOptions options) {
  options.seed = Seed();
  if (WavesEnabled()) options.waves_path = ArtifactDir() / "endpoint.fst";
  return options;
}

}  // namespace

ttp::Bytes Pattern(std::size_t size, std::uint64_t salt, std::uint64_t offset) {
  constexpr std::uint64_t kOdd = 0x9e37'79b9'7f4a'7c15;
  ttp::Bytes bytes(size);
  for (std::size_t i = 0; i < size; ++i) {
    const std::uint64_t mixed = ((salt * kOdd) + offset + i) * kOdd;
    bytes[i] = (mixed ^ mixed >> 32) * kOdd >> 56;
  }
  return bytes;
}

std::string Brief(const ttp::Frame& frame) {
  return fmt::format("{}({:x}, {:x})", Name(frame.opcode), frame.tx_id, frame.rx_id);
}

std::string Brief(const ttp::Status& status) {
  return fmt::format("{}{}{}", Name(status.kind),
                     status.value != 0 ? fmt::format(" {}", status.value) : "",
                     status.loses_data ? " lost" : "");
}

ScriptedPeer::ScriptedPeer(sim::RigOptions options) : rig(WithEnvironment(std::move(options))) {
  constexpr std::size_t kAll = std::numeric_limits<std::size_t>::max();
  ports().mac_tx.set_capacity(kAll);
  ports().receive.set_capacity(kAll);
  ports().status.set_capacity(kAll);
  Configure();
}

void ScriptedPeer::Restart() {
  rig.Reset();
  TakeWire();
  TakeAll(ports().status);
  Configure();
}

void ScriptedPeer::Configure() {
  rig.Write(ttp::reg::kNode, kNode);
  rig.Write(ttp::reg::kStartId, kStart);
  rig.Write(ttp::reg::kTimeout, kTimeout);
  rig.Write(ttp::reg::kPause, kPause);
  rig.Write(ttp::reg::kIdle, 0);
  rig.Write(ttp::reg::kQuarantine, kQuarantine);
  rig.Write(ttp::reg::kControl, 1);
}

void ScriptedPeer::Settle() {
  constexpr std::uint64_t kLimit = 1'000'000;
  rig.Run(sim::Rig::kSettleCycles / 4);
  for (std::uint64_t i = 0; rig.quiet_cycles() < sim::Rig::kSettleCycles; ++i) {
    if (i == kLimit) throw std::runtime_error("the endpoint never falls quiet");
    rig.Step();
  }
}

void ScriptedPeer::Advance(std::uint32_t ticks) {
  constexpr unsigned kCyclesPerVisit = 10;  // While little else happens.
  unsigned round = rig.sizes().links / 8;
  for (unsigned entry = 0; entry < rig.sizes().links; ++entry) {
    round += golden().table()[entry].Vacant() ? 0 : kCyclesPerVisit;
  }
  rig.Tick(ticks);
  rig.Run(ticks + (2 * round));
  Settle();
}

ttp::Frame ScriptedPeer::Make(ttp::Opcode opcode, std::uint32_t tx_id, std::uint32_t rx_id,
                              ttp::Bytes payload) const {
  return {kNode, peer, opcode, channel, tx_id, rx_id, std::move(payload)};
}

void ScriptedPeer::Give(ttp::Opcode opcode, std::uint32_t tx_id, std::uint32_t rx_id,
                        ttp::Bytes payload) {
  Give({Encode(Make(opcode, tx_id, rx_id, std::move(payload)))});
}

void ScriptedPeer::Give(ttp::WireFrame frame) {
  ports().mac_rx.Push(std::move(frame));
  Settle();
}

void ScriptedPeer::Send(ttp::Bytes bytes, bool close, bool no_wait) {
  ports().send.Push({peer, channel, std::move(bytes), close, no_wait});
  Settle();
}

void ScriptedPeer::Open() {
  rig.Write(ttp::reg::kStartId, kStart);
  Give(ttp::Opcode::kOpen, kPeerStart, 0);
  TakeWire();
  TakeAll(ports().status);
}

// The checker holds the RTL's state to this one.
ttp::State ScriptedPeer::state() const {
  const auto entry = golden().table().Find(peer, channel);
  return entry ? golden().table()[*entry].state : ttp::State::kClosed;
}

std::vector<ttp::WireFrame> ScriptedPeer::TakeWire() { return TakeAll(ports().mac_tx); }

std::vector<ttp::Frame> ScriptedPeer::TakeFrames() {
  std::vector<ttp::Frame> frames;
  for (const ttp::WireFrame& frame : TakeWire()) frames.push_back(ttp::Decode(frame.bytes).value());
  return frames;
}

std::vector<ttp::Payload> ScriptedPeer::TakePayloads() { return TakeAll(ports().receive); }

std::string ScriptedPeer::Frames() {
  std::vector<std::string> texts;
  for (const ttp::Frame& frame : TakeFrames()) {
    if (frame.destination == peer && frame.channel == channel) texts.push_back(Brief(frame));
  }
  return fmt::format("{}", fmt::join(texts, ", "));
}

std::string ScriptedPeer::Statuses() {
  std::vector<std::string> texts;
  for (const ttp::Status& status : TakeAll(ports().status)) {
    if (status.peer == peer && status.channel == channel) texts.push_back(Brief(status));
  }
  return fmt::format("{}", fmt::join(texts, ", "));
}

const ttp::Endpoint& ScriptedPeer::golden() const { return rig.checker()->golden(); }

}  // namespace d1::test

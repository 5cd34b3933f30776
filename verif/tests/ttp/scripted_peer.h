// An endpoint in lockstep, with the test as its peer: it writes the frames and turns the clock.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/ttp/rig.h"
#include "verif/golden/ttp/endpoint.h"
#include "verif/golden/ttp/registers.h"

namespace d1::test {

namespace ttp = golden::ttp;

// Bytes that differ with their position and with `salt`.
ttp::Bytes Pattern(std::size_t size, std::uint64_t salt = 0, std::uint64_t offset = 0);

// "ACK(0, 501)", with the IDs in hexadecimal.
std::string Brief(const ttp::Frame& frame);

// "OPENED", "NO_LINK 5 lost": the kind, a value that is not 0, and loses_data.
std::string Brief(const ttp::Status& status);

// Every call that gives the endpoint something then runs it until it is quiet.
class ScriptedPeer {
 public:
  static constexpr std::uint32_t kNode = 2;  // The endpoint.
  static constexpr std::uint32_t kStart = 0x100;
  static constexpr std::uint32_t kPeerStart = 0x500;
  static constexpr std::uint32_t kTimeout = 10;
  static constexpr std::uint32_t kPause = 3;
  static constexpr std::uint32_t kQuarantine = 20;

  explicit ScriptedPeer(sim::RigOptions options);

  // Resets the endpoint, and sets it up with the constants above and no idle close.
  void Restart();
  void Settle();
  void Advance(std::uint32_t ticks);

  // These use the link that `peer` and `channel` name.
  [[nodiscard]] ttp::Frame Make(ttp::Opcode opcode, std::uint32_t tx_id, std::uint32_t rx_id,
                                ttp::Bytes payload = {}) const;
  void Give(ttp::Opcode opcode, std::uint32_t tx_id, std::uint32_t rx_id, ttp::Bytes payload = {});
  void Give(ttp::WireFrame frame);
  void Send(ttp::Bytes bytes, bool close = false, bool no_wait = false);
  // The peer opens the link, whose first payload from the endpoint will be kStart + 1. Clears the
  // frames and statuses.
  void Open();
  [[nodiscard]] ttp::State state() const;

  // What came out since the last call.
  std::vector<ttp::WireFrame> TakeWire();
  std::vector<ttp::Frame> TakeFrames();
  std::vector<ttp::Payload> TakePayloads();
  // The same as Brief() texts with commas between them, of this link alone.
  std::string Frames();
  std::string Statuses();

  std::uint32_t Count(ttp::Counter counter) { return rig.Read(Address(counter)); }
  sim::EndpointPorts& ports() { return rig.ports(); }
  [[nodiscard]] const ttp::Endpoint& golden() const;

  sim::Rig rig;
  std::uint32_t peer = 1;
  unsigned channel = 0;

 private:
  void Configure();
};

}  // namespace d1::test

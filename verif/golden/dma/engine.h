// The DMA engine of a golden chip. It works through its node's queue in steps of bounded size, so
// that a list which never ends costs the host no more than a loop which never ends.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "verif/golden/dma/descriptor.h"
#include "verif/golden/mesh/flit.h"

namespace d1::golden {

struct State;

// What lies beyond a node. Each access is a legal packet, and gives nothing if it or its response
// is lost on the way.
class Fabric {
 public:
  virtual ~Fabric() = default;
  virtual std::optional<Outcome> Read(Stop from, std::uint64_t address,
                                      std::span<std::uint8_t> bytes) = 0;
  virtual std::optional<Outcome> Write(Stop from, std::uint64_t address,
                                       std::span<const std::uint8_t> bytes) = 0;
};

struct DmaStep {
  unsigned bytes = 0;  // Written to the destination, padding included.
  bool signalled = false;
  bool completed = false;  // The command.
};

class DmaEngine {
 public:
  DmaEngine(State& state, Fabric& fabric) : state_(state), fabric_(fabric) {}

  // Takes a descriptor, moves a packet, sends a signal or completes the oldest command, of which
  // there must be one. No step may follow a lost access.
  DmaStep Step();

  // The address of the access that was never answered.
  [[nodiscard]] std::optional<std::uint64_t> lost() const { return lost_; }

 private:
  void TakeDescriptor();
  void MovePiece();
  void Signal();
  bool Succeeded(std::optional<Outcome> outcome, std::uint64_t address, std::uint8_t reason);
  void Complete(std::uint8_t fault);

  State& state_;
  Fabric& fabric_;
  std::optional<DescriptorWalk> walk_;
  std::optional<std::uint64_t> lost_;
  DmaStep step_;
};

}  // namespace d1::golden

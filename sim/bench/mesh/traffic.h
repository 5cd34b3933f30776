// Synthetic packets, what sends and takes them in a node's place, and the record of their fate.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <unordered_map>

#include "verif/golden/mesh/flit.h"

namespace d1::sim {

struct TestPacket {
  golden::Stop source = {};
  golden::Stop destination = {};
  golden::FlitClass flit_class = golden::FlitClass::kRequest;
  unsigned flits = 1;
  std::uint64_t serial = 0;  // Its flits' bits follow from this.
  std::uint64_t born = 0;    // The first cycle in which it could be on a link.
};

// Every field that a router does not read is pseudo-random.
golden::Flit FlitOf(const TestPacket& packet, unsigned index, unsigned flit_bytes);

// One end of a link. Like a router it answers from registers, and its classes take turns.
class Terminal {
 public:
  Terminal(unsigned flit_bytes, unsigned mesh_buffers);

  void Offer(const TestPacket& packet);
  // Forgets the packets of which no flit has left.
  void Withdraw();
  [[nodiscard]] bool HasPackets() const;

  // While a class is blocked, its flits stay in the buffer and their credits do not go back.
  void Block(golden::FlitClass flit_class, bool blocked);

  [[nodiscard]] const golden::Link& out() const { return out_; }
  // Takes this cycle's input and sets the next cycle's output. Returns the packet that starts
  // there.
  std::optional<TestPacket> Step(const golden::Link& in);

 private:
  struct Lane {
    std::deque<TestPacket> packets;
    unsigned sent = 0;  // Flits of the first.
    unsigned credits = 0;
    unsigned buffered = 0;
    bool blocked = false;
  };

  unsigned flit_bytes_;
  std::array<Lane, golden::kFlitClasses> lanes_;
  unsigned last_class_ = 0;
  golden::Link out_;
};

// Each packet must arrive once, whole and unchanged, at its destination, and in order among those
// of its class from its source.
class Deliveries {
 public:
  explicit Deliveries(unsigned flit_bytes) : flit_bytes_(flit_bytes) {}

  void Expect(const TestPacket& packet);
  // Returns the packet that this flit completes. Throws lockstep::Mismatch.
  std::optional<TestPacket> Observe(golden::Stop at, const golden::Link& link);

  [[nodiscard]] bool AllArrived() const { return flows_.empty(); }

 private:
  struct Flow {
    std::deque<TestPacket> packets;
    unsigned arrived = 0;  // Flits of the first.
  };

  unsigned flit_bytes_;
  std::unordered_map<std::uint32_t, Flow> flows_;
};

}  // namespace d1::sim

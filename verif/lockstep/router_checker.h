// Checks one router against docs/mesh.md, from its links and table writes alone.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <string>

#include "verif/golden/mesh/flit.h"
#include "verif/golden/mesh/routing_table.h"

namespace d1::lockstep {

// Each flit must leave once, unchanged, by the side that the table gave its packet, in order for
// its input and class, and with a credit. Packets of a class must not interleave on an output, and
// each flit's credit must go back. A flit that meets no other must leave in the next cycle, and no
// output may idle for long while a flit could use it. A link that gets no credits may wait forever.
class RouterChecker {
 public:
  using Links = std::span<const golden::Link, golden::kSides>;  // By golden::Side.

  RouterChecker(const golden::Place& place, unsigned mesh_side, unsigned mesh_buffers);

  // Takes what the ports show in one cycle, for every cycle after reset. Throws Mismatch.
  void Step(std::uint64_t cycle, Links in, Links out, const golden::Route& route = {});

  // The flits that have arrived and not left.
  [[nodiscard]] unsigned held() const { return held_; }

 private:
  static constexpr unsigned kNobody = golden::kSides;

  struct Waiting {
    golden::Flit flit;
    unsigned output;
    std::uint64_t arrival;
  };

  // One class of one side.
  struct Channel {
    std::deque<Waiting> queue;
    unsigned arriving_for = kNobody;  // The output of a packet that has partly arrived.
    unsigned owed = 0;                // Credits for flits that came in here and have left.
    std::uint64_t owed_since = 0;

    unsigned holder = kNobody;  // The input of a packet that has partly left by this side.
    unsigned credits = 0;
  };

  struct Port {
    std::array<Channel, golden::kFlitClasses> channels;
    unsigned arrived = 0;  // Flits held that came in here.
    unsigned bound = 0;    // Flits held that will leave here.
    unsigned idled = 0;    // Cycles for which it could have sent one, and has not.
    bool due = false;      // A lone flit must leave here in the next cycle.
  };

  void Leave(unsigned output, const golden::Link& link);
  void Arrive(unsigned input, const golden::Link& link);
  void TakeCredits(unsigned side, std::uint8_t received, std::uint8_t returned);
  void Anticipate(unsigned output);

  // The input's oldest flit of this class, if it may be the next of its class on the output.
  [[nodiscard]] const Waiting* NextFor(unsigned output, unsigned input, unsigned flit_class) const;
  [[nodiscard]] std::string Candidates(unsigned output) const;
  [[noreturn]] void Fail(unsigned side, const std::string& what) const;

  golden::Stop here_;
  golden::RoutingTable table_;
  unsigned buffers_;
  std::array<Port, golden::kSides> ports_;
  unsigned held_ = 0;
  unsigned owed_ = 0;
  std::uint64_t cycle_ = 0;
};

}  // namespace d1::lockstep

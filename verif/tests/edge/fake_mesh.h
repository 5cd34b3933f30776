// Stands for the tiles behind an edge: it asks as DMA would, and answers for two nodes.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "sim/machine/node_config.h"
#include "sim/ttp/stream.h"
#include "verif/golden/mesh/external_memory.h"
#include "verif/golden/mesh/packet.h"

namespace d1::test {

using golden::Outcome;
using golden::ttp::Bytes;

inline constexpr std::uint64_t kFirstNode = golden::NodeAddress({0, 0});
inline constexpr std::uint64_t kSecondNode = golden::NodeAddress({1, 0});
inline constexpr std::uint64_t kFakeSramBytes = 1 << 16;

constexpr std::uint64_t OnChip(std::uint64_t chip, std::uint64_t address) {
  return chip * golden::kChipBytes + address;
}

// Bytes that are never 0, and follow from the test's seed and `salt`.
Bytes Noise(std::size_t size, std::uint64_t salt = 0);

struct Response {
  Outcome outcome = Outcome::kDone;
  Bytes data{};  // Of a read that succeeded.

  bool operator==(const Response&) const = default;
};

class FakeMesh {
 public:
  using Ticket = unsigned;

  // `run_cycle` must call Clock once, and may run other chips too.
  FakeMesh(const sim::NodeConfig& config, std::function<void()> run_cycle);

  void Clock(const std::function<const golden::Link&(const golden::Link&)>& step_edge);

  Ticket StartRead(std::uint64_t address, unsigned length);
  Ticket StartWrite(std::uint64_t address, const Bytes& data);
  [[nodiscard]] bool Answered(Ticket ticket) const { return tickets_.at(ticket).answered; }

  // These run cycles, and throw if there are too many.
  void RunUntil(const std::function<bool()>& done);
  void Run(std::uint64_t cycles);
  Response Await(Ticket ticket);
  Response Read(std::uint64_t address, unsigned length) {
    return Await(StartRead(address, length));
  }
  Outcome Write(std::uint64_t address, const Bytes& data);
  // Registers, from the start of the devices. Get and Set expect success.
  Outcome TrySet(std::uint64_t offset, std::uint32_t value);
  void Set(std::uint64_t offset, std::uint32_t value);
  std::uint32_t Get(std::uint64_t offset);

  // Lists `peer` in entry 0 with every window, opens window 0 to both directions, and sets `serve`.
  void OpenTo(std::uint32_t peer, std::uint64_t first = 0,
              std::uint64_t last = golden::kChipBytes - 1);
  void SetWindow(unsigned window, std::uint64_t first, std::uint64_t last, std::uint32_t allows);

  // The nodes' memory, by global address.
  [[nodiscard]] Bytes Peek(std::uint64_t address, std::size_t length) const;
  void Poke(std::uint64_t address, const Bytes& data) { sram_.Write(address, data); }
  // Requests that the edge has sent.
  [[nodiscard]] std::uint64_t accesses() const { return accesses_; }
  [[nodiscard]] std::uint64_t cycles() const { return cycles_; }
  // Of each flit and each credit.
  sim::Stalls& stalls() { return stalls_; }

 private:
  struct Asked {
    golden::Header request;
    Response response{};
    bool answered = false;
  };
  struct Lane {
    std::deque<golden::Flit> waiting;
    unsigned credits = 0;
    unsigned credits_owed = 0;
    std::vector<golden::Flit> arriving;
  };

  Ticket Start(std::uint64_t address, unsigned length, const Bytes* data);
  void TakeResponse(const std::vector<golden::Flit>& flits);
  void Serve(const std::vector<golden::Flit>& flits);
  [[nodiscard]] Bytes DataOf(const std::vector<golden::Flit>& flits,
                             const golden::Header& request) const;
  void Queue(golden::FlitClass flit_class, golden::Header first, const golden::Header& request,
             const Bytes& data);
  Lane& LaneOf(golden::FlitClass flit_class) { return lanes_[static_cast<unsigned>(flit_class)]; }

  unsigned flit_bytes_;
  std::function<void()> run_cycle_;
  sim::Stalls stalls_;
  std::array<Lane, golden::kFlitClasses> lanes_;
  golden::Link to_edge_;
  golden::Link from_edge_;
  std::vector<Asked> tickets_;
  golden::ExternalMemory sram_;
  std::uint64_t accesses_ = 0;
  std::uint64_t cycles_ = 0;
};

}  // namespace d1::test

// The DMA engine, target and router of an IdealNode.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>

#include "verif/golden/mesh/packet.h"
#include "verif/golden/state.h"
#include "verif/lockstep/records.h"

namespace d1::test {

// It does one thing a cycle, and finishes each piece before the next. A request for the node itself
// comes back to its target. The edge and other nodes read as the low byte of each address, and fail
// from kFailingAddress on.
class IdealDma {
 public:
  static constexpr std::uint64_t kFailingAddress = golden::kExternalBase + 0x8000;

  explicit IdealDma(golden::State& state) : state_(state) {}

  void Tick(lockstep::CycleRecords& records);

 private:
  using Action = std::function<void(lockstep::CycleRecords&)>;

  void Plan();
  void PlanDescriptor();
  void PlanPiece();
  void PlanSramAccess(lockstep::Owner owner, bool writes, std::uint64_t address, unsigned length);
  bool PlanAccess(bool writes, std::uint64_t address, unsigned length, std::uint8_t reason);
  void PlanPacket(golden::Link lockstep::MeshRecords::* link, const golden::Header& request,
                  std::optional<golden::Outcome> response);
  void PlanCompletion(std::uint8_t fault);

  golden::State& state_;
  std::deque<Action> actions_;  // One for each of the next cycles.
  std::optional<golden::DescriptorWalk> walk_;
  std::array<std::uint8_t, golden::kPacketBytes> buffer_{};
  std::uint8_t credits_ = 0;
};

}  // namespace d1::test

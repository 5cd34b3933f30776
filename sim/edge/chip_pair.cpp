#include "sim/edge/chip_pair.h"

#include <barrier>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

#include "sim/edge/network.h"
#include "sim/support/statistics.h"

namespace d1::sim {

// The chips meet every kFlightCycles, and frames change hands only then.
struct ChipPair::Meeting {
  struct Direction {
    WireModel model;                                          // The receiver's.
    std::vector<std::pair<WireFrame, std::uint64_t>> sent{};  // The sender's, with their cycles.
  };
  struct HandOver {
    Meeting* meeting;

    void operator()() const noexcept {
      for (Direction& direction : meeting->directions) {
        for (auto& [frame, cycle] : direction.sent) {
          direction.model.Send(std::move(frame), cycle + kFlightCycles);
        }
        direction.sent.clear();
      }
    }
  };

  Meeting(const WireFaults& faults, std::uint64_t seed)
      : directions{{{WireModel(faults, 2 * seed)}, {WireModel(faults, 2 * seed + 1)}}} {}

  std::array<Direction, 2> directions;  // Towards each chip.
  std::barrier<HandOver> barrier{2, HandOver{this}};
};

class ChipPair::End final : public Network {
 public:
  End(std::shared_ptr<Meeting> meeting, unsigned chip, std::uint64_t seed, unsigned retries)
      : meeting_(std::move(meeting)), chip_(chip), seed_(seed), retries_(retries) {}

  void Send(WireFrame frame) override {
    ++sent_;
    meeting_->directions[1 - chip_].sent.emplace_back(std::move(frame), cycle_);
  }
  std::optional<WireFrame> Poll() override { return inward().Poll(cycle_); }

  [[nodiscard]] NetworkTimers timers() const override {
    const auto retry =
        static_cast<std::uint32_t>((kRetryCycles + 2 * inward().faults().delay) / kCyclesPerTick);
    return {.retry = retry, .silence = retries_ * retry};
  }
  [[nodiscard]] std::uint64_t seed() const override { return std::mt19937_64(2 * seed_ + chip_)(); }

  bool Advance() override {
    if (++cycle_ % kFlightCycles == 0) meeting_->barrier.arrive_and_wait();
    return cycle_ % kCyclesPerTick == 0;
  }

  void AddStatistics(Statistics* statistics) const override {
    statistics->SetCount("wire_sent", sent_);
    statistics->SetCount("wire_received", inward().counts().sent);
    statistics->SetCount("wire_lost", inward().counts().lost);
  }

  void Leave() { meeting_->barrier.arrive_and_drop(); }

 private:
  static constexpr std::uint64_t kCyclesPerTick = 32;
  static constexpr std::uint64_t kRetryCycles = 768;

  [[nodiscard]] WireModel& inward() const { return meeting_->directions[chip_].model; }

  std::shared_ptr<Meeting> meeting_;
  unsigned chip_;
  std::uint64_t seed_;
  unsigned retries_;
  std::uint64_t cycle_ = 0;
  std::uint64_t sent_ = 0;
};

ChipPair::ChipPair(const WireFaults& faults, std::uint64_t seed, unsigned retries) {
  const auto meeting = std::make_shared<Meeting>(faults, seed);
  for (const unsigned chip : {0, 1})
    ends_[chip] = std::make_shared<End>(meeting, chip, seed, retries);
}

std::shared_ptr<Network> ChipPair::end(unsigned chip) const { return ends_.at(chip); }

void ChipPair::Run(const std::function<void(unsigned chip)>& run) {
  std::array<std::exception_ptr, 2> failures;
  const auto run_and_leave = [&](unsigned chip) {
    try {
      run(chip);
    } catch (...) {
      failures[chip] = std::current_exception();
    }
    ends_[chip]->Leave();
  };
  std::thread second(run_and_leave, 1);
  run_and_leave(0);
  second.join();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace d1::sim

// The golden model of a node, running by itself. A cycle is one instruction of each running thread,
// in the order of their numbers, and then a step of DMA. A matrix command takes no time.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "verif/golden/config.h"
#include "verif/golden/dma/engine.h"
#include "verif/golden/effects.h"

namespace d1::golden {

struct State;
struct Thread;

class Node {
 public:
  // Sees every instruction that retires and every trap.
  class Listener {
   public:
    virtual ~Listener() = default;
    virtual void OnStep(std::uint64_t cycle, unsigned thread, const Effects& effects) = 0;
    // Follows the OnStep of an mx.mul whose result has at least one element.
    virtual void OnMatrixResult(std::uint64_t /*cycle*/) {}
    virtual void OnDmaStep(std::uint64_t /*cycle*/, const DmaStep& /*step*/) {}
  };

  enum class Stop : std::uint8_t {
    kLimit,
    kWatchedWrite,
    kStuck,  // Every thread is stopped, or sleeps with nothing on this node to wake it.
  };

  enum class Activity : std::uint8_t { kStopped, kRunning, kAsleep };

  // A node by itself finds all else unreachable.
  explicit Node(const Config& config);
  Node(const Config& config, Fabric& fabric);
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  ~Node();

  // The host's view of SRAM, with addresses from kSramBase up. Both throw std::out_of_range.
  void Write(std::uint64_t address, std::span<const std::uint8_t> bytes);
  [[nodiscard]] std::span<const std::uint8_t> Read(std::uint64_t address, std::uint64_t size) const;

  void SetRoute(const Route& route);
  // Another node's signal.
  void Post(unsigned semaphore, std::uint32_t amount);

  // Starts at `pc` each thread whose bit is set.
  void Boot(std::uint32_t thread_mask, std::uint64_t pc);

  // Makes Run return after each cycle in which a scalar store writes this aligned 64-bit word.
  void Watch(std::uint64_t address);

  // Runs for at most `max_cycles` more. Cycles in which all sleep until the timer cost no time.
  Stop Run(std::uint64_t max_cycles, Listener* listener = nullptr);
  // Lets time pass while the node is stuck.
  void Sleep(std::uint64_t cycles);

  [[nodiscard]] std::uint64_t cycles() const;
  [[nodiscard]] std::uint64_t instructions(unsigned thread) const;
  [[nodiscard]] std::uint64_t useful_macs() const { return useful_macs_; }
  [[nodiscard]] Activity activity(unsigned thread) const;
  // The thread's next instruction.
  [[nodiscard]] std::uint64_t pc(unsigned thread) const;
  // Whether a DMA command is unfinished, and the address of its access if that is never answered.
  [[nodiscard]] bool dma_busy() const;
  [[nodiscard]] std::optional<std::uint64_t> dma_lost() const { return dma_.lost(); }
  // Everything else; see state.h.
  [[nodiscard]] const State& state() const { return *state_; }

 private:
  bool StepThread(Thread& thread, Listener* listener);
  void UpdateMip();
  bool StepDma(Listener* listener);
  void FinishMatrixCommand(Listener* listener);
  [[nodiscard]] std::uint64_t CyclesUntilTimerWakes() const;

  std::unique_ptr<State> state_;
  DmaEngine dma_;
  std::uint64_t watched_word_ = 1;  // No word has this address.
  bool watched_write_ = false;
  std::uint64_t mip_expiry_ = 0;  // The mtime at which some mip may next change.
  std::uint64_t useful_macs_ = 0;
};

}  // namespace d1::golden

// A DMA test: machine code for each thread of each node, memories full of random bytes, and what
// must come of them. Every byte that no copy should write is a guard.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sim/machine/machine.h"
#include "verif/golden/dma/descriptor.h"
#include "verif/golden/mesh/address.h"
#include "verif/tests/dma/plain_memory.h"
#include "verif/tests/isa/generator/assembler.h"
#include "verif/tests/isa/generator/dice.h"

namespace d1::test {

using golden::Descriptor;
using golden::Stop;
using Descriptors = std::vector<Descriptor>;

// Writes one thread's code. A trap is noted, as mcause and then mtval or dmafault, and the thread
// goes on. Interrupts are off at first.
class Script {
 public:
  // These may be used between calls, which do not keep them.
  static constexpr Reg kA0 = 10;
  static constexpr Reg kA1 = 11;

  // Queue a command, wait for it, and expect its result.
  void Copy(const Descriptor& descriptor);
  void List(const Descriptors& list);

  // The parts of those. QueueCopy returns the address of its dma.copy.
  std::uint64_t QueueCopy(const Descriptor& descriptor, unsigned semaphore);
  void QueueList(Descriptors list, unsigned semaphore);
  void Wait(unsigned semaphore, std::uint32_t count = 1) { Apply(Op::kSemWait, semaphore, count); }
  void Expect(const Descriptor& descriptor, bool certain = true);

  // Put data in this node's SRAM, and return its address.
  std::uint32_t Place(const Descriptor& descriptor);
  std::uint32_t Indices(const std::vector<std::uint32_t>& indices);
  // Of the next to be placed.
  [[nodiscard]] std::uint32_t NextTable() const;

  // The run fails unless the thread finds these, in order with the traps that it takes.
  void ExpectCsr(unsigned number, std::uint64_t value);
  void ExpectSemaphore(unsigned semaphore, std::uint32_t count);
  void ExpectTrap(std::uint64_t mcause, std::uint64_t value);

  // A timer interrupt is not noted as a trap: it repeats every 100 cycles, and its mepc is kept.
  void EnableInterrupts(std::uint32_t mask);

  void Apply(Op op, std::uint64_t rs1, std::uint64_t rs2);
  void WriteCsr(unsigned number, std::uint64_t value);
  Assembler& code() { return node_.code; }
  [[nodiscard]] unsigned own_semaphore() const { return 24 + thread_; }

 private:
  friend class Scene;

  struct Node {
    Stop stop;
    Assembler code = {};
    std::vector<std::uint8_t> tables = {};
    std::vector<Assembler::Label> entries = {};
    std::vector<std::vector<std::uint64_t>> notes = {};  // For each thread.
  };

  Script(Node& node, PlainMemory& memory);
  void TrapHandler();
  void Note(Reg reg);
  std::uint32_t Table(std::span<const std::uint8_t> bytes);

  Node& node_;
  PlainMemory& memory_;
  unsigned thread_;
};

class Scene {
 public:
  // Where the random bytes of SRAM start.
  static constexpr std::uint64_t kArena = golden::kSramBase + 0x1'0000;
  static constexpr std::uint64_t ArenaOf(Stop stop) {
    return golden::NodeAddress(stop) + (kArena - golden::kSramBase);
  }

  Scene(const std::string& config, sim::Engine engine, sim::MeshSize mesh, std::uint64_t seed);

  // Puts random bytes, none of them 0, at an ArenaOf or in external memory.
  void Fill(std::uint64_t address, std::size_t bytes);

  // Adds a thread to the node. Results are expected in the order in which they are written here.
  void Thread(Stop stop, const std::function<void(Script&)>& write);

  // For a result that must be expected out of that order.
  void Expect(Stop here, const Descriptor& descriptor) { memory_.Copy(here, descriptor); }

  // Call one of these, once. The first fails the test unless all comes out as expected.
  void RunAndCheck();
  sim::Outcome Run();

  // After the run: where the latest 32 timer interrupts found thread 0 of node (0, 0).
  std::vector<std::uint64_t> InterruptedAt();

  sim::MachineOptions options;
  const sim::NodeConfig config;
  Dice dice;

 private:
  Script::Node& NodeAt(Stop stop);
  void Load(Script::Node& node);
  std::vector<std::uint64_t> ReadWords(Stop stop, std::uint64_t address, std::size_t count);

  std::deque<Script::Node> nodes_;
  PlainMemory memory_;
  std::unique_ptr<sim::Machine> machine_;
};

}  // namespace d1::test

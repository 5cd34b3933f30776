#include "verif/tests/dma/scene.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <stdexcept>

#include "verif/golden/csr_numbers.h"
#include "verif/golden/effects.h"
#include "verif/golden/mesh/packet.h"
#include "verif/golden/timer.h"
#include "verif/tests/isa/program_runs.h"
#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

namespace csr = golden::csr;
using golden::kSramBase;

// A node's SRAM: code, then these, then the arena.
constexpr std::uint64_t kTohost = kSramBase + 0x5E00;
constexpr std::uint64_t kTimerRing = kSramBase + 0x5F00;
constexpr unsigned kTimerRingBytes = 0x100;
constexpr std::uint64_t kNotes = kSramBase + 0x6000;
constexpr std::uint64_t kNoteBytes = 0x800;  // For each thread.
constexpr std::uint64_t kTables = kSramBase + 0x8000;

constexpr unsigned kFinishedSemaphore = 23;

// The registers of the notes and the trap handler.
constexpr Reg kNextNote = 8;
constexpr Reg kTicks = 9;
constexpr Reg kT0 = 28;
constexpr Reg kT1 = 29;

std::uint64_t OnNode(Stop stop, std::uint64_t address) {
  return golden::NodeAddress(stop) + (address - kSramBase);
}

}  // namespace

Script::Script(Node& node, PlainMemory& memory)
    : node_(node), memory_(memory), thread_(node.entries.size()) {
  const Assembler::Label handler = code().Here();
  TrapHandler();
  node.entries.push_back(code().Here());
  node.notes.emplace_back();
  code().LoadAddress(kA0, handler);
  code().I(Op::kCsrrw, kZero, kA0, csr::kMtvec);
  code().LoadImmediate(kNextNote, kNotes + thread_ * kNoteBytes);
}

void Script::TrapHandler() {
  Assembler& c = code();
  const Assembler::Label interrupt = c.NewLabel();
  const Assembler::Label timer = c.NewLabel();
  c.I(Op::kCsrrs, kT0, kZero, csr::kMcause);
  c.LoadImmediate(kT1, golden::cause::kTimerInterrupt);
  c.Branch(Op::kBeq, kT0, kT1, timer);
  Note(kT0);
  c.Branch(Op::kBlt, kT0, kZero, interrupt);
  c.I(Op::kCsrrs, kT0, kZero, csr::kMtval);
  Note(kT0);
  c.I(Op::kCsrrs, kT0, kZero, csr::kMepc);
  c.I(Op::kAddi, kT0, kT0, 4);
  c.I(Op::kCsrrw, kZero, kT0, csr::kMepc);
  c.R(Op::kMret);

  c.Bind(interrupt);
  c.I(Op::kCsrrw, kT0, kZero, csr::kDmaFault);
  Note(kT0);
  c.R(Op::kMret);

  c.Bind(timer);
  c.I(Op::kAddi, kTicks, kTicks, 8);
  c.I(Op::kAndi, kTicks, kTicks, kTimerRingBytes - 1);
  c.LoadImmediate(kT1, kTimerRing);
  c.R(Op::kAdd, kT1, kT1, kTicks);
  c.I(Op::kCsrrs, kT0, kZero, csr::kMepc);
  c.S(Op::kSd, kT0, kT1, 0);
  c.LoadImmediate(kT1, golden::kMtimecmpAddress + 8 * thread_);
  c.I(Op::kCsrrs, kT0, kZero, csr::kTime);
  c.I(Op::kAddi, kT0, kT0, 100);
  c.S(Op::kSd, kT0, kT1, 0);
  c.R(Op::kMret);
}

void Script::Note(Reg reg) {
  code().S(Op::kSd, reg, kNextNote, 0);
  code().I(Op::kAddi, kNextNote, kNextNote, 8);
}

void Script::Apply(Op op, std::uint64_t rs1, std::uint64_t rs2) {
  code().LoadImmediate(kA0, rs1);
  code().LoadImmediate(kA1, rs2);
  code().R(op, kZero, kA0, kA1);
}

void Script::WriteCsr(unsigned number, std::uint64_t value) {
  code().LoadImmediate(kA0, value);
  code().I(Op::kCsrrw, kZero, kA0, number);
}

void Script::EnableInterrupts(std::uint32_t mask) {
  code().LoadImmediate(kA0, golden::kMtimecmpAddress + 8 * thread_);
  code().S(Op::kSd, kZero, kA0, 0);
  WriteCsr(csr::kMie, mask);
  code().I(Op::kCsrrsi, kZero, 8, csr::kMstatus);
}

void Script::Copy(const Descriptor& descriptor) {
  QueueCopy(descriptor, own_semaphore());
  Wait(own_semaphore());
  Expect(descriptor);
}

void Script::List(const Descriptors& list) {
  QueueList(list, own_semaphore());
  Wait(own_semaphore());
  for (const Descriptor& descriptor : list) Expect(descriptor);
}

std::uint64_t Script::QueueCopy(const Descriptor& descriptor, unsigned semaphore) {
  const auto words = std::bit_cast<golden::DescriptorWords>(descriptor);
  Apply(Op::kDmaAddr, words[0], words[1]);
  Apply(Op::kDmaShape, words[2], words[3]);
  Apply(Op::kDmaExtra, words[4], words[5]);
  Apply(Op::kDmaCopy, std::uint64_t{semaphore} << 32 | descriptor.mode, descriptor.signal);
  return code().pc() - 4;
}

// The list runs backwards through memory. Its last descriptor keeps its own `next`.
void Script::QueueList(Descriptors list, unsigned semaphore) {
  std::uint32_t first = 0;
  for (; !list.empty(); list.pop_back()) {
    if (first != 0) list.back().next = first;
    first = Place(list.back());
  }
  Apply(Op::kDmaList, first, semaphore);
}

void Script::Expect(const Descriptor& descriptor, bool certain) {
  memory_.Copy(node_.stop, descriptor, certain);
}

std::uint32_t Script::NextTable() const { return kTables + node_.tables.size(); }

std::uint32_t Script::Table(std::span<const std::uint8_t> bytes) {
  const std::uint32_t address = NextTable();
  node_.tables.insert(node_.tables.end(), bytes.begin(), bytes.end());
  node_.tables.resize((node_.tables.size() + 63) / 64 * 64);
  return address;
}

std::uint32_t Script::Place(const Descriptor& descriptor) {
  return Table(std::bit_cast<std::array<std::uint8_t, sizeof descriptor>>(descriptor));
}

// They start at any multiple of 4 within a line.
std::uint32_t Script::Indices(const std::vector<std::uint32_t>& indices) {
  const std::size_t skipped = node_.tables.size() / 64 * 5 % 16 * 4;
  std::vector<std::uint8_t> bytes(skipped + 4 * indices.size() + 1);
  std::ranges::copy(
      std::span(reinterpret_cast<const std::uint8_t*>(indices.data()), 4 * indices.size()),
      &bytes[skipped]);
  const std::uint32_t address = Table(bytes);
  memory_.Add(OnNode(node_.stop, address), bytes);
  return address + skipped;
}

void Script::ExpectCsr(unsigned number, std::uint64_t value) {
  code().I(Op::kCsrrs, kA0, kZero, number);
  Note(kA0);
  node_.notes[thread_].push_back(value);
}

void Script::ExpectSemaphore(unsigned semaphore, std::uint32_t count) {
  code().LoadImmediate(kA0, semaphore);
  code().R(Op::kSemRead, kA0, kA0);
  Note(kA0);
  node_.notes[thread_].push_back(count);
}

void Script::ExpectTrap(std::uint64_t mcause, std::uint64_t value) {
  node_.notes[thread_].insert(node_.notes[thread_].end(), {mcause, value});
}

Scene::Scene(const std::string& config_name, sim::Engine engine, sim::MeshSize mesh,
             std::uint64_t seed)
    : config(sim::FindConfig(config_name)), dice(seed) {
  options.config = config_name;
  options.engine = engine;
  options.mesh = mesh;
  options.max_cycles = 1'000'000;
  options.host_threads = 1;  // Other suites run beside this one.
  options.edge.memory.bytes = 1 << 20;
  if (WavesEnabled() && engine != sim::Engine::kRef) options.waves_path = ArtifactDir() / "dma.fst";
}

void Scene::Fill(std::uint64_t address, std::size_t bytes) {
  std::vector<std::uint8_t> random(bytes);
  for (std::uint8_t& byte : random) byte = dice.Between(1, 255);
  memory_.Add(address, random);
}

// The first word jumps to label 0, which Load binds.
Script::Node& Scene::NodeAt(Stop stop) {
  const auto found = std::ranges::find(nodes_, stop, &Script::Node::stop);
  if (found != nodes_.end()) return *found;
  Script::Node& node = nodes_.emplace_back(Script::Node{stop});
  node.code.Jump(node.code.NewLabel());
  return node;
}

void Scene::Thread(Stop stop, const std::function<void(Script&)>& write) {
  Script script(NodeAt(stop), memory_);
  write(script);
  script.Apply(Op::kSemPost, kFinishedSemaphore, 1);
  if (script.thread_ == 0) {
    script.code().I(Op::kJalr, kZero, kRa, 0);
  } else {
    script.code().R(Op::kThreadStop);
  }
}

// Thread 0 starts the others, runs its own script, waits for them and exits.
void Scene::Load(Script::Node& node) {
  constexpr Reg kA0 = Script::kA0;
  constexpr Reg kA1 = Script::kA1;
  Assembler& code = node.code;
  code.Bind(Assembler::Label{0});
  for (std::size_t thread = 1; thread < node.entries.size(); ++thread) {
    code.LoadImmediate(kA0, thread);
    code.LoadAddress(kA1, node.entries[thread]);
    code.R(Op::kThreadStart, kZero, kA0, kA1);
  }
  if (!node.entries.empty()) code.Jump(node.entries[0], kRa);
  code.I(Op::kCsrrw, kZero, kZero, csr::kMie);
  code.LoadImmediate(kA0, kFinishedSemaphore);
  code.LoadImmediate(kA1, node.entries.size());
  code.R(Op::kSemWait, kZero, kA0, kA1);
  code.LoadImmediate(kA0, kTohost);
  code.LoadImmediate(kA1, 1);
  code.S(Op::kSd, kA1, kA0, 0);
  code.R(Op::kThreadStop);
  if (code.pc() > kTohost || kTables + node.tables.size() > kArena) {
    throw std::length_error("the scene does not fit in SRAM");
  }
  machine_->Write(OnNode(node.stop, kSramBase), code.Finish());
  machine_->Write(OnNode(node.stop, kTables), node.tables);
}

sim::Outcome Scene::Run() {
  machine_ = std::make_unique<sim::Machine>(options);
  const RandomProgram stub = {std::vector<std::uint8_t>(4), kTohost, kTohost + 8};
  machine_->Load(sim::Program::FromFile(SaveElf(stub, 0)));
  for (std::uint8_t y = 0; y < static_cast<std::uint8_t>(options.mesh.height); ++y) {
    for (std::uint8_t x = 0; x < static_cast<std::uint8_t>(options.mesh.width); ++x) {
      if (std::ranges::count(options.dead, sim::Position{x, y}) == 0) Load(NodeAt({x, y}));
    }
  }
  for (const auto& [address, area] : memory_.areas()) machine_->Write(address, area.before);
  return machine_->Run();
}

std::vector<std::uint64_t> Scene::ReadWords(Stop stop, std::uint64_t address, std::size_t count) {
  std::vector<std::uint64_t> words(count);
  std::memcpy(words.data(), machine_->Read(OnNode(stop, address), 8 * count).data(), 8 * count);
  return words;
}

void Scene::RunAndCheck() {
  const sim::Outcome outcome = Run();
  ASSERT_TRUE(outcome.Succeeded()) << outcome.message;
  for (const auto& [address, area] : memory_.areas()) {
    EXPECT_EQ(memory_.Difference(address, machine_->Read(address, area.after.size())), "");
  }
  for (const Script::Node& node : nodes_) {
    for (std::size_t thread = 0; thread < node.notes.size(); ++thread) {
      std::vector<std::uint64_t> notes = node.notes[thread];
      notes.push_back(0);  // Where a further trap would show.
      EXPECT_EQ(ReadWords(node.stop, kNotes + thread * kNoteBytes, notes.size()), notes)
          << "noted by thread " << thread << " of " << golden::StopName(node.stop);
    }
  }
}

std::vector<std::uint64_t> Scene::InterruptedAt() {
  return ReadWords({}, kTimerRing, kTimerRingBytes / 8);
}

}  // namespace d1::test

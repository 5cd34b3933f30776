// Commands that are refused, or fail later. The reasons are the manual's numbers.
#include <gmock/gmock.h>

#include <utility>

#include "verif/golden/csr_numbers.h"
#include "verif/golden/effects.h"
#include "verif/golden/timer.h"
#include "verif/tests/dma/dma_suite.h"

namespace d1::test {
namespace {

namespace dma_mode = golden::dma_mode;
using golden::kSramBase;
using golden::csr::kDmaFault;
using golden::csr::kMeshRoute;

struct Refusal {
  std::uint8_t reason;
  Descriptor descriptor;
};

// On a 1 x 1 mesh. Most are one step past what is allowed.
std::vector<Refusal> Refusals(const Scene& scene) {
  const std::uint32_t end = kSramBase + scene.config.sram_bytes;
  const std::uint64_t external_end = kExternal + scene.options.edge.memory.bytes;
  const std::uint64_t other_chip = 5ULL << golden::kOffsetBits;
  std::vector<Refusal> all;
  const auto add = [&](std::uint8_t reason, std::uint32_t mode = 0) -> Descriptor& {
    all.push_back({reason,
                   {.source = kLocal,
                    .destination = kLocal + 0x100,
                    .source_stride = 16,
                    .destination_stride = 16,
                    .bytes = 8,
                    .rows = 2,
                    .left = 1,
                    .right = 2,
                    .top = 1,
                    .bottom = 1,
                    .indices = kLocal,
                    .table_rows = 4,
                    .mode = mode}});
    return all.back().descriptor;
  };
  for (const std::uint32_t mode :
       {1U << 5, 1U << 15, dma_mode::kScatter | dma_mode::kPad,
        dma_mode::kScatter | dma_mode::kGather, dma_mode::kScatter | dma_mode::kStream,
        dma_mode::kStream | dma_mode::kPad}) {
    add(0x01, mode).source = 0;
  }
  for (const std::uint64_t address :
       {std::uint64_t{0}, kSramBase - 1, std::uint64_t{end} - 23, external_end - 23, kExternal - 1,
        golden::NodeAddress(kHome) + scene.config.sram_bytes - 23, golden::NodeAddress(kEast),
        golden::NodeAddress(kSouth), SemaphoreOn(kHome, 0), golden::kStreamBase,
        golden::kDeviceBase + golden::kRegionBytes - 23, golden::kNodeBase + golden::kChipBytes / 4,
        other_chip - 23}) {
    add(0x11).source = address;
    all.back().descriptor.destination = 0;
    add(0x21).destination = address;
    all.back().descriptor.signal = 1;
  }
  add(0x11, dma_mode::kGather).source = end - 55;
  add(0x11).source_stride = -16U;
  add(0x11).bytes = ~0U;
  add(0x11) = {.source = end - 7, .bytes = 8, .rows = 1, .mode = dma_mode::kGather};
  add(0x21, dma_mode::kScatter).destination = end - 55;
  add(0x21, dma_mode::kPad).destination = end - 58;
  add(0x21, dma_mode::kStream).destination = end - 23;
  // Its extent is 2^64 and a few bytes.
  add(0x21) = {.destination = other_chip,
               .destination_stride = ~0U,
               .rows = ~0U,
               .left = 9,
               .top = 3,
               .mode = dma_mode::kPad};
  for (const std::uint32_t indices :
       {0U, end - 4, std::uint32_t{kLocal + 2}, std::uint32_t{kExternal}}) {
    add(0x31, indices == 0 ? dma_mode::kScatter : dma_mode::kGather).indices = indices;
    all.back().descriptor.signal = 1;
  }
  for (const std::uint64_t signal :
       {kLocal + 2, std::uint64_t{end}, external_end, SemaphoreOn(kHome, 32),
        SemaphoreOn(kHome, 1) + 4, SemaphoreOn(kEast, 0), golden::kStreamBase, other_chip + 1}) {
    add(0x51).signal = signal;
  }
  return all;
}

// The command was queued on semaphore 9. The thread takes the interrupt.
void ExpectFault(Script& script, std::uint8_t reason) {
  script.Wait(9);
  script.code().R(Op::kWfi);
  script.code().I(Op::kCsrrsi, kZero, 8, golden::csr::kMstatus);
  script.code().I(Op::kCsrrci, kZero, 8, golden::csr::kMstatus);
  script.ExpectTrap(golden::cause::kDmaFaultInterrupt, 9 << 8 | reason);
}

class Faults : public DmaSuite {
 protected:
  static void Begin(Script& script) { script.WriteCsr(golden::csr::kMie, golden::irq::kDmaFault); }

  // A small copy that signals semaphore 8, to a place of its own.
  Descriptor Marker() {
    ++markers_;
    return WithSignal(Bytes(kLocal + markers_, kLocal + 0x800 + 4 * markers_, 3),
                      SemaphoreOn(kHome, 8), 1);
  }

  // What comes before it in a list happens, with its signal, and nothing after it.
  void FailInList(Script& script, const Descriptor& descriptor, std::uint8_t reason) {
    const Descriptor before = Marker();
    script.QueueList({before, descriptor, Marker()}, 9);
    script.Expect(before);
    ExpectFault(script, reason);
    script.Wait(8);
    script.ExpectSemaphore(8, 0);
  }

  // No signal follows, and a command that was queued behind it works.
  void Fail(Script& script, const Descriptor& descriptor, std::uint8_t reason) {
    const Descriptor next = Marker();
    script.QueueCopy(
        descriptor.signal != 0 ? descriptor : WithSignal(descriptor, SemaphoreOn(kHome, 8), 1), 9);
    script.Copy(next);
    ExpectFault(script, reason);
    script.Wait(8);
    script.ExpectSemaphore(8, 0);
  }

  // A read, a write and a signal at this address, which answers with `outcome`.
  void FailEachWay(Script& script, std::uint64_t address, std::uint8_t outcome) {
    Fail(script, Bytes(address, kLocal + 0x400, 700), 0x18 + outcome);
    Fail(script, Bytes(kLocal, address, 700), 0x28 + outcome);
    const Descriptor landed = Bytes(kLocal + 3, kLocal + 0x700, 20);
    script.Expect(landed);
    Fail(script, WithSignal(landed, address, 1), 0x58 + outcome);
  }

 private:
  unsigned markers_ = 0;
};

TEST_P(Faults, TrapAtTheInstruction) {
  Scene scene = NewScene({1, 1});
  scene.Fill(Scene::ArenaOf(kHome), 0x1000);
  scene.Thread(kHome, [&](Script& script) {
    for (const auto& [reason, descriptor] : Refusals(scene)) {
      script.QueueCopy(descriptor, 9);
      script.ExpectTrap(golden::cause::kDmaRefused, reason);
    }
    for (const std::uint64_t list :
         {kLocal + 32, kSramBase + scene.config.sram_bytes, kSramBase - 64, kExternal,
          Scene::ArenaOf(kHome), kLocal + (1UL << 32)}) {
      script.Apply(Op::kDmaList, list, 9);
      script.ExpectTrap(golden::cause::kDmaRefused, 0x41);
    }
    script.Copy(Marker());
    script.ExpectSemaphore(9, 0);
    script.ExpectCsr(kDmaFault, 0);
  });
  scene.RunAndCheck();
}

TEST_P(Faults, SpareTheLastBytesAndWhatIsNotUsed) {
  Scene scene = NewScene({1, 1});
  const std::uint32_t end = kSramBase + scene.config.sram_bytes;
  const std::uint64_t node_end = golden::NodeAddress(kHome) + scene.config.sram_bytes;
  const std::uint64_t external_end = kExternal + scene.options.edge.memory.bytes;
  scene.Fill(node_end - 0x100, 0x100);
  scene.Fill(external_end - 0x100, 0x100);
  scene.Fill(Scene::ArenaOf(kHome), 0x100);
  scene.Thread(kHome, [&](Script& script) {
    script.Copy(Bytes(external_end - 9, end - 9, 9));
    script.Copy(WithSignal(Bytes(end - 30, external_end - 30, 30), node_end - 4, 77));
    script.Copy(WithSignal(Bytes(node_end - 5, kLocal, 5), external_end - 4, 78));
    script.Copy({.source = 1,
                 .destination = 2,
                 .source_stride = ~0U,
                 .destination_stride = ~0U,
                 .rows = ~0U,
                 .indices = 3,
                 .mode = dma_mode::kScatter});
    script.Copy(
        {.source = 1, .destination = 2, .bytes = ~0U, .indices = 3, .mode = dma_mode::kGather});
    script.Copy(
        {.source = 1, .destination = end - 3, .rows = 1, .left = 3, .mode = dma_mode::kPad});
    script.Copy({.source = kLocal,
                 .destination = end - 1,
                 .source_stride = ~0U,
                 .destination_stride = ~0U,
                 .bytes = 1,
                 .rows = 1,
                 .right = 9,
                 .bottom = 9});
    script.ExpectCsr(kDmaFault, 0);
  });
  scene.RunAndCheck();
}

TEST_P(Faults, EndAListAtARefusedDescriptor) {
  Scene scene = NewScene({1, 1});
  scene.Fill(Scene::ArenaOf(kHome), 0x1000);
  scene.Thread(kHome, [&](Script& script) {
    Begin(script);
    for (const auto& [reason, descriptor] : Refusals(scene)) FailInList(script, descriptor, reason);
    for (const std::uint64_t next : {kLocal + 8, kSramBase + scene.config.sram_bytes, kExternal}) {
      Descriptor last = Marker();
      last.next = next;
      script.QueueList({last}, 9);
      script.Expect(last);
      ExpectFault(script, 0x41);
      script.Wait(8);
    }
  });
  scene.RunAndCheck();
}

TEST_P(Faults, EndACopyAtAnIndexThatIsTooLarge) {
  Scene scene = NewScene({1, 1});
  scene.Fill(Scene::ArenaOf(kHome), 0x1000);
  scene.Fill(kExternal, 0x1000);
  scene.Thread(kHome, [&](Script& script) {
    Begin(script);
    Descriptor d = {.source = kExternal,
                    .destination = kLocal + 0x100,
                    .source_stride = 20,
                    .destination_stride = 30,
                    .bytes = 17,
                    .rows = 4,
                    .left = 2,
                    .right = 3,
                    .top = 1,
                    .bottom = 1,
                    .indices = script.Indices({3, 1, 4, 0}),
                    .table_rows = 4,
                    .mode = dma_mode::kGather | dma_mode::kPad};
    script.Expect(d);
    Fail(script, d, 0x32);
    d.destination += 0x100;
    d.table_rows = 0;  // Only the top is written.
    script.Expect(d);
    FailInList(script, d, 0x32);
    d = {.source = kLocal,
         .destination = kExternal + 0x100,
         .source_stride = 9,
         .destination_stride = 11,
         .bytes = 9,
         .rows = 3,
         .indices = script.Indices({2, 1U << 31, 0}),
         .table_rows = 3,
         .mode = dma_mode::kScatter};
    script.Expect(d);
    FailInList(script, d, 0x32);
  });
  scene.RunAndCheck();
}

TEST_P(Faults, ComeFromAnAxiError) {
  constexpr std::uint64_t kFaulty = kExternal + 0x1000;
  Scene scene = NewScene({1, 1});
  scene.options.edge.memory.fault = {kFaulty, kFaulty + 0x3FF};
  scene.Fill(Scene::ArenaOf(kHome), 0x4000);
  scene.Fill(kExternal, 0x1000);
  scene.Fill(kFaulty + 0x400, 0xC00);
  scene.Thread(kHome, [&](Script& script) {
    Begin(script);
    FailEachWay(script, kFaulty, 2);
    FailInList(script, Bytes(kFaulty + 0x3FF, kLocal + 0x400, 1), 0x1A);

    // Across the range: each byte is untouched or right, and none comes from the range itself.
    Fail(script, Bytes(kExternal + 3, kLocal + 0x1000, 0x1F00), 0x1A);
    script.Expect(Bytes(kExternal + 3, kLocal + 0x1000, 0xFFD), /*certain=*/false);
    script.Expect(Bytes(kFaulty + 0x400, kLocal + 0x23FD, 0xB03), /*certain=*/false);
    Fail(script, Bytes(kLocal + 0x3000, kFaulty - 0x301, 0x1000), 0x2A);
    script.Expect(Bytes(kLocal + 0x3000, kFaulty - 0x301, 0x301), /*certain=*/false);
    script.Expect(Bytes(kLocal + 0x3701, kFaulty + 0x400, 0x8FF), /*certain=*/false);
  });
  scene.RunAndCheck();
}

TEST_P(Faults, ComeFromADeadNodeAndFromNoSuchAddress) {
  Scene scene = NewScene({2, 2});
  scene.options.dead = {{1, 0}};
  scene.Fill(Scene::ArenaOf(kHome), 0x1000);
  scene.Fill(Scene::ArenaOf(kCorner), 0x1000);
  scene.Thread(kHome, [&](Script& script) {
    Begin(script);
    FailEachWay(script, Scene::ArenaOf(kEast), 4);
    FailEachWay(script, golden::kDeviceBase + 0x10'0000, 1);
    script.Copy(Bytes(Scene::ArenaOf(kCorner), kLocal + 0xC00, 600));  // Around the dead one.
  });
  scene.RunAndCheck();
}

// Several accesses and checks of one list fail while others are under way. Lockstep judges the
// reasons and the signals.
TEST_P(Faults, InRandomListsLeaveEachByteUntouchedOrRight) {
  constexpr std::uint64_t kSlot = 0x280;
  constexpr unsigned kSlots = 120;
  constexpr std::uint64_t kFaulty = kExternal + 0x8'0000;
  Scene scene = NewScene({3, 1});
  scene.options.dead = {{2, 0}};
  scene.options.edge.memory.fault = {kFaulty, kFaulty + 0xFFF};
  for (const std::uint64_t memory : {Scene::ArenaOf(kHome), Scene::ArenaOf(kEast), kExternal}) {
    scene.Fill(memory, (1 + kSlots) * kSlot);
  }
  Dice& dice = scene.dice;
  const auto sound = [&] {
    return dice.Pick({kLocal, Scene::ArenaOf(kHome), Scene::ArenaOf(kEast), kExternal});
  };
  const auto failing = [&] {
    return dice.Pick({kFaulty, Scene::ArenaOf({2, 0}), golden::kDeviceBase + 0x10'0000, 0UL});
  };
  scene.Thread(kHome, [&](Script& script) {
    const std::uint32_t indices = script.Indices({1, 0, 2});
    Descriptors list;
    for (unsigned slot = 1; slot <= kSlots; ++slot) {
      Descriptor d = {.source = sound() + dice.Below(64),
                      .destination = sound() + slot * kSlot + dice.Below(64),
                      .source_stride = 150,
                      .destination_stride = 190,
                      .bytes = static_cast<std::uint32_t>(dice.Below(dice.Pick({9, 180}))),
                      .rows = 3,
                      .left = 5,
                      .indices = indices,
                      .table_rows = dice.OneIn(6) ? 2U : 3U,
                      .mode = dice.Pick({0U, dma_mode::kPad, dma_mode::kGather})};
      d.mode |= dice.OneIn(4) ? 0 : dma_mode::kOverlap;
      if (dice.OneIn(4)) {
        (dice.OneIn(2) ? d.source : d.destination) = failing() + dice.Below(64);
        d.mode &= ~dma_mode::kPad;
      } else {
        script.Expect(d, /*certain=*/false);
      }
      if (dice.OneIn(3)) d.signal = dice.OneIn(3) ? failing() : SemaphoreOn(kEast, 0);
      list.push_back(d);
      if (dice.OneIn(4) || slot == kSlots) script.QueueList(std::exchange(list, {}), 9);
    }
    script.Copy(Bytes(kLocal, kLocal + kSlot - 8, 8));
  });
  scene.RunAndCheck();
}

TEST_P(Faults, KeepTheFirstUntilItIsCleared) {
  Scene scene = NewScene({1, 1});
  scene.Thread(kHome, [&](Script& script) {
    script.QueueList({Bytes(0, kLocal, 1)}, 17);
    script.QueueList({Bytes(kLocal, 0, 1)}, 3);
    script.Wait(3);
    script.ExpectCsr(kDmaFault, 0x1111);
    script.ExpectCsr(golden::csr::kMip, golden::irq::kDmaFault);
    script.WriteCsr(kDmaFault, 0x1111);
    script.ExpectCsr(kDmaFault, 0);
    script.ExpectCsr(golden::csr::kMip, 0);
    script.ExpectSemaphore(17, 1);
  });
  scene.RunAndCheck();
}

// Node (1, 0) has no route to the corner, so only the way that the program sets can work.
TEST_P(Faults, FollowTheRoutesThatTheProgramSets) {
  constexpr std::uint64_t kToCorner = 1 << 5 | 1;
  Scene scene = NewScene({2, 2});
  for (const Stop stop : {kHome, kCorner}) scene.Fill(Scene::ArenaOf(stop), 0x1000);
  scene.Thread(kEast, [&](Script& script) {
    script.WriteCsr(kMeshRoute, 7 << 16 | kToCorner);
    script.Copy(WithSignal({}, SemaphoreOn(kHome, 0), 1));
  });
  scene.Thread(kHome, [&](Script& script) {
    Begin(script);
    script.Wait(0);
    Fail(script, Bytes(kLocal, Scene::ArenaOf(kCorner), 100), 0x2C);
    script.WriteCsr(kMeshRoute, 3 << 16 | kToCorner);
    script.Copy(Bytes(kLocal, Scene::ArenaOf(kCorner) + 200, 100));
    script.WriteCsr(kMeshRoute, 1 << 10);
    FailEachWay(script, kExternal, 4);
    FailEachWay(script, 5ULL << golden::kOffsetBits | kExternal, 4);
    script.ExpectCsr(kMeshRoute, 0);
  });
  scene.RunAndCheck();
}

TEST_P(Faults, DoNotIncludeAListThatNeverEnds) {
  Scene scene = NewScene({1, 1});
  scene.options.max_cycles = 5000;
  scene.Thread(kHome, [&](Script& script) {
    script.Apply(Op::kDmaList, script.Place({.next = script.NextTable()}), 0);
    script.Wait(0);
  });
  EXPECT_THAT(scene.Run().kind,
              testing::AnyOf(sim::Outcome::Kind::kCycleLimit, sim::Outcome::Kind::kHang));
}

INSTANTIATE_TEST_SUITE_P(Dma, Faults, DmaSuite::Parameters(), DmaSuite::Name);

TEST(GoldenChip, HasNeitherOtherChipsNorDevices) {
  Scene scene("", sim::Engine::kRef, {2, 1}, Seed());
  scene.Thread(kEast, [&](Script& script) {
    script.WriteCsr(golden::csr::kMie, golden::irq::kDmaFault);
    script.QueueCopy(Bytes(kLocal, 5ULL << golden::kOffsetBits | kExternal, 4), 9);
    ExpectFault(script, 0x2C);
    script.QueueCopy(Bytes(golden::kDeviceBase, kLocal, 4), 9);
    ExpectFault(script, 0x19);
  });
  scene.RunAndCheck();
}

// One goes off the mesh, and one round in a circle.
TEST(GoldenChip, IsStuckOnceAPacketIsLost) {
  for (const auto& [side, to] : {std::pair(1, kExternal), std::pair(2, Scene::ArenaOf(kHome))}) {
    Scene scene("", sim::Engine::kRef, {2, 1}, Seed());
    scene.Thread(kHome, [&](Script& script) {
      script.WriteCsr(kMeshRoute, side << 16 | (to == kExternal ? 1 << 10 : 0));
      script.QueueCopy(Bytes(kLocal, to, 4), 0);
      script.Wait(0);
    });
    const sim::Outcome outcome = scene.Run();
    EXPECT_EQ(outcome.kind, sim::Outcome::Kind::kHang);
    EXPECT_LT(outcome.cycles, 1000);
  }
}

}  // namespace
}  // namespace d1::test

// Copies that succeed.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "verif/golden/csr_numbers.h"
#include "verif/golden/timer.h"
#include "verif/tests/dma/dma_suite.h"

namespace d1::test {
namespace {

using golden::dma_mode::kGather, golden::dma_mode::kOverlap, golden::dma_mode::kPad,
    golden::dma_mode::kScatter, golden::dma_mode::kStream;

// As node (0, 0) of a 2 x 1 mesh names them.
constexpr std::array kMemories = {kLocal, Scene::ArenaOf(kEast), kExternal};

void FillMemories(Scene& scene, std::size_t bytes) {
  for (const std::uint64_t memory : {Scene::ArenaOf(kHome), Scene::ArenaOf(kEast), kExternal}) {
    scene.Fill(memory, bytes);
  }
}

// Hands out the bytes of a destination, with at least one guard byte between its parts.
class Room {
 public:
  explicit Room(std::uint64_t first) : next_(first) {}

  // At `offset` past a multiple of `period`.
  std::uint64_t Take(std::uint64_t bytes, std::uint64_t offset, std::uint64_t period) {
    const std::uint64_t address = next_ + 1 + (offset - next_ - 1) % period;
    next_ = address + bytes;
    return address;
  }

  [[nodiscard]] std::uint64_t next() const { return next_; }

 private:
  std::uint64_t next_;
};

// A descriptor of `flit` rows goes along one diagonal of the table of alignments, as both strides
// are 1 more than a multiple of `flit`. `diagonal` counts them.
void AddShortRows(Descriptors& list, const sim::NodeConfig& config, std::uint64_t source,
                  Room& room, unsigned& diagonal) {
  const std::uint32_t flit = config.flit_bytes;
  const std::uint32_t line = config.line_bytes;
  for (const std::uint32_t bytes :
       std::set{0U, 1U, 2U, flit - 1, flit, flit + 1, line - 1, line, line + 1, 31U, 63U, 64U, 65U,
                2 * flit - 1, 2 * flit + 1}) {
    const std::uint32_t stride = (bytes + flit - 1) / flit * flit + 1;
    for (unsigned count = 0; count < std::min(flit, 64 / flit); ++count) {
      diagonal += bytes != 0 ? 1 : 0;
      list.push_back({.source = source + 4096 - 32 * flit + diagonal % flit + count * flit,
                      .destination = room.Take(flit * stride, 0, flit),
                      .source_stride = flit + 1,
                      .destination_stride = stride,
                      .bytes = bytes,
                      .rows = flit,
                      .mode = kOverlap});
    }
  }
}

// Around the longest packet, and around a multiple of 4 KiB on either side.
void AddLongRows(Descriptors& list, std::uint64_t source, Room& room, Dice& dice) {
  const auto add = [&](std::uint64_t from, std::uint64_t to, std::uint32_t bytes) {
    list.push_back(Bytes(source + from, to, bytes));
    list.back().mode = kOverlap;
  };
  for (const std::uint32_t bytes : {511, 512, 513}) {
    add(0, room.Take(bytes, 0, 64), bytes);
    add(dice.Below(4096), room.Take(bytes, dice.Below(64), 64), bytes);
  }
  for (const std::uint32_t bytes : {449, 450}) {
    add(63, room.Take(bytes, 0, 64), bytes);
    add(0, room.Take(bytes, 63, 64), bytes);
  }
  add(4095, room.Take(2, 63, 64), 2);
  add(4096 - 100, room.Take(100, dice.Below(64), 64), 100);
  add(0, room.Take(4095, 0, 4096), 4095);
  add(1, room.Take(4096, 0, 4096), 4096);
  add(dice.Below(4096), room.Take(4097, 4095, 4096), 4097);
}

using Sweep = DmaSuite;

// Push, pull and third-party copies. With narrow flits, each pair of memories meets every pair of
// alignments at each short length. With wide ones it meets every alignment of either side, and the
// pairs of alignments are shared out; DMA_ROUNDS=64 gives it them all.
TEST_P(Sweep, CopiesAtAllAlignmentsAndBoundaryLengths) {
  constexpr std::uint64_t kSourceBytes = 0x2000;
  const char* const rounds = std::getenv("DMA_ROUNDS");
  for (int round = 0; round < (rounds != nullptr ? std::atoi(rounds) : 1); ++round) {
    unsigned diagonal = round;
    for (const std::uint64_t destination : kMemories) {
      Scene scene = NewScene({2, 1}, round);
      Descriptors list;
      Room room(destination + kSourceBytes);
      for (const std::uint64_t source : kMemories) {
        AddShortRows(list, scene.config, source, room, diagonal);
      }
      for (const std::uint64_t source : kMemories) AddLongRows(list, source, room, scene.dice);
      FillMemories(scene, kSourceBytes);
      scene.Fill(destination == kLocal ? Scene::ArenaOf(kHome) : destination,
                 room.next() + 64 - destination);
      scene.Thread(kHome, [&](Script& script) { script.List(list); });
      scene.RunAndCheck();
      ASSERT_FALSE(HasFailure());
    }
  }
}

using Copies = DmaSuite;

TEST_P(Copies, HaveStridesPaddingAndIndices) {
  Scene scene = NewScene({2, 1});
  FillMemories(scene, 0x3000);
  scene.Thread(kHome, [&](Script& script) {
    const std::uint32_t indices = script.Indices({5, 0, 5, 2, 1, 2});
    const Descriptor rows = {.source_stride = 37,
                             .destination_stride = 45,
                             .bytes = 19,
                             .rows = 4,
                             .left = 3,
                             .right = 9,
                             .top = 1,
                             .bottom = 2,
                             .indices = indices,
                             .table_rows = 6};
    Descriptors shapes;
    const auto add = [&](std::uint32_t mode) -> Descriptor& {
      shapes.push_back(rows);
      shapes.back().mode = mode;
      return shapes.back();
    };
    add(0);
    add(0).source_stride = 0;
    add(0).destination_stride = 7;  // The last row wins.
    add(0).rows = 0;
    add(kPad);
    add(kPad).rows = 0;
    add(kPad | kGather).bytes = 0;
    add(kPad | kGather).destination_stride = 20;
    add(kGather).rows = 6;
    add(kScatter).rows = 6;
    add(kStream | kGather).bytes = 1;
    for (const std::uint64_t destination : kMemories) {
      Room room(destination + 0x200);
      Descriptors list;
      for (const std::uint64_t source : kMemories) {
        for (Descriptor shape : shapes) {
          shape.source = source + scene.dice.Below(64);
          shape.destination = room.Take(7 * 45, scene.dice.Below(16), 16);
          shape.mode |= kOverlap;
          list.push_back(shape);
        }
      }
      script.Copy(list[4]);
      script.Copy(list[9]);
      script.List({list.begin() + 5, list.end()});
      script.List({list.begin(), list.begin() + 4});
    }
  });
  scene.RunAndCheck();
}

TEST_P(Copies, PadWithMoreThanAPacketOfZeros) {
  Scene scene = NewScene({2, 1});
  FillMemories(scene, 0x1400);
  scene.Thread(kHome, [&](Script& script) {
    for (const std::uint64_t destination : kMemories) {
      script.Copy({.source = kLocal,
                   .destination = destination + 0x123,
                   .destination_stride = 1400,
                   .bytes = 70,
                   .rows = 1,
                   .left = 700,
                   .right = 513,
                   .top = 1,
                   .bottom = 1,
                   .mode = kPad});
    }
  });
  scene.RunAndCheck();
}

// Each descriptor reads what the one before it wrote, through every pair of memories.
TEST_P(Copies, InAListSeeEarlierDataWithoutOverlap) {
  Scene scene = NewScene({2, 1});
  FillMemories(scene, 0x1000);
  scene.Thread(kHome, [&](Script& script) {
    Descriptors list;
    std::uint64_t from = kLocal;
    for (const unsigned memory : {0, 1, 1, 2, 2, 0, 2, 1, 0}) {
      const std::uint64_t to = kMemories[memory] + 333 * (list.size() + 1);
      list.push_back(Bytes(from, to, 300));
      from = to;
    }
    script.List(list);
    script.List({});
    script.List({{}, {}, Bytes(from, kExternal, 5), {}});
  });
  scene.RunAndCheck();
}

// The corner sleeps until signals tell it that data has landed, and then copies that data on.
TEST_P(Copies, SignalOnceTheirDataHasLanded) {
  Scene scene = NewScene({2, 2});
  for (const Stop stop : {kHome, kEast, kCorner}) scene.Fill(Scene::ArenaOf(stop), 0x1000);
  scene.Fill(kExternal, 0x1000);
  scene.Thread(kHome, [&](Script& script) {
    Descriptor behind = Bytes(kLocal, kLocal + 0x800, 3);
    behind.mode = kOverlap;
    script.List(
        {Bytes(Scene::ArenaOf(kEast), kExternal + 9, 1000),
         WithSignal(behind, SemaphoreOn(kCorner, 4), 0xFFFF),
         WithSignal(Bytes(kLocal, Scene::ArenaOf(kCorner), 700), SemaphoreOn(kCorner, 5), 2),
         WithSignal({}, kExternal + 0xF00, 0x1234), WithSignal({}, kLocal + 0xF04, 0),
         WithSignal({}, Scene::ArenaOf(kEast) + 0xF0C, 7)});
    script.Copy(WithSignal({}, golden::SemaphoreAddress(golden::kSramBase, 31), 3));
    script.Copy(WithSignal({}, SemaphoreOn(kHome, 31), 4));
    script.ExpectSemaphore(31, 7);
  });
  scene.Thread(kCorner, [&](Script& script) {
    script.Apply(Op::kSemReach, 4, 0xFFFF);
    script.Copy(Bytes(kExternal + 9 + 900, kLocal + 0x800, 100));
    script.Wait(5, 2);
    script.Copy(Bytes(kLocal + 600, kLocal + 0xA00, 100));
    script.ExpectSemaphore(4, 0xFFFF);
    script.ExpectSemaphore(5, 0);
    script.ExpectCsr(golden::csr::kMeshPlace, 0x0202'0101);
    script.ExpectCsr(golden::csr::kExtSize, scene.options.edge.memory.bytes);
  });
  scene.RunAndCheck();
}

// An interrupted dma.copy has had no effect, so each signal comes exactly once.
TEST_P(Copies, WaitForAFullQueueAndTakeInterruptsMeanwhile) {
  Scene scene = NewScene({1, 1});
  scene.Fill(Scene::ArenaOf(kHome), 0x1000);
  std::uint64_t blocked = 0;
  scene.Thread(kHome, [&](Script& script) {
    const unsigned commands = scene.config.dma_queue + 3;
    script.EnableInterrupts(golden::irq::kTimer);
    for (unsigned index = 0; index < commands; ++index) {
      Descriptor copy = WithSignal(Bytes(kLocal + index, kLocal + 0x800 + 8 * index, 5),
                                   SemaphoreOn(kHome, 2), 1 << index);
      copy.rows = index == 0 ? 1500 : 1;
      const std::uint64_t pc = script.QueueCopy(copy, 1);
      if (index == scene.config.dma_queue + 1) blocked = pc;
      script.Expect(copy);
    }
    script.Wait(1, commands);
    script.WriteCsr(golden::csr::kMie, 0);
    script.ExpectSemaphore(2, (1 << commands) - 1);
  });
  scene.RunAndCheck();
  EXPECT_GE(std::ranges::count(scene.InterruptedAt(), blocked), 3);
}

// Each thread has words of its own, which it sets long before it uses them.
TEST_P(Copies, ComeFromAllThreadsAtOnce) {
  Scene scene = NewScene({1, 1});
  scene.Fill(Scene::ArenaOf(kHome), 0x2000);
  scene.Fill(kExternal, 0x1000);
  for (unsigned thread = 0; thread < scene.config.threads; ++thread) {
    scene.Thread(kHome, [&](Script& script) {
      const unsigned semaphore = script.own_semaphore();
      Descriptor copy = Bytes(kExternal + thread, kLocal + 0x800 * thread, 40 + thread);
      script.QueueCopy(copy, semaphore);
      script.Expect(copy);
      for (unsigned index = 0; index < 8; ++index) {
        copy.source = copy.destination;
        copy.destination += 71;
        script.Apply(Op::kDmaAddr, copy.source, copy.destination);
        script.Apply(Op::kDmaCopy, std::uint64_t{semaphore} << 32, 0);
        script.Expect(copy);
      }
      script.Wait(semaphore, 9);
    });
  }
  scene.RunAndCheck();
}

// Lockstep checks the products. Another node reads and writes this one's SRAM all the while.
TEST_P(Copies, ShareTheSramWithTheMxuAndTheVectorUnit) {
  constexpr std::uint32_t kBlock = 0x1000;
  constexpr std::uint64_t kProduct = kLocal + 8 * kBlock;
  Scene scene = NewScene({2, 1});
  scene.Fill(Scene::ArenaOf(kHome), 6 * kBlock);
  scene.Fill(Scene::ArenaOf(kEast), 2 * kBlock);
  scene.Fill(kExternal, 2 * kBlock);
  scene.Thread(kHome, [&](Script& script) {
    script.Apply(Op::kMxA, kLocal, 64);
    script.Apply(Op::kMxB, kLocal + 0x800, 64);
    script.Apply(Op::kMxC, kProduct, 128);
    script.Apply(Op::kMxShape, 32ULL << 32 | 32, 32);
    for (unsigned round = 0; round < 4; ++round) {
      script.Apply(Op::kMxMul, 5ULL << 32, 0);
      script.Copy(
          Bytes(round % 2 == 0 ? kExternal + 5 : kLocal + 1, kLocal + kBlock + round, 3000));
    }
    script.Wait(0, 4);
  });
  scene.Thread(kHome, [&](Script& script) {
    constexpr std::uint32_t kSetBytes = 0x0C30'72D7;  // vsetvli t0, zero, e8, m8, ta, ma
    constexpr std::uint32_t kLoad = 0x0205'0407;      // vle8.v v8, (a0)
    constexpr std::uint32_t kStore = 0x0205'8427;     // vse8.v v8, (a1)
    const std::uint32_t bytes = scene.config.vlen;
    script.WriteCsr(golden::csr::kMstatus, 1 << 9);
    script.code().Word(kSetBytes);
    for (unsigned round = 0; round < 4; ++round) {
      const std::uint64_t staged = kLocal + 2 * kBlock;
      for (unsigned part = 0; part < 4; ++part) {
        const Descriptor move =
            Bytes(kLocal + 97 * (4 * round + part), staged + part * bytes, bytes);
        script.code().LoadImmediate(Script::kA0, move.source);
        script.code().LoadImmediate(Script::kA1, move.destination);
        script.code().Word(kLoad);
        script.code().Word(kStore);
        script.Expect(move);
      }
      // It must see the last of those stores.
      script.Copy(Bytes(staged + 3 * bytes, kExternal + kBlock + 600 * round, bytes));
    }
  });
  scene.Thread(kEast, [&](Script& script) {
    const std::uint64_t home = Scene::ArenaOf(kHome);
    for (unsigned round = 0; round < 4; ++round) {
      script.List({Bytes(kLocal + round, home + 4 * kBlock + 3, kBlock),
                   Bytes(home + 4 * kBlock, kLocal + kBlock, kBlock)});
    }
  });
  scene.RunAndCheck();
}

// All threads of a 2 x 2 mesh copy at once, with a barrier after each round. In a round, a thread
// writes its own slice of one half of each memory. It reads that slice, or the other half.
class RandomCopier {
 public:
  static constexpr unsigned kThreads = 2;
  static constexpr std::uint64_t kSlice = 0x400;
  static constexpr std::uint64_t kHalf = 4 * kThreads * kSlice;
  static constexpr std::array kNodes = {kHome, kEast, kSouth, kCorner};

  RandomCopier(Script& script, Dice& dice, unsigned slice, unsigned round)
      : script_(script),
        dice_(dice),
        slice_(round % 2 * kHalf + slice * kSlice),
        other_half_((1 - round % 2) * kHalf) {}

  // Returns what it queued, in order.
  Descriptors Round() {
    Descriptors all;
    const unsigned commands = dice_.Between(1, 3);
    for (unsigned command = 0; command < commands; ++command) {
      Descriptors list(dice_.Between(1, 4));
      std::ranges::generate(list, [&] { return Choose(); });
      if (list.size() == 1) {
        script_.QueueCopy(list[0], script_.own_semaphore());
      } else {
        script_.QueueList(list, script_.own_semaphore());
      }
      all.insert(all.end(), list.begin(), list.end());
    }
    script_.Wait(script_.own_semaphore(), commands);
    return all;
  }

 private:
  std::uint64_t Memory() {
    if (dice_.OneIn(3)) return kLocal;
    return dice_.OneIn(3) ? kExternal : Scene::ArenaOf(kNodes[dice_.Below(kNodes.size())]);
  }

  // It lies in 512 bytes on either side.
  Descriptor Choose() {
    const auto below = [&](std::uint32_t limit) -> std::uint16_t { return dice_.Below(limit); };
    Descriptor d = {.source_stride = below(60),
                    .destination_stride = below(50),
                    .bytes = below(70),
                    .rows = below(6),
                    .left = below(20),
                    .right = below(20),
                    .top = below(2),
                    .bottom = below(3),
                    .table_rows = 6};
    d.mode = dice_.Pick({0U, kPad, kGather, kScatter, kPad | kGather});
    if (dice_.OneIn(3)) d = Bytes(0, 0, below(449));
    std::vector<std::uint32_t> indices(d.IndexCount());
    for (std::uint32_t& index : indices) index = below(d.table_rows);
    d.indices = indices.empty() ? 0 : script_.Indices(indices);

    // A descriptor may overlap those before it only if it shares nothing with them that is written.
    const std::uint64_t part = dice_.Below(2) * kSlice / 2;
    const bool reads_own = dice_.OneIn(3);
    d.destination = Memory() + slice_ + part + below(50);
    d.source = Memory() + (reads_own ? slice_ + kSlice / 2 - part + below(50)
                                     : other_half_ + below(kHalf - kSlice / 2));
    if (!reads_own && !written_[part != 0 ? 1 : 0]) d.mode |= kOverlap;
    written_[part != 0 ? 1 : 0] = true;
    return d;
  }

  Script& script_;
  Dice& dice_;
  std::uint64_t slice_;
  std::uint64_t other_half_;
  std::array<bool, 2> written_{};  // The parts of the slice.
};

using RandomCopies = DmaSuite;

TEST_P(RandomCopies, GiveThePlainLoopsResultsOnFourNodes) {
  constexpr unsigned kRounds = 6;
  constexpr unsigned kBarrier = 0;
  constexpr unsigned kMembers = RandomCopier::kNodes.size() * RandomCopier::kThreads;
  for (unsigned index = 0; index < 2 && !HasFailure(); ++index) {
    Scene scene = NewScene({2, 2}, index);
    scene.options.edge.memory.stall_chance = index % 2 * 0.3;
    scene.options.edge.memory.stall_seed = scene.dice.Bits();
    scene.Fill(kExternal, 2 * RandomCopier::kHalf);
    Descriptors arrival;
    for (const Stop stop : RandomCopier::kNodes) {
      scene.Fill(Scene::ArenaOf(stop), 2 * RandomCopier::kHalf);
      arrival.push_back(WithSignal({}, SemaphoreOn(stop, kBarrier), 1));
    }
    std::array<std::vector<std::pair<Stop, Descriptors>>, kRounds> queued;
    for (unsigned member = 0; member < kMembers; ++member) {
      const Stop stop = RandomCopier::kNodes[member / RandomCopier::kThreads];
      scene.Thread(stop, [&](Script& script) {
        for (unsigned round = 0; round < kRounds; ++round) {
          queued[round].emplace_back(stop, RandomCopier(script, scene.dice, member, round).Round());
          // Rounds take turns between two semaphores, so an early arrival counts for its own.
          for (Descriptor& each : arrival) each.signal = each.signal / 128 * 128 + round % 2 * 64;
          script.List(arrival);
          script.Apply(Op::kSemReach, kBarrier + round % 2, kMembers * (round / 2 + 1));
        }
      });
    }
    for (const auto& round : queued) {
      for (const auto& [stop, descriptors] : round) {
        for (const Descriptor& descriptor : descriptors) scene.Expect(stop, descriptor);
      }
    }
    scene.RunAndCheck();
  }
}

INSTANTIATE_TEST_SUITE_P(Dma, Sweep, DmaSuite::Parameters(), DmaSuite::Name);
INSTANTIATE_TEST_SUITE_P(Dma, Copies, DmaSuite::Parameters(), DmaSuite::Name);
INSTANTIATE_TEST_SUITE_P(Dma, RandomCopies, DmaSuite::Parameters(), DmaSuite::Name);

}  // namespace
}  // namespace d1::test

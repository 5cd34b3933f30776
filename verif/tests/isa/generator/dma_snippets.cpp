// DMA within one node: straight through its SRAM, and by way of its own router.
#include <array>
#include <bit>

#include "verif/golden/csr_numbers.h"
#include "verif/golden/mesh/address.h"
#include "verif/tests/isa/generator/layout.h"
#include "verif/tests/isa/generator/thread_writer.h"

namespace d1::test {

namespace dma_mode = golden::dma_mode;
using golden::Descriptor;

// Data amid the code. Returns its address.
std::uint32_t ThreadWriter::Embed(std::span<const std::uint32_t> words, unsigned alignment) {
  const Label past = code_.NewLabel();
  code_.Jump(past);
  while (code_.pc() % alignment != 0) code_.Word(0);
  const std::uint32_t address = code_.pc();
  for (const std::uint32_t word : words) code_.Word(word);
  code_.Bind(past);
  return address;
}

// It writes only the thread's scratch area, which other snippets use meanwhile. At times an index
// is too large.
Descriptor ThreadWriter::ChooseCopy() {
  constexpr unsigned kMostRows = 4;
  const std::uint64_t scratch = layout::ThreadData(thread_) + layout::kScratch;
  const auto either_way = [&](std::uint64_t address) {
    return dice_.OneIn(3) ? address - golden::kSramBase + golden::NodeAddress({}) : address;
  };
  const auto below = [&](std::uint32_t limit) -> std::uint16_t { return dice_.Below(limit); };
  Descriptor d = {.source = either_way(scratch - below(256) + below(256)),
                  .destination = either_way(scratch + below(128)),
                  .source_stride = below(64),
                  .destination_stride = below(48),
                  .bytes = below(dice_.Pick({4, 80})),
                  .rows = below(kMostRows + 1),
                  .left = below(10),
                  .right = below(10),
                  .top = below(2),
                  .bottom = below(2),
                  .table_rows = kMostRows};
  d.mode = dice_.Pick({0U, dma_mode::kPad, dma_mode::kGather, dma_mode::kScatter,
                       dma_mode::kPad | dma_mode::kGather, dma_mode::kStream});
  d.mode |= (dice_.OneIn(2) ? dma_mode::kOverlap : 0) | dice_.Bits() << dma_mode::kAmountShift;
  if (d.IndexCount() != 0) {
    std::vector<std::uint32_t> indices(d.rows);
    for (std::uint32_t& index : indices) index = below(kMostRows + 1);
    d.indices = Embed(indices, 4);
  }
  if (dice_.OneIn(2)) {
    const unsigned semaphore = dice_.Between(layout::kFirstFreeSemaphore, 31);
    d.signal = either_way(dice_.OneIn(2) ? golden::SemaphoreAddress(golden::kSramBase, semaphore)
                                         : scratch + 4 * below(16));
  }
  return d;
}

void ThreadWriter::QueueCopy(const Descriptor& descriptor) {
  const auto words = std::bit_cast<golden::DescriptorWords>(descriptor);
  Apply(Op::kDmaAddr, words[0], words[1]);
  Apply(Op::kDmaShape, words[2], words[3]);
  Apply(Op::kDmaExtra, words[4], words[5]);
  const std::uint64_t semaphore = dice_.Integer() << 5 | layout::MatrixSemaphore(thread_);
  Apply(Op::kDmaCopy, semaphore << 32 | descriptor.mode, descriptor.signal);
}

// A store to the source, a copy, a list that is at times queued until the queue is full, and other
// work meanwhile. The copy may end a reservation.
void ThreadWriter::Copies() {
  const unsigned semaphore = layout::MatrixSemaphore(thread_);
  std::uint32_t list = 0;
  for (unsigned count = dice_.Below(3); count > 0; --count) {
    Descriptor descriptor = ChooseCopy();
    descriptor.next = list == 0 && dice_.OneIn(8) ? code_.pc() | 4 : list;
    list = Embed(std::bit_cast<std::array<std::uint32_t, 16>>(descriptor), sizeof descriptor);
  }
  const Descriptor copy = ChooseCopy();
  const auto local = [](std::uint64_t address) {
    return golden::kSramBase + address % golden::kRegionBytes;
  };
  const std::uint64_t reserved = local(copy.destination) / 8 * 8;
  if (local(copy.source) >= layout::ThreadData(thread_) + layout::kScratch) {
    code_.S(Op::kSb, Source(), Holding(local(copy.source)), 0);
  }
  code_.R(Op::kLrD, Destination(), Holding(reserved));
  QueueCopy(copy);
  const unsigned lists = dice_.Pick({0, 1, 1, 6});
  const Reg first = Holding(list);
  const Reg number = Holding(dice_.Integer() << 5 | semaphore, first);
  for (unsigned count = 0; count < lists; ++count) code_.R(Op::kDmaList, kZero, first, number);
  Snippets(8);
  if (dice_.OneIn(2)) Apply(Op::kSemReach, semaphore, 1 + lists);
  Apply(Op::kSemWait, semaphore, 1 + lists);
  code_.R(Op::kScD, Destination(), Holding(reserved), Source());
  code_.I(Op::kCsrrs, Destination(), kZero, golden::csr::kDmaFault);
}

void ThreadWriter::RefusedCopy() {
  const std::uint64_t end = golden::kSramBase + options_.sram_bytes;
  if (dice_.OneIn(6)) {
    const auto address = dice_.Pick<std::uint64_t>(
        {end, end - 32, end - 64 + (1ULL << dice_.Between(28, 63)), golden::NodeAddress({})});
    return Apply(Op::kDmaList, address, dice_.Integer());
  }
  // What this refuses, so does a node with any size of external memory.
  const golden::Config config = {.sram_bytes = options_.sram_bytes,
                                 .place = {.external_bytes = golden::kNodeBase}};
  const auto sound = std::bit_cast<golden::DescriptorWords>(ChooseCopy());
  golden::DescriptorWords words{};
  do {
    words = sound;
    std::uint64_t& spoiled = words[dice_.Below(words.size())];
    spoiled = dice_.Pick({spoiled ^ 1, spoiled ^ std::uint64_t{1} << dice_.Below(64),
                          end - dice_.Below(8), dice_.Integer()});
  } while (golden::DescriptorRefusal(std::bit_cast<Descriptor>(words), config) == 0);
  QueueCopy(std::bit_cast<Descriptor>(words));
}

}  // namespace d1::test

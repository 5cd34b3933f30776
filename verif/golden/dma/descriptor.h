// The descriptor of docs/dma.md: its fields, its checks and the bytes that it moves.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "verif/golden/config.h"

namespace d1::golden {

namespace dma_mode {
inline constexpr std::uint32_t kPad = 1 << 0;
inline constexpr std::uint32_t kGather = 1 << 1;
inline constexpr std::uint32_t kScatter = 1 << 2;
inline constexpr std::uint32_t kStream = 1 << 3;
inline constexpr std::uint32_t kOverlap = 1 << 4;
inline constexpr unsigned kAmountShift = 16;
}  // namespace dma_mode

// The reasons in mtval and dmafault.
namespace dma_fault {
inline constexpr std::uint8_t kMode = 0x01;
inline constexpr std::uint8_t kSource = 0x11;
inline constexpr std::uint8_t kDestination = 0x21;
inline constexpr std::uint8_t kIndices = 0x31;
inline constexpr std::uint8_t kIndex = 0x32;
inline constexpr std::uint8_t kDescriptor = 0x41;
inline constexpr std::uint8_t kSignal = 0x51;
// Plus the outcome:
inline constexpr std::uint8_t kReadFailed = 0x18;
inline constexpr std::uint8_t kWriteFailed = 0x28;
inline constexpr std::uint8_t kSignalFailed = 0x58;
}  // namespace dma_fault

// A run of bytes that a descriptor writes.
struct DmaSpan {
  std::uint64_t destination = 0;
  std::uint64_t bytes = 0;
  std::optional<std::uint64_t> source = std::nullopt;  // Nothing for padding.
};

// Laid out as in memory.
struct Descriptor {
  std::uint64_t source = 0;
  std::uint64_t destination = 0;
  std::uint32_t source_stride = 0;
  std::uint32_t destination_stride = 0;
  std::uint32_t bytes = 0;
  std::uint32_t rows = 0;
  std::uint16_t left = 0;
  std::uint16_t right = 0;
  std::uint16_t top = 0;
  std::uint16_t bottom = 0;
  std::uint32_t indices = 0;
  std::uint32_t table_rows = 0;
  std::uint64_t signal = 0;
  std::uint32_t mode = 0;
  std::uint32_t next = 0;

  [[nodiscard]] bool Has(std::uint32_t mode_bits) const { return (mode & mode_bits) != 0; }
  [[nodiscard]] std::uint32_t Amount() const { return mode >> dma_mode::kAmountShift; }
  // How many indices it reads.
  [[nodiscard]] std::uint32_t IndexCount() const {
    return Has(dma_mode::kGather | dma_mode::kScatter) && bytes != 0 ? rows : 0;
  }
};

using DescriptorWords = std::array<std::uint64_t, 8>;
static_assert(sizeof(Descriptor) == sizeof(DescriptorWords));

// The reason for which a descriptor, or the address of one, is refused; or 0.
std::uint8_t DescriptorRefusal(const Descriptor& descriptor, const Config& config);
std::uint8_t DescriptorAddressRefusal(std::uint64_t address, const Config& config);

// Goes through the bytes of an accepted descriptor in the order in which they are written.
class DescriptorWalk {
 public:
  explicit DescriptorWalk(const Descriptor& descriptor);

  [[nodiscard]] const Descriptor& descriptor() const { return descriptor_; }
  [[nodiscard]] bool Done() const { return row_ == rows_; }

  // The number of the index that the walk needs before it can go on, if any.
  [[nodiscard]] std::optional<std::uint32_t> WantedIndex() const;
  // False, with no effect, if the index is refused.
  bool GiveIndex(std::uint32_t index);

  // These need a walk that is not done and wants no index. A span has at least one byte, and
  // that of a stream is always at the descriptor's destination.
  [[nodiscard]] DmaSpan Span() const;
  void Advance(std::uint64_t bytes);

 private:
  [[nodiscard]] bool InDataRow() const { return row_ - descriptor_.top < descriptor_.rows; }

  Descriptor descriptor_;  // With no padding unless the mode asks for it.
  std::uint64_t width_;    // Of the destination, as are the next three.
  std::uint64_t rows_;
  std::uint64_t row_ = 0;
  std::uint64_t column_ = 0;
  std::optional<std::uint32_t> index_;  // This row's.
};

// What dma.copy or dma.list queues.
struct DmaCommand {
  std::optional<Descriptor> descriptor = std::nullopt;  // Of dma.copy.
  std::uint32_t list = 0;
  unsigned semaphore = 0;
};

}  // namespace d1::golden

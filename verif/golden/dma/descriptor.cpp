#include "verif/golden/dma/descriptor.h"

#include <algorithm>

#include "verif/golden/mesh/address.h"

namespace d1::golden {
namespace {

using dma_mode::kAmountShift, dma_mode::kGather, dma_mode::kOverlap, dma_mode::kPad,
    dma_mode::kScatter, dma_mode::kStream;

Descriptor WithoutUnusedPadding(Descriptor d) {
  if (!d.Has(kPad)) d.left = d.right = d.top = d.bottom = 0;
  return d;
}

std::uint64_t PaddedWidth(const Descriptor& d) { return std::uint64_t{d.bytes} + d.left + d.right; }
std::uint64_t PaddedRows(const Descriptor& d) { return std::uint64_t{d.rows} + d.top + d.bottom; }

bool IsListedMode(const Descriptor& d) {
  constexpr std::uint32_t kListed =
      kPad | kGather | kScatter | kStream | kOverlap | ~0U << kAmountShift;
  return !d.Has(~kListed) && !(d.Has(kScatter) && d.Has(kPad | kGather | kStream)) &&
         !(d.Has(kStream) && d.Has(kPad));
}

bool InOwnSram(std::uint64_t address, std::uint64_t length, const Config& config) {
  return RegionOf(address) == Region::kOwnNode && address - kSramBase + length <= config.sram_bytes;
}

bool IsNodeOfMesh(std::uint64_t address, const Place& place) {
  return place.HasNode(StopOf(address, place.stop()));
}

bool InOneMemory(std::uint64_t address, std::uint64_t length, const Config& config) {
  const std::uint64_t end_in_region = address % kRegionBytes + length;
  switch (RegionOf(address)) {
    case Region::kOwnNode:
    case Region::kNode:
      return IsNodeOfMesh(address, config.place) && end_in_region <= config.sram_bytes;
    case Region::kExternal:
      return IsExternal(address, length, config.place.external_bytes);
    case Region::kDevices:
      return end_in_region <= kRegionBytes;
    case Region::kOtherChip:
      return OffsetOf(address) + length <= kChipBytes;
    default:
      return false;
  }
}

// There is at least one row.
bool RowsInOneMemory(std::uint64_t address, std::uint64_t rows, std::uint64_t stride,
                     std::uint64_t width, const Config& config) {
  const bool exceeds_any_memory = stride != 0 && rows - 1 > kChipBytes / stride;
  return !exceeds_any_memory && InOneMemory(address, (rows - 1) * stride + width, config);
}

bool IsSignalAddress(std::uint64_t address, const Config& config) {
  return address % 4 == 0 && (InOneMemory(address, 4, config) ||
                              (IsNodeOfMesh(address, config.place) && IsSemaphore(address, 4)));
}

}  // namespace

std::uint8_t DescriptorRefusal(const Descriptor& descriptor, const Config& config) {
  const Descriptor d = WithoutUnusedPadding(descriptor);
  const std::uint64_t table_rows = std::max(d.table_rows, 1U);
  if (!IsListedMode(d)) return dma_fault::kMode;
  if (d.bytes != 0 && d.rows != 0 &&
      !RowsInOneMemory(d.source, d.Has(kGather) ? table_rows : d.rows, d.source_stride, d.bytes,
                       config)) {
    return dma_fault::kSource;
  }
  if (PaddedWidth(d) != 0 && PaddedRows(d) != 0 &&
      !RowsInOneMemory(d.destination, d.Has(kScatter) ? table_rows : PaddedRows(d),
                       d.destination_stride, PaddedWidth(d), config)) {
    return dma_fault::kDestination;
  }
  if (d.IndexCount() != 0 && (d.indices % 4 != 0 || !InOwnSram(d.indices, 4ULL * d.rows, config))) {
    return dma_fault::kIndices;
  }
  return d.signal == 0 || IsSignalAddress(d.signal, config) ? 0 : dma_fault::kSignal;
}

std::uint8_t DescriptorAddressRefusal(std::uint64_t address, const Config& config) {
  const bool fits =
      address % sizeof(Descriptor) == 0 && InOwnSram(address, sizeof(Descriptor), config);
  return fits ? 0 : dma_fault::kDescriptor;
}

DescriptorWalk::DescriptorWalk(const Descriptor& descriptor)
    : descriptor_(WithoutUnusedPadding(descriptor)),
      width_(PaddedWidth(descriptor_)),
      rows_(width_ == 0 ? 0 : PaddedRows(descriptor_)) {}

std::optional<std::uint32_t> DescriptorWalk::WantedIndex() const {
  if (index_ || descriptor_.IndexCount() == 0 || !InDataRow()) return std::nullopt;
  return row_ - descriptor_.top;
}

bool DescriptorWalk::GiveIndex(std::uint32_t index) {
  if (index < descriptor_.table_rows) index_ = index;
  return index_.has_value();
}

DmaSpan DescriptorWalk::Span() const {
  const Descriptor& d = descriptor_;
  const std::uint64_t destination_row = d.Has(kScatter) ? *index_ : row_;
  const std::uint64_t destination =
      d.destination + (d.Has(kStream) ? 0 : destination_row * d.destination_stride + column_);
  const std::uint64_t data_end = std::uint64_t{d.left} + d.bytes;
  if (!InDataRow() || column_ >= data_end) return {destination, width_ - column_};
  if (column_ < d.left) return {destination, d.left - column_};
  const std::uint64_t source_row = d.Has(kGather) ? *index_ : row_ - d.top;
  return {destination, data_end - column_,
          d.source + source_row * d.source_stride + column_ - d.left};
}

void DescriptorWalk::Advance(std::uint64_t bytes) {
  column_ += bytes;
  if (column_ == width_) {
    column_ = 0;
    index_.reset();
    ++row_;
  }
}

}  // namespace d1::golden

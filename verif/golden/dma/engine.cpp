#include "verif/golden/dma/engine.h"

#include <algorithm>
#include <array>
#include <bit>

#include "verif/golden/mesh/packet.h"
#include "verif/golden/step.h"

namespace d1::golden {

DmaStep DmaEngine::Step() {
  step_ = {};
  if (!walk_) {
    TakeDescriptor();
  } else if (!walk_->Done()) {
    MovePiece();
  } else {
    Signal();
  }
  return step_;
}

// The queued command keeps what is left of it.
void DmaEngine::TakeDescriptor() {
  DmaCommand& command = state_.dma_queue.front();
  if (command.descriptor) {
    walk_.emplace(*command.descriptor);
    command.descriptor.reset();
    return;
  }
  if (command.list == 0) return Complete(0);
  if (const std::uint8_t reason = DescriptorAddressRefusal(command.list, state_.config)) {
    return Complete(reason);
  }
  const auto descriptor =
      std::bit_cast<Descriptor>(state_.sram.Load<DescriptorWords>(command.list));
  if (const std::uint8_t reason = DescriptorRefusal(descriptor, state_.config)) {
    return Complete(reason);
  }
  command.list = descriptor.next;
  walk_.emplace(descriptor);
}

void DmaEngine::MovePiece() {
  if (const auto number = walk_->WantedIndex()) {
    const auto index = state_.sram.Load<std::uint32_t>(walk_->descriptor().indices + 4 * *number);
    if (!walk_->GiveIndex(index)) return Complete(dma_fault::kIndex);
  }
  const DmaSpan span = walk_->Span();
  const Stop here = state_.config.place.stop();
  std::array<std::uint8_t, kPacketBytes> buffer{};
  const std::span<std::uint8_t> piece = std::span(buffer).first(std::min<std::uint64_t>(
      {span.bytes, LongestAccess(span.destination), LongestAccess(span.source.value_or(0))}));
  walk_->Advance(piece.size());

  if (const auto source = span.source; source && RegionOf(*source) == Region::kOwnNode) {
    std::ranges::copy(state_.sram.Read(*source, piece.size()), piece.begin());
  } else if (source &&
             !Succeeded(fabric_.Read(here, *source, piece), *source, dma_fault::kReadFailed)) {
    return;
  }
  if (RegionOf(span.destination) == Region::kOwnNode) {
    state_.sram.Write(span.destination, piece);
  } else if (!Succeeded(fabric_.Write(here, span.destination, piece), span.destination,
                        dma_fault::kWriteFailed)) {
    return;
  }
  step_.bytes = piece.size();
}

void DmaEngine::Signal() {
  const std::uint64_t address = walk_->descriptor().signal;
  const auto amount = std::bit_cast<std::array<std::uint8_t, 4>>(walk_->descriptor().Amount());
  walk_.reset();
  if (address != 0) {
    step_.signalled = Succeeded(fabric_.Write(state_.config.place.stop(), address, amount), address,
                                dma_fault::kSignalFailed);
  }
}

// Otherwise the command is over, or never will be.
bool DmaEngine::Succeeded(std::optional<Outcome> outcome, std::uint64_t address,
                          std::uint8_t reason) {
  if (!outcome) {
    lost_ = address;
  } else if (*outcome != Outcome::kDone) {
    Complete(reason + static_cast<std::uint8_t>(*outcome));
  }
  return outcome == Outcome::kDone;
}

void DmaEngine::Complete(std::uint8_t fault) {
  walk_.reset();
  step_.completed = true;
  CompleteDma(state_, fault);
}

}  // namespace d1::golden

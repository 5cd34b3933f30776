#include "verif/lockstep/mesh/dma_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace d1::lockstep {

DmaPlan::DmaPlan(const golden::State& state, const golden::DmaCommand& command)
    : state_(state), next_(command.list) {
  if (command.descriptor) entries_.push_back({golden::DescriptorWalk(*command.descriptor)});
}

bool DmaPlan::OnListRead(std::uint64_t line) {
  const auto holds = [&](std::uint64_t address) {
    return address - line < state_.config.line_bytes;
  };
  const auto entry = std::ranges::find_if(entries_, &Entry::WantsIndex);
  if (entry != entries_.end() && holds(entry->IndexAddress())) {
    entry->indices.push_back(state_.sram.Load<std::uint32_t>(entry->IndexAddress()));
    ++entry->indices_read;
  } else if (next_ != 0 && holds(next_ + next_read_)) {
    ReadPartOfDescriptor();
  } else {
    return false;
  }
  Peek();  // So that descriptors with nothing to do do not pile up.
  return true;
}

void DmaPlan::ReadPartOfDescriptor() {
  std::ranges::copy(state_.sram.Read(next_ + next_read_, state_.config.flit_bytes),
                    next_bytes_.begin() + next_read_);
  next_read_ = (next_read_ + state_.config.flit_bytes) % next_bytes_.size();
  if (next_read_ != 0) return;

  const auto descriptor = std::bit_cast<golden::Descriptor>(next_bytes_);
  bad_descriptor_ = golden::DescriptorRefusal(descriptor, state_.config);
  if (bad_descriptor_ == 0) {
    entries_.push_back({golden::DescriptorWalk(descriptor)});
    if (descriptor.next != 0) {
      bad_descriptor_ = golden::DescriptorAddressRefusal(descriptor.next, state_.config);
    }
  }
  next_ = bad_descriptor_ == 0 ? descriptor.next : 0;
}

std::optional<DmaPlan::Step> DmaPlan::Peek() {
  for (; !entries_.empty() && !bad_index_; entries_.pop_front(), ++finished_) {
    Entry& entry = entries_.front();
    const golden::Descriptor& descriptor = entry.walk.descriptor();
    if (entry.walk.WantedIndex()) {
      if (entry.indices.empty()) break;
      bad_index_ = !entry.walk.GiveIndex(entry.indices.front());
      entry.indices.pop_front();
      if (bad_index_) break;
    }
    if (!entry.walk.Done()) {
      return Step{.span = entry.walk.Span(),
                  .descriptor = finished_,
                  .overlaps = descriptor.Has(golden::dma_mode::kOverlap),
                  .streams = descriptor.Has(golden::dma_mode::kStream)};
    }
    if (descriptor.signal != 0 && !entry.signalled) {
      return Step{
          .span = {descriptor.signal, 4}, .descriptor = finished_, .signal = descriptor.Amount()};
    }
  }
  return std::nullopt;
}

void DmaPlan::Advance(std::uint64_t bytes) {
  Entry& entry = entries_.front();
  if (entry.walk.Done()) {
    entry.signalled = true;
  } else {
    entry.walk.Advance(bytes);
  }
}

std::string DmaPlan::WantedRead() const {
  if (const auto entry = std::ranges::find_if(entries_, &Entry::WantsIndex);
      entry != entries_.end()) {
    return fmt::format("a read of the index at {:#x}", entry->IndexAddress());
  }
  return next_ != 0 ? fmt::format("a read of the descriptor at {:#x}", next_ + next_read_) : "none";
}

}  // namespace d1::lockstep

// All that one DMA command must write, in order. It learns a list's descriptors and indices from
// the golden memory at the moments at which the RTL reads them.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "verif/golden/dma/descriptor.h"
#include "verif/golden/state.h"

namespace d1::lockstep {

class DmaPlan {
 public:
  struct Step {
    golden::DmaSpan span;
    std::uint64_t descriptor = 0;  // Its number within the command.
    bool overlaps = false;
    bool streams = false;
    std::optional<std::uint32_t> signal = std::nullopt;  // The amount.
  };

  DmaPlan(const golden::State& state, const golden::DmaCommand& command);

  // False unless the line at this address holds the next index, or the next part of a descriptor.
  bool OnListRead(std::uint64_t line);

  // Nothing once the plan has ended, or while it needs a read of the list.
  std::optional<Step> Peek();
  // Past that many bytes of the step that Peek gave.
  void Advance(std::uint64_t bytes);

  // These are up to date after a Peek.
  [[nodiscard]] bool Ended() const { return bad_index_ || (entries_.empty() && next_ == 0); }
  [[nodiscard]] std::uint8_t Refusal() const {
    return bad_index_ ? golden::dma_fault::kIndex : bad_descriptor_;
  }

  // For messages: what OnListRead would take.
  [[nodiscard]] std::string WantedRead() const;

 private:
  struct Entry {
    golden::DescriptorWalk walk;
    std::deque<std::uint32_t> indices = {};  // Read, and not yet used.
    std::uint32_t indices_read = 0;
    bool signalled = false;

    [[nodiscard]] bool WantsIndex() const { return indices_read < walk.descriptor().IndexCount(); }
    [[nodiscard]] std::uint64_t IndexAddress() const {
      return walk.descriptor().indices + 4ULL * indices_read;
    }
  };

  void ReadPartOfDescriptor();

  const golden::State& state_;
  std::deque<Entry> entries_;
  std::uint64_t finished_ = 0;  // Descriptors before the first entry.

  std::uint32_t next_;  // The descriptor to be read, or 0.
  std::array<std::uint8_t, sizeof(golden::Descriptor)> next_bytes_{};
  unsigned next_read_ = 0;

  std::uint8_t bad_descriptor_ = 0;
  bool bad_index_ = false;
};

}  // namespace d1::lockstep

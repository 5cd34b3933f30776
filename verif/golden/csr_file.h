// What each CSR reads as, and what a write to it keeps.
#pragma once

#include <cstdint>
#include <optional>

#include "verif/golden/state.h"

namespace d1::golden {

// Nothing if an access to this number is illegal now. Reading has no side effect.
std::optional<std::uint64_t> ReadCsr(const State& state, const Thread& thread, unsigned number);

// The CSR must be readable, and its number not a read-only one.
void WriteCsr(State& state, Thread& thread, unsigned number, std::uint64_t value);

// Whether the value depends on timing or on bit flips, which the model cannot know of the RTL.
bool IsInputCsr(unsigned number);

}  // namespace d1::golden

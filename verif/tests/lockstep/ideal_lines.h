// The records of a faultless SRAM's wide ports.
#pragma once

#include <cstdint>
#include <deque>
#include <span>

#include "verif/golden/state.h"
#include "verif/lockstep/records.h"

namespace d1::test {

using Lines = std::deque<lockstep::LineRecord>;

// The writes that put these bytes in place.
void AppendLines(const golden::State& state, Lines& lines, std::uint64_t address,
                 std::span<const std::uint8_t> bytes);

// Of the line that holds the address.
lockstep::LineRecord ReadLine(const golden::State& state, std::uint64_t address);

// Makes the first write, and removes it.
lockstep::LineRecord WriteLine(golden::State& state, Lines& lines);

}  // namespace d1::test

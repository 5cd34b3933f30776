#include "verif/tests/lockstep/ideal_lines.h"

namespace d1::test {

using golden::kSramBase;
using lockstep::LineRecord;

void AppendLines(const golden::State& state, Lines& lines, std::uint64_t address,
                 std::span<const std::uint8_t> bytes) {
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    const unsigned lane = (address + index) % state.config.line_bytes;
    if (index == 0 || lane == 0) {
      lines.push_back({true, static_cast<std::uint32_t>(address + index - lane - kSramBase)});
    }
    lines.back().mask |= 1ULL << lane;
    lines.back().data[lane] = bytes[index];
  }
}

LineRecord ReadLine(const golden::State& state, std::uint64_t address) {
  const unsigned size = state.config.line_bytes;
  Lines lines;
  AppendLines(state, lines, address / size * size, state.sram.Read(address / size * size, size));
  return lines.front();
}

LineRecord WriteLine(golden::State& state, Lines& lines) {
  const LineRecord line = lines.front();
  lines.pop_front();
  for (unsigned lane = 0; lane < state.config.line_bytes; ++lane) {
    if ((line.mask >> lane & 1) != 0) {
      state.sram.Write(kSramBase + line.offset + lane, std::span(line.data).subspan(lane, 1));
    }
  }
  return line;
}

}  // namespace d1::test

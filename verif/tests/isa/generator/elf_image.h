// The least ELF file that d1sim and QEMU both run.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace d1::test {

// One segment, loaded and entered at the base of SRAM, and HTIF's two symbols.
std::vector<std::uint8_t> MakeElf(std::span<const std::uint8_t> memory, std::uint64_t tohost,
                                  std::uint64_t fromhost);

}  // namespace d1::test

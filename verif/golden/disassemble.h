// Instructions, registers and traps as text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace d1::golden {

// Such as "addi sp, sp, -16", with no pseudo-instructions and with absolute branch targets. An
// encoding that the node lacks is ".word 0x...".
std::string Disassemble(std::uint32_t bits, std::uint64_t pc);

// The ABI name. 0-31 are x registers, 32-63 f registers.
std::string_view RegisterName(unsigned number);

// Such as "bf16", for a format of the custom conversions.
std::string_view FormatName(unsigned format);

// Such as "mstatus", or "0x123" if the node has no such CSR.
std::string CsrName(unsigned number);

// Such as "illegal instruction" or "timer interrupt".
std::string_view CauseName(std::uint64_t mcause);

}  // namespace d1::golden

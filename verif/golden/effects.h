// What one step of a thread did.
#pragma once

#include <cstdint>

namespace d1::golden {

// Values of mcause.
namespace cause {
inline constexpr std::uint64_t kMisalignedJump = 0;
inline constexpr std::uint64_t kFetchFault = 1;
inline constexpr std::uint64_t kIllegalInstruction = 2;
inline constexpr std::uint64_t kBreakpoint = 3;
inline constexpr std::uint64_t kMisalignedLoad = 4;
inline constexpr std::uint64_t kLoadFault = 5;
inline constexpr std::uint64_t kMisalignedStore = 6;
inline constexpr std::uint64_t kStoreFault = 7;
inline constexpr std::uint64_t kEnvironmentCall = 11;
inline constexpr std::uint64_t kMatrixRefused = 24;
inline constexpr std::uint64_t kDmaRefused = 25;
inline constexpr std::uint64_t kInterrupt = 1ULL << 63;
inline constexpr std::uint64_t kSoftwareInterrupt = kInterrupt | 3;
inline constexpr std::uint64_t kTimerInterrupt = kInterrupt | 7;
inline constexpr std::uint64_t kMemoryErrorInterrupt = kInterrupt | 16;
inline constexpr std::uint64_t kDmaFaultInterrupt = kInterrupt | 17;
}  // namespace cause

// A scalar access. An atomic both reads and writes; an sc that fails does neither.
struct Access {
  std::uint64_t address = 0;
  std::uint64_t written = 0;  // In the low `size` bytes.
  std::uint8_t size = 0;      // Zero if the instruction made no access.
  bool reads = false;
  bool writes = false;
};

struct Effects {
  enum class Kind : std::uint8_t {
    kRetired,
    kTrapped,  // An exception or an interrupt.
    kWaiting,  // It sleeps for a semaphore or for the DMA queue, and had no effect.
    kIssued,   // A vector operation is yet to retire; only Issue gives this.
  };

  Kind kind = Kind::kRetired;
  bool writes = false;  // A register other than x0.
  std::uint8_t rd = 0;  // 0-31 are x registers, 32-63 f registers.
  std::uint8_t fflags = 0;
  std::uint8_t cflags = 0;
  bool csr_written = false;
  std::uint32_t instruction = 0;  // Zero after a fetch fault, and for an interrupt.
  std::uint64_t pc = 0;
  std::uint64_t value = 0;  // Of rd; after a trap, of mtval.
  std::uint64_t cause = 0;  // Of a trap.
  Access access;
};

}  // namespace d1::golden

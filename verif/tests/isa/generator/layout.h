// Where a random program keeps things. The data comes first, behind a jump to the code.
#pragma once

#include <cstdint>

#include "verif/golden/config.h"

namespace d1::test::layout {

inline constexpr std::uint64_t kSharedWords = golden::kSramBase + 0x40;
inline constexpr unsigned kSharedBytes = 32;
inline constexpr std::uint64_t kTohost = golden::kSramBase + 0x80;
inline constexpr std::uint64_t kFromhost = kTohost + 8;

// Offsets from a thread's data register.
inline constexpr int kIntegers = -2048;  // 128 constants of 8 bytes.
inline constexpr int kFloats = -1024;    // 224 constants of 4 bytes.
inline constexpr int kLinks = -128;      // A return address for each depth of call.
inline constexpr int kScratch = 0;
inline constexpr int kScratchBytes = 512;
inline constexpr int kMatrices = 512;  // Three areas: operands, and two for results.
inline constexpr int kMatrixBytes = 1536;
inline constexpr int kEnd = kMatrices + 3 * kMatrixBytes;

constexpr std::uint64_t ThreadStart(unsigned thread) {
  return golden::kSramBase + 0x1000 + thread * std::uint64_t{kEnd - kIntegers};
}
constexpr std::uint64_t ThreadData(unsigned thread) { return ThreadStart(thread) - kIntegers; }

// The semaphores that belong to a thread, and those that any thread may change.
constexpr unsigned BarrierSemaphore(unsigned thread) { return thread; }
constexpr unsigned PrivateSemaphore(unsigned thread) { return 8 + thread; }
constexpr unsigned MatrixSemaphore(unsigned thread) { return 16 + thread; }  // DMA too.
inline constexpr unsigned kFirstFreeSemaphore = 24;

}  // namespace d1::test::layout

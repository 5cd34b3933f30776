// The architectural state of a node. step.h advances it, for Node and for the lockstep checker.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "verif/golden/config.h"
#include "verif/golden/counters.h"
#include "verif/golden/decode_cache.h"
#include "verif/golden/dma/descriptor.h"
#include "verif/golden/instruction.h"
#include "verif/golden/matrix.h"
#include "verif/golden/mesh/routing_table.h"
#include "verif/golden/sram.h"
#include "verif/golden/timer.h"
#include "verif/golden/vector/state.h"

namespace d1::golden {

// The writable fields of mstatus.
struct Status {
  static constexpr std::uint8_t kFloatOff = 0;
  static constexpr std::uint8_t kFloatDirty = 3;
  static constexpr std::uint8_t kVectorOff = 0;
  static constexpr std::uint8_t kVectorDirty = 3;

  bool mie = false;
  bool mpie = false;
  std::uint8_t fs = kFloatOff;
  std::uint8_t vs = kVectorOff;

  [[nodiscard]] std::uint64_t Read() const {
    constexpr std::uint64_t kMachineMpp = 3 << 11;
    const std::uint64_t sd = fs == kFloatDirty || vs == kVectorDirty ? 1 : 0;
    return sd << 63 | fs << 13 | kMachineMpp | vs << 9 | (mpie ? 1 << 7 : 0) | (mie ? 1 << 3 : 0);
  }
};

struct Thread {
  enum class Mode : std::uint8_t { kStopped, kRunning, kAfterWfi };

  unsigned id = 0;
  Mode mode = Mode::kStopped;
  std::uint64_t pc = 0;
  std::array<std::uint64_t, kRegisters> registers{};  // An f register is zero-extended.

  Status status;
  std::uint32_t mie = 0;
  std::uint32_t mip = 0;  // An input, which whoever steps the thread keeps up to date.
  std::uint64_t mtvec = 0;
  std::uint64_t mepc = 0;
  std::uint64_t mcause = 0;
  std::uint64_t mtval = 0;
  std::uint64_t mscratch = 0;
  std::uint8_t fflags = 0;
  std::uint8_t frm = 0;
  std::uint8_t cflags = 0;
  std::uint32_t srseed = 0;
  Counters counters;
  MatrixRegisters matrix;
  VectorState vector;
  DescriptorWords dma{};  // Words 0 to 5.
};

struct QueuedProduct {
  MatrixCommand command;
  unsigned semaphore = 0;
};

struct State {
  explicit State(const Config& sizes)
      : config(sizes),
        sram(sizes),
        timer(sizes.threads),
        threads(sizes.threads),
        routes(sizes.place, sizes.mesh_side) {
    for (unsigned id = 0; id < sizes.threads; ++id) {
      threads[id].id = id;
      threads[id].vector.registers.resize(kVectorRegisters * sizes.vlen / 8);
    }
  }

  Config config;
  Sram sram;
  Timer timer;
  std::vector<Thread> threads;
  std::array<std::uint32_t, kSemaphores> semaphores{};
  std::deque<QueuedProduct> matrix_queue;  // Oldest first. How much it holds is only timing.
  std::uint8_t mxflags = 0;
  std::uint32_t ecccount = 0;
  std::deque<DmaCommand> dma_queue;  // The one under way, then those that wait.
  std::uint32_t dmafault = 0;
  RoutingTable routes;
  Route last_route;  // That meshroute was given.

  // If set, what an instruction gets when it reads mtime or a CSR for which IsInputCsr holds.
  std::optional<std::uint64_t> input;

  DecodeCache decode_cache;
  VectorOperation vector_operation;  // The last that Execute performed.
};

}  // namespace d1::golden

// The ports of a Verilated `mxu`, the same for every size.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <ostream>
#include <span>
#include <string_view>
#include <vector>

namespace d1::test {

inline constexpr unsigned kMxuReadPorts = 2;

// An mx instruction's funct7.
enum class MxOp : std::uint8_t { kA, kB, kC, kBias, kShape, kRandom, kMultiply };

struct MxuInputs {
  bool op_valid = false;
  unsigned op_thread = 0;
  MxOp op_kind = MxOp::kA;
  std::uint64_t op_rs1 = 0;
  std::uint64_t op_rs2 = 0;
  bool done_ready = false;
  std::array<bool, kMxuReadPorts> read_ready{};
  std::vector<std::uint8_t> read_data;  // Port 0's line, then port 1's.
  bool write_ready = false;
};

struct MxuOutputs {
  bool op_ready = false;
  unsigned op_fault = 0;
  bool op_full = false;
  bool has_room = false;
  bool busy = false;
  bool done_valid = false;
  unsigned done_semaphore = 0;
  unsigned done_flags = 0;
  std::array<bool, kMxuReadPorts> read_valid{};
  std::array<std::uint32_t, kMxuReadPorts> read_offset{};
  bool write_valid = false;
  std::uint32_t write_offset = 0;
  std::uint64_t write_mask = 0;
  std::span<const std::uint8_t> write_data;  // Until the next call of the model.
};

class MxuModel {
 public:
  virtual ~MxuModel() = default;
  // What the unit answers to `inputs` in this cycle.
  virtual MxuOutputs Drive(const MxuInputs& inputs) = 0;
  virtual void Tick() = 0;
  virtual void Reset() = 0;
};

struct MxuSize {
  std::string_view name;
  unsigned threads;
  unsigned rows;
  unsigned cols;
  unsigned acc_rows;
  unsigned lanes;
  unsigned line_bytes;
  unsigned sram_bytes;
  std::unique_ptr<MxuModel> (*make)();

  friend std::ostream& operator<<(std::ostream& out, const MxuSize& size) {
    return out << size.name;
  }
};

// The models of CMakeLists.txt.
std::vector<MxuSize> MxuSizes();

}  // namespace d1::test

#include "sim/matmul/gemm.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "programs/matmul.h"
#include "sim/machine/machine.h"
#include "sim/machine/node_config.h"
#include "sim/machine/program.h"
#include "sim/matmul/operand.h"
#include "sim/support/error.h"
#include "sw/programs/matmul_request.h"
#include "verif/golden/formats.h"
#include "verif/golden/matrix_product.h"

namespace d1::sim {
namespace {

using golden::ElementBytes;
using golden::Format;

// Wide enough for the bytes of a matrix whose dimensions came from a file.
__extension__ using ByteCount = unsigned __int128;

const Program& MatmulProgram() {
  static const Program program = Program::FromElf(programs::MatmulElf(), "the matmul program");
  return program;
}

// With an empty C there is nothing to multiply, however large the other dimensions are.
golden::MatrixShape ShapeOnChip(const Gemm& gemm) {
  return gemm.shape.m == 0 || gemm.shape.n == 0 ? golden::MatrixShape{} : gemm.shape;
}

// A, B and C lie one after another, dense, each from the start of an SRAM line.
struct Placement {
  ByteCount a = 0;
  ByteCount b = 0;
  ByteCount c = 0;
  ByteCount end = 0;
  ByteCount limit = 0;
};

Placement Place(const Gemm& gemm, const NodeConfig& config) {
  const auto next_line = [&](ByteCount address) {
    return (address + config.line_bytes - 1) / config.line_bytes * config.line_bytes;
  };
  const auto [m, n, k] = ShapeOnChip(gemm);
  const auto bytes = [](ByteCount rows, ByteCount columns, Format format) {
    return std::min(rows * columns, ByteCount{1} << 120) * ElementBytes(format);
  };
  Placement at{.a = next_line(MatmulProgram().RequireSymbol("_end").address)};
  at.b = next_line(at.a + bytes(m, k, gemm.format));
  at.c = next_line(at.b + bytes(k, n, gemm.format));
  at.end = at.c + bytes(m, n, Format::kFp32);
  at.limit = kSramBase + config.sram_bytes - (config.threads * MATMUL_THREAD_BYTES);
  return at;
}

// An operand's 16 bits of the mode of mx.mul.
std::uint64_t OperandMode(Format format, unsigned bias, bool transposed) {
  return static_cast<unsigned>(format) | (transposed ? 8U : 0U) | (bias << 8);
}

// Times the kernel from the cycle in which its call retires, so that fetching its first
// instruction counts, to the cycle of the MXU's last write.
class KernelTimer : public Observer {
 public:
  explicit KernelTimer(std::uint64_t kernel_address) : kernel_address_(kernel_address) {}

  void OnRetire(std::uint64_t cycle, unsigned /*thread*/, std::uint64_t pc) override {
    entered_ = entered_ || pc == kernel_address_;
    if (!entered_) {
      call_cycle_ = cycle;
    }
  }

  void OnMxuWrite(std::uint64_t cycle) override {
    cycles_ = entered_ ? cycle - call_cycle_ + 1 : 0;
  }

  [[nodiscard]] std::uint64_t cycles() const { return cycles_; }

 private:
  std::uint64_t kernel_address_;
  bool entered_ = false;
  std::uint64_t call_cycle_ = 0;
  std::uint64_t cycles_ = 0;
};

}  // namespace

bool GemmFits(const Gemm& gemm, const NodeConfig& config) {
  const Placement at = Place(gemm, config);
  return at.end <= at.limit;
}

void CheckGemmFits(const Gemm& gemm, const NodeConfig& config) {
  if (!GemmFits(gemm, config)) {
    const Placement at = Place(gemm, config);
    throw BadInput(fmt::format(
        "the matrices do not fit: with M = {}, N = {} and K = {}, A, B and C need {} bytes, and "
        "the SRAM of {} has {} free",
        gemm.shape.m, gemm.shape.n, gemm.shape.k, at.end - at.a, config.name,
        at.limit - std::min(at.a, at.limit)));
  }
}

std::vector<std::uint8_t> RunGemm(Machine& machine, const Gemm& gemm, const RoundedOperand& a,
                                  const RoundedOperand& b) {
  CheckGemmFits(gemm, machine.config());
  const Placement at = Place(gemm, machine.config());
  const auto [m, n, k] = ShapeOnChip(gemm);
  const MatmulRequest request{
      .m = m,
      .n = n,
      .k = k,
      .a = static_cast<std::uint64_t>(at.a),
      .a_stride = (gemm.transpose_a ? m : k) * ElementBytes(gemm.format),
      .b = static_cast<std::uint64_t>(at.b),
      .b_stride = (gemm.transpose_b ? k : n) * ElementBytes(gemm.format),
      .c = static_cast<std::uint64_t>(at.c),
      .c_stride = n * ElementBytes(Format::kFp32),
      .mode = OperandMode(gemm.format, a.bias, gemm.transpose_a) |
              (OperandMode(gemm.format, b.bias, gemm.transpose_b) << 16) |
              (OperandMode(Format::kFp32, 0, false) << 32),
  };

  const Program& program = MatmulProgram();
  machine.Load(program);
  machine.Write(program.RequireSymbol("matmul_request").address,
                std::bit_cast<std::array<std::uint8_t, sizeof(request)>>(request));
  if (k != 0) {
    machine.Write(request.a, a.codes);
    machine.Write(request.b, b.codes);
  }

  KernelTimer timer(program.RequireSymbol("d1_gemm").address);
  const Outcome outcome = machine.Run(/*threads=*/1, &timer);
  machine.statistics().SetCount("kernel_cycles", timer.cycles());
  machine.SaveStatistics();
  outcome.ThrowUnlessExited();
  if (!outcome.Succeeded()) {
    throw Error(static_cast<ExitStatus>(outcome.ProcessStatus()),
                fmt::format("the matmul program failed with status {}", outcome.exit_code));
  }
  return machine.Read(request.c, m * request.c_stride);
}

double GemmUtilisation(Machine& machine) {
  const std::uint64_t peak = machine.statistics().Count("kernel_cycles") *
                             machine.config().mxu_rows * machine.config().mxu_cols;
  const std::uint64_t macs = machine.statistics().Count("macs");
  return peak == 0 ? 0 : static_cast<double>(macs) / static_cast<double>(peak);
}

}  // namespace d1::sim

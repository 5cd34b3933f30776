// A legal vector instruction other than vset*, with all that it takes from the scalar state. It can
// be performed at any later time, as a decoupled vector unit would; see Issue in step.h.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "verif/golden/fp32.h"
#include "verif/golden/vector/state.h"

namespace d1::golden {

struct VectorInstruction;

// The vector registers that hold one operand.
struct RegisterGroup {
  std::uint8_t first = 0;
  std::uint8_t count = 0;  // Zero if the operand is absent, or is not in vector registers.
  std::uint8_t eew = 0;    // Bits in an element; 1 in a mask.
};

enum class VectorAccess : std::uint8_t { kNone, kLoad, kStore };

struct VectorOperation {
  const VectorInstruction* instruction = nullptr;
  std::uint64_t pc = 0;
  std::uint32_t bits = 0;
  VectorAccess access = VectorAccess::kNone;
  bool writes_scalar = false;  // vmv.x.s, vfmv.f.s, vcpop.m and vfirst.m, even if rd is x0.
  bool masked = false;         // vm is 0.

  RegisterGroup vd{};  // Of all the fields of a segment. For a store, its data.
  RegisterGroup vs2{};
  RegisterGroup vs1{};
  std::uint64_t scalar = 0;  // x[rs1], f[rs1] or the extended immediate.
  std::uint64_t stride = 0;  // Of an access that is not indexed: bytes from segment to segment.

  VectorType vtype;
  unsigned vl = 0;  // For a whole-register or mask access, and vmv<n>r.v, the effective length.
  unsigned vstart = 0;
  Rounding frm = Rounding::kNearestEven;
  FixedRounding vxrm = FixedRounding::kNearestUp;
  std::uint32_t seed = 0;
};

// Is called once for each field of each active element, in ascending order. Addresses are aligned
// and in SRAM, and `size` is 1, 2 or 4.
class VectorMemory {
 public:
  virtual ~VectorMemory() = default;
  virtual std::uint32_t Load(std::uint64_t address, unsigned size) = 0;  // Zero-extended.
  virtual void Store(std::uint64_t address, unsigned size, std::uint32_t value) = 0;
};

struct VectorFault {
  std::uint64_t cause = 0;
  std::uint64_t address = 0;
  unsigned element = 0;
};

struct VectorOutcome {
  std::uint8_t fflags = 0;
  std::uint8_t cflags = 0;
  bool saturated = false;
  std::uint64_t scalar = 0;  // For rd, if the operation writes_scalar.
  std::optional<VectorFault> fault;
  std::optional<unsigned> trimmed_vl;  // A fault-only-first load stopped early.
};

// Changes nothing but `registers` (as in VectorState) and `memory`.
VectorOutcome Perform(const VectorOperation& operation, std::span<std::uint8_t> registers,
                      VectorMemory& memory, std::uint32_t sram_bytes);

}  // namespace d1::golden

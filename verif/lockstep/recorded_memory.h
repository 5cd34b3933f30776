// The memory that the golden model sees when it performs a vector access: the RTL's own grants. A
// load gets the bytes that SRAM held at its grant; a store is compared with what was written.
#pragma once

#include <cstdint>
#include <vector>

#include "verif/golden/vector/operation.h"
#include "verif/lockstep/access_order.h"
#include "verif/lockstep/records.h"
#include "verif/lockstep/reporter.h"

namespace d1::lockstep {

struct Grant {
  LineRecord line;  // Each byte leaves its mask when an element claims it.
  bool writes = false;
  std::uint64_t cycle = 0;
  bool claimed = false;
};

class RecordedMemory final : public golden::VectorMemory {
 public:
  RecordedMemory(std::vector<Grant>& grants, const Site& site, AccessOrder& order,
                 const Reporter& reporter)
      : grants_(grants), site_(site), order_(order), reporter_(reporter) {}

  std::uint32_t Load(std::uint64_t address, unsigned size) override;
  void Store(std::uint64_t address, unsigned size, std::uint32_t value) override;

  // Once the operation has been performed.
  void CheckNothingIsLeft(const golden::VectorOperation& operation) const;

 private:
  std::uint32_t Claim(std::uint64_t address, unsigned size, bool writes);

  std::vector<Grant>& grants_;
  std::size_t next_ = 0;  // Elements claim the grants in order.
  Site site_;
  AccessOrder& order_;
  const Reporter& reporter_;
};

}  // namespace d1::lockstep

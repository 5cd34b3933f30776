// Checks that one thread's overlapping accesses were granted in program order.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>

#include "verif/lockstep/reporter.h"

namespace d1::lockstep {

struct GrantedAccess {
  Site site;
  std::uint64_t address = 0;  // Naturally aligned.
  unsigned size = 0;
  bool writes = false;
  std::uint64_t cycle = 0;
};

class AccessOrder {
 public:
  // Takes the accesses in program order.
  void Add(const GrantedAccess& access, const Reporter& reporter);
  // Every access to come will be granted after all those so far.
  void Forget() { words_.clear(); }

 private:
  struct Byte {
    std::uint64_t last_read = 0;
    std::uint64_t last_written = 0;
  };

  std::unordered_map<std::uint64_t, std::array<Byte, 8>> words_;
};

}  // namespace d1::lockstep

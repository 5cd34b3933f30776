// The symbol that each instruction follows, found quickly enough to ask at every step.
#pragma once

#include <cstdint>
#include <iterator>
#include <map>
#include <string>

#include "sim/machine/program.h"

namespace d1::sim {

class CodeLabels {
 public:
  explicit CodeLabels(const Program& program) {
    for (const auto& [name, symbol] : program.symbols) {
      if (symbol.size != 0 || !labels_.contains(symbol.address)) labels_[symbol.address] = name;
    }
  }

  // Null below the first symbol. One symbol always gives the same pointer.
  [[nodiscard]] const std::string* At(std::uint64_t pc) const {
    const auto next = labels_.upper_bound(pc);
    return next == labels_.begin() ? nullptr : &std::prev(next)->second;
  }

 private:
  std::map<std::uint64_t, std::string> labels_;
};

}  // namespace d1::sim

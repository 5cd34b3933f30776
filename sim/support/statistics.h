// The figures of a run, as `--stats` writes them: a flat map from a name to a number.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

namespace d1::sim {

class Statistics {
 public:
  void SetCount(const std::string& name, std::uint64_t value) { figures_[name] = value; }
  void SetReal(const std::string& name, double value) { figures_[name] = value; }

  [[nodiscard]] bool Has(const std::string& name) const { return figures_.contains(name); }
  // These two throw if there is no such figure of that kind.
  [[nodiscard]] std::uint64_t Count(const std::string& name) const;
  [[nodiscard]] double Real(const std::string& name) const;

  [[nodiscard]] std::string ToJson() const;

 private:
  std::map<std::string, std::variant<std::uint64_t, double>> figures_;
};

}  // namespace d1::sim

#include "sim/support/statistics.h"

#include "sim/support/json.h"

namespace d1::sim {

std::uint64_t Statistics::Count(const std::string& name) const {
  return std::get<std::uint64_t>(figures_.at(name));
}

double Statistics::Real(const std::string& name) const {
  return std::get<double>(figures_.at(name));
}

std::string Statistics::ToJson() const { return JsonObject(figures_); }

}  // namespace d1::sim

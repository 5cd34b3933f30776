#include "sim/support/statistics.h"

#include <nlohmann/json.hpp>

namespace d1::sim {

std::uint64_t Statistics::Count(const std::string& name) const {
  return std::get<std::uint64_t>(figures_.at(name));
}

double Statistics::Real(const std::string& name) const {
  return std::get<double>(figures_.at(name));
}

std::string Statistics::ToJson() const {
  nlohmann::json json = nlohmann::json::object();
  for (const auto& figure : figures_) {
    std::visit([&](auto value) { json[figure.first] = value; }, figure.second);
  }
  return json.dump(2) + "\n";
}

}  // namespace d1::sim

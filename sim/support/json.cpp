#include "sim/support/json.h"

#include <nlohmann/json.hpp>

namespace d1::sim {

std::string JsonString(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string JsonObject(const std::map<std::string, std::variant<std::uint64_t, double>>& numbers) {
  nlohmann::json json = nlohmann::json::object();
  for (const auto& number : numbers) {
    std::visit([&](auto value) { json[number.first] = value; }, number.second);
  }
  return json.dump(2) + "\n";
}

}  // namespace d1::sim

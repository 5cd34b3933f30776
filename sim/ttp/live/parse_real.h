#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace d1::sim {

// A decimal number from `min` to `max`, with nothing around it.
inline std::optional<double> ParseReal(std::string_view text, double min, double max) {
  double value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc() && stop == text.end() && value >= min && value <= max) return value;
  return std::nullopt;
}

}  // namespace d1::sim

// JSON text, from a library that is too slow to compile to be included anywhere else.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

namespace d1::sim {

// Quoted and escaped. Bytes that are not UTF-8 become U+FFFD.
std::string JsonString(const std::string& text);

std::string JsonObject(const std::map<std::string, std::variant<std::uint64_t, double>>& numbers);

}  // namespace d1::sim

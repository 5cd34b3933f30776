#include "verif/tests/support/environment.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>

namespace d1::test {
namespace {

std::string_view Variable(const char* name, std::string_view fallback) {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? fallback : value;
}

}  // namespace

std::uint64_t Seed() {
  const std::string_view text = Variable("SEED", "1");
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), seed);
  if (error != std::errc{} || end != text.end()) {
    throw std::invalid_argument(fmt::format("SEED={} is not a decimal number below 2^64", text));
  }
  return seed;
}

bool WavesEnabled() { return Variable("WAVES", "0") == "1"; }

std::filesystem::path ArtifactPath() {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  std::string name = fmt::format("{}.{}", test.test_suite_name(), test.name());
  std::ranges::replace(name, '/', '-');
  return std::filesystem::absolute(Variable("D1_ARTIFACTS", D1_ARTIFACTS)) / name;
}

std::filesystem::path ArtifactDir() {
  std::filesystem::path path = ArtifactPath();
  std::filesystem::create_directories(path);
  return path;
}

}  // namespace d1::test

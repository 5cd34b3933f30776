// How a benchmark program ends.
#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "sim/support/error.h"

namespace d1::sim {

// Runs `bench`, reports what it throws, and returns the exit status.
inline int BenchMain(const char* name, void (*bench)(const std::vector<std::string>&),
                     const std::vector<std::string>& args) {
  try {
    bench(args);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", name, error.what());
    const auto* known = dynamic_cast<const Error*>(&error);
    return known != nullptr ? static_cast<int>(known->status()) : 1;
  }
}

}  // namespace d1::sim

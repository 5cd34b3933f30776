// Assembles small programs and runs the real d1sim on them, in the test's folder.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "sim/npy/npy.h"
#include "verif/tests/sim/process.h"

namespace d1::test {

using Words = std::vector<std::string>;

// Makes prog.elf from code that starts at `_start`, after prelude.S, and returns its path. It uses
// plain GCC and no runtime, as the programs made for other simulators do.
std::string Assemble(const std::string& code, const Words& options = {});

Words D1simCommand(const Words& args);
ProcessResult D1sim(const Words& args);
// `d1sim run prog.elf` on the configuration that simulates fastest.
ProcessResult RunOnRtl(const Words& options);

// Status 125, nothing on standard output, and one line on standard error that holds `cause`.
testing::AssertionResult Refused(const ProcessResult& result, const std::string& cause);

// A figure of the file stats.json.
double Statistic(const std::string& name);

std::vector<double> Values(const sim::NpyArray& array);

// Runs each test on the golden model and in lockstep, on the configuration that simulates fastest.
class EngineTest : public testing::TestWithParam<const char*> {
 protected:
  // `d1sim run prog.elf` with the engine and `args`.
  [[nodiscard]] static Words RunArgs(const Words& args = {});
  static ProcessResult Run(const std::string& code, const Words& args = {});
};

#define D1_INSTANTIATE_FOR_ENGINES(suite)                                  \
  INSTANTIATE_TEST_SUITE_P(Sim, suite, testing::Values("ref", "lockstep"), \
                           [](const auto& test) { return std::string(test.param); })

// The configurations whose RTL is in this build, the fastest first.
Words RtlConfigs();

}  // namespace d1::test

#include "verif/tests/sim/harness.h"

#include <algorithm>
#include <stdexcept>

#include "sim/machine/node_config.h"
#include "verif/tests/support/environment.h"

namespace d1::test {
namespace {

Words Concatenate(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

std::string Assemble(const std::string& code, const Words& options) {
  WriteArtifact("prog.S", "#include \"" D1_PRELUDE "\"\n" + code + "\n");
  const Words command = {D1_RISCV_GCC, "-march=rv64imaf_zicsr", "-mabi=lp64f", "-mno-relax",
                         "-nostdlib",  "-Wl,-Ttext=0x80000000", "prog.S",      "-o",
                         "prog.elf"};
  const ProcessResult result = Process(Concatenate(command, options)).Wait();
  if (result.status != 0) throw std::runtime_error(result.err);
  return ArtifactDir() / "prog.elf";
}

Words D1simCommand(const Words& args) { return Concatenate({D1_D1SIM}, args); }

ProcessResult D1sim(const Words& args) { return Process(D1simCommand(args)).Wait(); }

ProcessResult RunOnRtl(const Words& options) {
  return D1sim(Concatenate({"run", "prog.elf", "--config", RtlConfigs().at(0)}, options));
}

testing::AssertionResult Refused(const ProcessResult& result, const std::string& cause) {
  const bool one_line = std::ranges::count(result.err, '\n') == 1 && result.err.ends_with('\n');
  if (result.status == 125 && result.out.empty() && one_line &&
      result.err.find(cause) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "wanted a refusal with \"" << cause << "\", got status " << result.status << ":\n"
         << result.out << result.err;
}

double Statistic(const std::string& name) {
  const std::string json = ReadArtifact("stats.json");
  const std::string key = "\"" + name + "\":";
  const std::size_t found = json.find(key);
  if (found == std::string::npos) throw std::out_of_range("stats.json has no " + name);
  return std::stod(json.substr(found + key.size()));
}

std::vector<double> Values(const sim::NpyArray& array) {
  std::vector<double> values(array.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = array.Value(i);
  return values;
}

Words RtlConfigs() {
  Words names = sim::ConfigNames();
  std::erase_if(names, [](const std::string& name) { return !sim::FindConfig(name).has_rtl; });
  std::ranges::sort(names, {},
                    [](const std::string& name) { return sim::FindConfig(name).sram_bytes; });
  return names;
}

Words EngineTest::RunArgs(const Words& args) {
  const Words configs = RtlConfigs();
  const std::string config = configs.empty() ? "fpga" : configs.front();
  return Concatenate({"run", "prog.elf", "--config", config, "--engine", GetParam()}, args);
}

ProcessResult EngineTest::Run(const std::string& code, const Words& args) {
  Assemble(code);
  return D1sim(RunArgs(args));
}

}  // namespace d1::test

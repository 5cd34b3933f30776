#include "sim/run/run_command.h"

#include <iostream>
#include <limits>
#include <optional>

#include "sim/machine/machine.h"
#include "sim/run/symbol_arrays.h"
#include "sim/support/command_line.h"
#include "sim/support/files.h"

namespace d1::sim {
namespace {

// An output may replace a file of --load, which updates it in place, but no other file in use.
void CheckOutputs(const std::string& program_path, const MachineOptions& options,
                  const std::vector<ArrayLoad>& loads, const std::vector<ArrayDump>& dumps) {
  const std::vector<std::string> fixed = {program_path, options.stats_path, options.waves_path,
                                          options.itrace_path};
  for (const ArrayLoad& load : loads) {
    std::vector<std::string> paths = fixed;
    paths.push_back(load.path);
    RequireDistinctFiles(paths);
  }
  std::vector<std::string> paths = fixed;
  for (const ArrayDump& dump : dumps) {
    CheckOutputPath(dump.path);
    paths.push_back(dump.path);
  }
  RequireDistinctFiles(paths);
}

}  // namespace

int RunCommand(const std::vector<std::string>& args) {
  std::string program_path;
  std::optional<std::uint64_t> threads;
  std::vector<std::string> load_texts;
  std::vector<std::string> dump_texts;
  MachineOptions options;

  CommandLine command_line(
      "d1sim run PROG.elf [options]",
      "Runs a program. Its console is standard output, and its exit status is d1sim's.");
  command_line.Positional("PROG.elf", &program_path);
  command_line.Number("threads", "start this many threads at the entry point (1)", 1,
                      std::numeric_limits<std::uint16_t>::max(), &threads);
  command_line.List(
      "load", "SYMBOL[:DTYPE]=F.npy",
      "fill a symbol before the run, converting to DTYPE (float32, bfloat16, int8...)",
      &load_texts);
  command_line.List("dump", "SYMBOL[:DTYPE[:SHAPE]]=F.npy",
                    "save a symbol when the program exits; SHAPE is like 2x3", &dump_texts);
  AddMachineOptions(command_line, &options);
  if (!command_line.Parse(args)) return 0;

  Machine machine(options);
  const Program program = Program::FromFile(program_path);
  std::vector<ArrayLoad> loads;
  std::vector<ArrayDump> dumps;
  loads.reserve(load_texts.size());
  dumps.reserve(dump_texts.size());
  for (const std::string& text : load_texts) {
    loads.push_back(PrepareLoad(text, program, machine.config(), loads));
  }
  for (const std::string& text : dump_texts) {
    dumps.push_back(PrepareDump(text, program, machine.config(), loads));
  }
  CheckOutputs(program_path, options, loads, dumps);

  machine.Load(program);
  for (const ArrayLoad& load : loads) machine.Write(load.address, load.array.bytes);
  const Outcome outcome = machine.Run(threads.value_or(1));
  machine.SaveStatistics();
  outcome.ThrowUnlessExited();

  if (!outcome.message.empty()) std::cerr << "d1sim: " << outcome.message << "\n";
  for (const ArrayDump& dump : dumps) {
    ReplaceFile(dump.path, EncodeDump(dump, machine.Read(dump.address, dump.bytes)));
  }
  return outcome.ProcessStatus();
}

}  // namespace d1::sim

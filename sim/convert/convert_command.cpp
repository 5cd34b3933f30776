#include "sim/convert/convert_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <optional>

#include "sim/convert/converter_run.h"
#include "sim/convert/fit_bias.h"
#include "sim/npy/npy.h"
#include "sim/support/command_line.h"
#include "sim/support/error.h"
#include "sim/support/files.h"
#include "sim/support/statistics.h"

namespace d1::sim {
namespace {

using golden::Format;

struct FormatInfo {
  const char* name;
  Format format;
  unsigned bias;  // IEEE 754's for an exponent of that width.
  bool bias_is_fixed;
};

constexpr std::array kFormats = {
    FormatInfo{"bf16", Format::kBf16, 127, true},
    FormatInfo{"cf8_143", Format::kCf8143, 7, false},
    FormatInfo{"cf8_152", Format::kCf8152, 15, false},
    FormatInfo{"shp", Format::kShp, 15, false},
    FormatInfo{"uhp", Format::kUhp, 31, true},
};

struct Options {
  std::string input_path;
  std::string output_path;
  FormatInfo format = kFormats[0];
  bool widen = false;
  std::optional<unsigned> bias;
  bool fit_bias = false;
  bool stochastic = false;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> first_index;
  MachineOptions machine;
};

void ParseBias(const std::string& text, Options* options) {
  options->fit_bias = text == "auto";
  if (options->fit_bias) return;
  const std::optional<std::uint64_t> bias = ParseNumber(text);
  if (!bias || *bias > golden::kMaxBias) {
    throw BadInput(fmt::format("--bias must be a whole number from 0 to {}, or auto; not '{}'",
                               golden::kMaxBias, text));
  }
  options->bias = *bias;
}

// Empty after --help.
std::optional<Options> ParseOptions(const std::vector<std::string>& args) {
  Options options;
  std::string to;
  std::string from;
  std::string round;
  std::vector<std::string> names;
  names.reserve(kFormats.size());
  for (const FormatInfo& format : kFormats) names.emplace_back(format.name);

  CommandLine line("d1sim convert IN.npy -o OUT.npy --to|--from FORMAT [options]",
                   "Converts an array of any shape to or from a narrow format on the RTL.");
  line.Positional("IN.npy", &options.input_path);
  line.RequiredText("output,o", "OUT.npy", "where to write the result", &options.output_path);
  line.Choice("to", names, "narrow numbers to codes (uint8 or uint16)", &to);
  line.Choice("from", names, "widen codes to float32", &from);
  line.Custom("bias", "N|auto",
              "exponent bias, 0 to 63 (default: 7 for cf8_143, 15 for cf8_152 and shp); auto takes "
              "the largest that holds the biggest finite input",
              [&](const std::string& text) { ParseBias(text, &options); });
  line.Choice("round", {"nearest", "stochastic"}, "how --to rounds (default: nearest)", &round);
  line.Number("seed", "seed of stochastic rounding (default: 0)", 0, UINT32_MAX, &options.seed);
  line.Number("first-index", "the first element's index in its whole tensor (default: 0)", 0,
              UINT32_MAX, &options.first_index);
  AddMachineOptions(line, &options.machine);
  if (!line.Parse(args)) return std::nullopt;

  if (to.empty() == from.empty()) throw BadInput("convert needs exactly one of --to and --from");
  options.widen = to.empty();
  options.format = kFormats.at(std::ranges::find(names, options.widen ? from : to) - names.begin());
  options.stochastic = round == "stochastic";
  if (options.widen && options.fit_bias) {
    throw BadInput("codes do not record their bias: give --from the number that --to printed");
  }
  if (!options.machine.itrace_path.empty()) {
    throw BadInput("--itrace does not apply: convert executes no instructions");
  }
  if (!options.machine.waves_path.empty() && options.machine.engine == Engine::kRef) {
    throw BadInput("--waves needs the RTL, which --engine ref does not run");
  }
  return options;
}

// Elements as wide as a code count by their bits, so that signed views of codes work too.
void CheckCodes(const NpyArray& codes, const Options& options) {
  const unsigned bytes = golden::ElementBytes(options.format.format);
  if (codes.dtype == DType::kBfloat16 && options.format.format == Format::kBf16) return;
  if (IsFloatingPoint(codes.dtype) || codes.dtype == DType::kBool) {
    throw BadInput(fmt::format("{}: --from {} needs integer codes, but the array holds {}",
                               options.input_path, options.format.name, DTypeName(codes.dtype)));
  }
  if (DTypeBytes(codes.dtype) == bytes) return;
  if (DTypeBytes(codes.dtype) < bytes) {
    throw BadInput(fmt::format("{}: {} has 16-bit codes, but the array holds {}",
                               options.input_path, options.format.name, DTypeName(codes.dtype)));
  }
  const std::uint64_t largest = (std::uint64_t{1} << (8 * bytes)) - 1;
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (codes.Bits(i) > largest) {
      throw BadInput(fmt::format("{}: element {} is {}, but {} codes run from 0 to {}",
                                 options.input_path, i, codes.Value(i), options.format.name,
                                 largest));
    }
  }
}

// Also says what it chose, on standard error.
golden::Conversion ChooseConversion(const NpyArray& input, const Options& options) {
  const FormatInfo& format = options.format;
  golden::Conversion conversion{
      .format = format.format,
      .stochastic = options.stochastic,
      .seed = static_cast<std::uint32_t>(options.seed.value_or(0)),
      .index = static_cast<std::uint32_t>(options.first_index.value_or(0))};
  const char* origin = "";
  if (format.bias_is_fixed) {
    origin = options.bias || options.fit_bias ? " (fixed; --bias has no effect)" : " (fixed)";
  } else if (options.fit_bias) {
    conversion.bias = FitBias(input, format.format);
    origin = " (fitted; give it to --from)";
  } else {
    conversion.bias = options.bias.value_or(format.bias);
    if (!options.bias) origin = " (default)";
  }
  std::string rounding = "to nearest";
  if (options.stochastic) rounding = fmt::format("stochastic with seed {}", conversion.seed);
  std::cerr << fmt::format("{} {} {} {} {}, bias {}{}, {}\n", DTypeName(input.dtype),
                           ShapeText(input.shape), options.widen ? "as" : "to", format.name,
                           options.widen ? "codes to float32" : "codes",
                           format.bias_is_fixed ? format.bias : conversion.bias, origin,
                           options.widen ? "exact" : rounding);
  return conversion;
}

ConverterJob JobFor(const NpyArray& input, std::size_t element, bool widen,
                    golden::Conversion conversion) {
  if (widen) return {true, static_cast<std::uint32_t>(input.Bits(element)), conversion};
  conversion.index += element;
  // A float64 beyond FP32's range arrives as the largest FP32 value, which must not round down.
  if (std::abs(input.Value(element)) >= 0x1p128) conversion.stochastic = false;
  return {false, input.Fp32RoundedToOdd(element), conversion};
}

// The output array, and how many of its elements raised each flag.
struct Results {
  NpyArray array;
  std::uint64_t invalid = 0;
  std::uint64_t denormal = 0;
  std::uint64_t overflow = 0;
  std::uint64_t underflow = 0;

  void Append(const golden::Converted& result) {
    for (std::size_t byte = 0; byte < DTypeBytes(array.dtype); ++byte) {
      array.bytes.push_back(result.value >> (8 * byte));
    }
    if ((result.flags & golden::cflag::kInvalid) != 0) ++invalid;
    if ((result.flags & golden::cflag::kDenormal) != 0) ++denormal;
    if ((result.flags & golden::cflag::kOverflow) != 0) ++overflow;
    if ((result.flags & golden::cflag::kUnderflow) != 0) ++underflow;
  }
};

DType OutputType(const Options& options) {
  if (options.widen) return DType::kFloat32;
  return golden::ElementBytes(options.format.format) == 1 ? DType::kUint8 : DType::kUint16;
}

Statistics StatisticsOf(const Results& results, unsigned bias, std::uint64_t cycles,
                        std::chrono::duration<double> elapsed) {
  Statistics statistics;
  statistics.SetCount("cycles", cycles);
  statistics.SetCount("instructions", 0);
  statistics.SetCount("macs", 0);
  statistics.SetReal("host_seconds", elapsed.count());
  statistics.SetCount("elements", results.array.size());
  statistics.SetCount("bias", bias);
  statistics.SetCount("invalid", results.invalid);
  statistics.SetCount("denormal", results.denormal);
  statistics.SetCount("overflow", results.overflow);
  statistics.SetCount("underflow", results.underflow);
  return statistics;
}

}  // namespace

int ConvertCommand(const std::vector<std::string>& args) {
  const std::optional<Options> parsed = ParseOptions(args);
  if (!parsed) return 0;
  const Options& options = *parsed;
  const OutputFile output(options.output_path);
  std::optional<OutputFile> stats_file;
  if (!options.machine.stats_path.empty()) stats_file.emplace(options.machine.stats_path);
  if (!options.machine.waves_path.empty()) CheckOutputPath(options.machine.waves_path);
  for (const std::string& path : {options.input_path, options.output_path}) {
    RequireDistinctFiles({path, options.machine.stats_path, options.machine.waves_path});
  }

  const NpyArray input = ReadNpy(options.input_path);
  if (options.widen) CheckCodes(input, options);
  const golden::Conversion conversion = ChooseConversion(input, options);

  Results results{.array = {OutputType(options), input.shape, {}}};
  results.array.bytes.reserve(input.size() * DTypeBytes(results.array.dtype));
  const ConverterStream stream{
      .size = input.size(),
      .job = [&](std::uint64_t i) { return JobFor(input, i, options.widen, conversion); },
      .on_result = [&](const golden::Converted& result) { results.Append(result); }};

  std::uint64_t cycles = 0;
  const auto start = std::chrono::steady_clock::now();
  const auto save_statistics = [&] {
    if (!stats_file) return;
    const unsigned bias = options.format.bias_is_fixed ? options.format.bias : conversion.bias;
    const auto elapsed = std::chrono::steady_clock::now() - start;
    stats_file->Commit(StatisticsOf(results, bias, cycles, elapsed).ToJson());
  };
  try {
    RunConverter(stream, options.machine, &cycles);
  } catch (const Error&) {
    save_statistics();
    throw;
  }
  save_statistics();
  output.Commit(EncodeNpy(results.array));
  std::cerr << fmt::format("flags: {} invalid, {} denormal, {} overflow, {} underflow\n",
                           results.invalid, results.denormal, results.overflow, results.underflow);
  return 0;
}

}  // namespace d1::sim

#include "sim/bench/vector_speed.h"

#include <cstddef>
#include <random>
#include <vector>

#include "sim/bench/kernel_calls.h"
#include "verif/golden/formats.h"

namespace d1::sim {
namespace {

std::uint64_t PlaceRandom(KernelCalls& calls, std::size_t count) {
  std::mt19937 random(calls.placed().size());
  std::uniform_real_distribution<float> uniform(0.5F, 2);
  std::vector<float> values(count);
  for (float& value : values) value = uniform(random);
  return calls.Place(values);
}

std::map<std::string, double> RunForSpeeds(KernelCalls& calls, std::uint64_t elements,
                                           const std::map<std::string, std::size_t>& named_calls) {
  calls.Run();
  std::map<std::string, double> speeds;
  for (const auto& [name, call] : named_calls) {
    speeds[name] = static_cast<double>(elements) / static_cast<double>(calls.Result(call).cycles);
  }
  return speeds;
}

}  // namespace

double SgemmUtilization(const MachineOptions& options) {
  constexpr std::uint64_t kElements = std::uint64_t{kSgemmSize} * kSgemmSize;
  constexpr std::uint64_t kStride = kSgemmSize * sizeof(float);
  KernelCalls calls(options);
  const std::uint64_t a = PlaceRandom(calls, kElements);
  const std::uint64_t b = PlaceRandom(calls, kElements);
  const std::uint64_t c = PlaceRandom(calls, kElements);
  const SgemmArguments sgemm{kSgemmSize, kSgemmSize, kSgemmSize, 0,       a, kStride,
                             b,          kStride,    c,          kStride, 0};
  const std::size_t call = calls.Add("d1_sgemm", {calls.Place(std::vector{sgemm})});
  return RunForSpeeds(calls, kElements * kSgemmSize, {{"sgemm", call}}).at("sgemm") /
         FindConfig(options.config).vector_lanes;
}

std::map<std::string, double> StreamSpeeds(const MachineOptions& options) {
  const std::uint64_t n = FindConfig(options.config).sram_bytes / 5 / sizeof(float);
  KernelCalls calls(options);
  const std::uint64_t x = PlaceRandom(calls, n);
  const std::uint64_t y = PlaceRandom(calls, n);
  return RunForSpeeds(
      calls, n,
      {{"axpy", calls.Add("d1_axpy", {y, x, n}, 3)}, {"dot", calls.Add("d1_dot", {x, y, n})}});
}

std::map<std::string, double> LayerSpeeds(const MachineOptions& options) {
  constexpr std::uint64_t kRows = 64;
  constexpr std::uint64_t kColumns = 128;
  constexpr std::uint64_t kCount = kRows * kColumns;
  constexpr auto kBf16 = static_cast<std::uint64_t>(golden::Format::kBf16);
  KernelCalls calls(options);
  const std::uint64_t x = PlaceRandom(calls, kCount);
  const std::uint64_t y = PlaceRandom(calls, kCount);
  const std::uint64_t mean = PlaceRandom(calls, kCount);
  const std::uint64_t square = PlaceRandom(calls, kCount);
  const std::uint64_t adam = calls.Place(std::vector{1e-3F, 0.9F, 0.999F, 1e-8F, 0.01F});

  std::map<std::string, std::size_t> named;
  for (const std::string name : {"exp", "log", "tanh", "rsqrt", "gelu", "relu"}) {
    named[name] = calls.Add("d1_" + name, {y, x, kCount});
  }
  named["softmax"] = calls.Add("d1_softmax", {y, x, kRows, kColumns});
  named["layer_norm"] = calls.Add("d1_layer_norm", {y, x, mean, square, kRows, kColumns}, 1e-5F);
  named["adam"] = calls.Add("d1_adam", {y, mean, square, x, kCount, adam, 1});
  named["narrow_bf16"] = calls.Add("d1_narrow_array_stochastic", {y, x, kCount, kBf16, 0, 0});
  for (const std::uint64_t bytes : {1, 2, 4}) {
    named["transpose" + std::to_string(8 * bytes)] =
        calls.Add("d1_transpose", {y, kRows * bytes, x, kColumns * bytes, kRows, kColumns, bytes});
  }
  return RunForSpeeds(calls, kCount, named);
}

}  // namespace d1::sim

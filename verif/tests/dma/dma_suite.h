// Runs a suite of scenes on each configuration, in lockstep and on the golden model alone.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <tuple>

#include "verif/tests/dma/scene.h"
#include "verif/tests/support/environment.h"

namespace d1::test {

inline constexpr Stop kHome = {0, 0};
inline constexpr Stop kEast = {1, 0};
inline constexpr Stop kSouth = {0, 1};
inline constexpr Stop kCorner = {1, 1};

inline constexpr std::uint64_t kLocal = Scene::kArena;
inline constexpr std::uint64_t kExternal = golden::kExternalBase;

class DmaSuite : public testing::TestWithParam<std::tuple<std::string, sim::Engine>> {
 public:
  static auto Parameters() {
    return testing::Combine(testing::ValuesIn(sim::ConfigNames()),
                            testing::Values(sim::Engine::kLockstep, sim::Engine::kRef));
  }

  static std::string Name(const testing::TestParamInfo<ParamType>& info) {
    const auto& [config, engine] = info.param;
    return config + (engine == sim::Engine::kRef ? "_ref" : "");
  }

 protected:
  void SetUp() override {
    const auto& [config, engine] = GetParam();
    if (engine != sim::Engine::kRef && !sim::FindConfig(config).has_rtl) {
      GTEST_SKIP() << "this build has no RTL model of " << config;
    }
  }

  static Scene NewScene(sim::MeshSize mesh, unsigned index = 0) {
    return {std::get<0>(GetParam()), std::get<1>(GetParam()), mesh, Seed() * 1000 + index};
  }
};

inline Descriptor Bytes(std::uint64_t source, std::uint64_t destination, std::uint32_t bytes) {
  return {.source = source, .destination = destination, .bytes = bytes, .rows = 1};
}

inline Descriptor WithSignal(Descriptor descriptor, std::uint64_t signal, std::uint16_t amount) {
  descriptor.signal = signal;
  descriptor.mode |= std::uint32_t{amount} << golden::dma_mode::kAmountShift;
  return descriptor;
}

inline std::uint64_t SemaphoreOn(Stop stop, unsigned semaphore) {
  return golden::SemaphoreAddress(golden::NodeAddress(stop), semaphore);
}

}  // namespace d1::test

// Taking commands: parameters, refusals, the queue and reset.
#include <gtest/gtest.h>

#include <array>
#include <set>

#include "verif/tests/mxu/mxu_rig.h"
#include "verif/tests/mxu/products.h"

namespace d1::test {
namespace {

using golden::Format;
using golden::MatrixRegisters;

class MxuCommand : public testing::TestWithParam<MxuSize> {
 protected:
  std::mt19937_64& random() { return rig_.random(); }

  MatrixRegisters Scatter(const Product& product) {
    return Place(product, Values::kGaussian, Layout::kScattered, rig_.sram(), random());
  }

  // The fault of a command that is never run, so that its operands may be huge or overlap.
  unsigned FaultOf(const MatrixRegisters& registers, std::uint64_t mode) {
    rig_.Reset();
    rig_.set_stalls({.read = 1, .write = 1, .done = 1});
    rig_.Set(0, {});
    rig_.Multiply(0, 0);  // It never completes, and the next waits behind it.
    rig_.Set(0, registers);
    return rig_.TryMultiply(0, mode).fault;
  }

  const MxuSize& size_ = GetParam();
  MxuRig rig_{size_};
};

TEST_P(MxuCommand, ParametersStartAtZero) {
  for (unsigned thread = 0; thread < size_.threads; ++thread) rig_.Multiply(thread, 0);
  rig_.Drain();
  EXPECT_EQ(rig_.completed(), size_.threads);
}

TEST_P(MxuCommand, EachThreadKeepsItsOwnParameters) {
  const Product product{.shape = {9, 9, 9}, .c = {Format::kBf16}, .stochastic = true};
  MatrixRegisters registers = Scatter(product);
  for (unsigned thread = 0; thread < size_.threads; ++thread) {
    rig_.Set(thread, registers);
    registers.a_address += registers.a_stride;
    registers.c_address += 4096;
    registers.shape_mn -= 1;
    registers.random_seed += 1;
  }
  for (unsigned i = 0; i < 2 * size_.threads; ++i) rig_.Multiply(i % size_.threads, product.Mode());
  rig_.Drain();
  EXPECT_EQ(rig_.completed(), 2 * size_.threads);
}

TEST_P(MxuCommand, FullQueueTakesNothingButStillRefuses) {
  const Product product{.shape = {3, 3, 3}, .accumulate = true};
  rig_.set_stalls({.done = 1});
  rig_.Set(0, Scatter(product));
  for (int i = 0; i < 5; ++i) EXPECT_FALSE(rig_.TryMultiply(0, product.Mode()).full);
  EXPECT_TRUE(rig_.TryMultiply(0, product.Mode()).full);
  EXPECT_EQ(rig_.TryMultiply(0, ~0ULL).fault, 0x01);
  rig_.set_stalls({});
  rig_.Drain();
  rig_.Run(100);
  EXPECT_EQ(rig_.completed(), 5);
}

// Two buffers take turns as C, and as the A or B of the next command.
TEST_P(MxuCommand, SeesTheResultOfTheCommandBefore) {
  Product product{.shape = {11, 11, 11}, .c = {Format::kBf16}};
  MatrixRegisters registers = Scatter(product);
  rig_.set_stalls({.write = 0.8});
  for (unsigned i = 0; i < 12; ++i) {
    rig_.Set(i % size_.threads, registers);
    rig_.Multiply(i % size_.threads, product.Mode());
    product.accumulate = i % 3 == 0;
    if (product.accumulate) continue;
    std::swap(registers.c_address, i % 2 == 0 ? registers.a_address : registers.b_address);
    std::swap(registers.c_stride, i % 2 == 0 ? registers.a_stride : registers.b_stride);
  }
  rig_.Drain();
  EXPECT_EQ(rig_.completed(), 12);
}

TEST_P(MxuCommand, ResetAbandonsARunningCommand) {
  for (unsigned delay = 0; delay < 120; delay += 3) {
    const Product product = RandomProduct({20, 10, 12}, random());
    const MatrixRegisters registers = Scatter(product);
    rig_.Set(0, registers);
    rig_.Multiply(0, product.Mode());
    rig_.Run(delay);
    rig_.Reset();
    const std::uint64_t before = rig_.completed();
    rig_.Set(0, registers);
    rig_.Multiply(0, product.Mode());
    rig_.Drain();
    EXPECT_EQ(rig_.completed(), before + 1);
  }
}

TEST_P(MxuCommand, RefusesEachUnlistedModeBit) {
  constexpr std::uint64_t kHarmless = 0x000F'3F03'3F0B'3F0B;
  for (unsigned bit = 0; bit < 64; ++bit) {
    EXPECT_EQ(FaultOf({}, 1ULL << bit), (kHarmless >> bit & 1) != 0 ? 0 : 0x01) << bit;
  }
}

TEST_P(MxuCommand, OperandMayEndAtTheLastByteOfSram) {
  struct Case {
    std::uint64_t MatrixRegisters::* address;
    unsigned bytes;
    unsigned fault;
  };
  const Product product{.shape = {3, 5, 7}, .add_bias = true};
  for (const auto& [address, bytes, fault] : {Case{&MatrixRegisters::a_address, 3 * 7 * 2, 0x13},
                                              Case{&MatrixRegisters::b_address, 7 * 5 * 2, 0x23},
                                              Case{&MatrixRegisters::c_address, 3 * 5 * 4, 0x33},
                                              Case{&MatrixRegisters::bias_address, 5 * 4, 0x43}}) {
    auto registers = Place(product, Values::kGaussian, Layout::kDense, rig_.sram(), random());
    registers.*address = golden::kMatrixSramBase + size_.sram_bytes - bytes;
    rig_.Set(0, registers);
    rig_.Multiply(0, product.Mode());
    rig_.Drain();
    registers.*address += fault < 0x30 ? 2 : 4;
    rig_.Set(0, registers);
    EXPECT_EQ(rig_.TryMultiply(0, product.Mode()).fault, fault);
  }
}

// Spoils sound commands in up to three places, so that the order of the checks shows too.
TEST_P(MxuCommand, RefusesAsTheGoldenModelDoes) {
  constexpr std::array kFields{
      &MatrixRegisters::a_address,    &MatrixRegisters::a_stride,  &MatrixRegisters::b_address,
      &MatrixRegisters::b_stride,     &MatrixRegisters::c_address, &MatrixRegisters::c_stride,
      &MatrixRegisters::bias_address, &MatrixRegisters::shape_mn,  &MatrixRegisters::shape_k};
  std::set<unsigned> faults;
  for (int i = 0; i < 3000; ++i) {
    const Product product =
        RandomProduct({random()() % 5, random()() % 5, random()() % 5}, random());
    MatrixRegisters registers = Scatter(product);
    std::uint64_t mode = product.Mode();
    for (int spoiled = i % 3; spoiled < 3; ++spoiled) {
      std::uint64_t& field = random()() % 20 == 0 ? mode : registers.*kFields[random()() % 9];
      switch (random()() % 5) {
        case 0:
          field ^= 1ULL << random()() % 64;
          break;
        case 1:
          field ^= 1ULL << (16 + random()() % 10);
          break;
        case 2:
          field += size_.sram_bytes - (random()() % 1024);
          break;
        case 3:
          field ^= 1 + (random()() % 3);
          break;
        default:
          field = random()() % 2 == 0 ? 0 : -(4 * (random()() % 8));
      }
    }
    faults.insert(FaultOf(registers, mode));
  }
  EXPECT_EQ(faults, (std::set<unsigned>{0x00, 0x01, 0x02, 0x11, 0x12, 0x13, 0x21, 0x22, 0x23, 0x31,
                                        0x32, 0x33, 0x34, 0x41, 0x43}));
}

INSTANTIATE_TEST_SUITE_P(, MxuCommand, testing::ValuesIn(MxuSizes()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace d1::test

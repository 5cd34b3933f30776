// The convolution kernels against their definition in double precision.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "sim/npy/npy.h"
#include "verif/golden/formats.h"
#include "verif/tests/sim/process.h"
#include "verif/tests/support/environment.h"
#include "verif/tests/training/conv_request.h"

namespace d1::test {
namespace {

using golden::Format;

constexpr std::uint8_t kFiller = 0xFF;  // NaN in BF16 and FP32, and the largest CFloat8.

struct ConvShape {
  std::uint32_t images, channels, filters;
  conv_axis rows, columns;
};

std::uint32_t Outputs(const conv_axis& axis) {
  const std::uint32_t padded = axis.size + 2 * axis.pad;
  return axis.stride == 0 || padded < axis.kernel ? 0 : (padded - axis.kernel) / axis.stride + 1;
}

std::string Describe(const conv_axis& axis) {
  return fmt::format("{{{}, {}, {}, {}}}", axis.size, axis.kernel, axis.stride, axis.pad);
}

// An element of a result, with what its error bound needs.
struct Sum {
  double value = 0;
  double magnitude = 0;
  unsigned terms = 0;

  void Add(double term) {
    value += term;
    magnitude += std::abs(term);
    ++terms;
  }
  // The bound that docs/training.md states.
  [[nodiscard]] double Bound() const { return std::ldexp(terms * magnitude, -23); }
};

struct Expected {
  std::vector<Sum> y, dx, dw;
};

struct Operands {
  std::vector<double> x, w, dy, bias;
};

// Adds the terms that one tap makes of one pixel of x and one of y.
void AddTap(const conv_request& r, const Operands& in, std::size_t x_pixel, std::size_t tap,
            std::size_t y_pixel, Expected& out) {
  for (std::size_t c = 0; c < r.channels; ++c) {
    for (std::size_t f = 0; f < r.filters; ++f) {
      const std::size_t x = x_pixel * r.channels + c;
      const std::size_t w = (tap * r.channels + c) * r.filters + f;
      const std::size_t y = y_pixel * r.filters + f;
      out.y[y].Add(in.x[x] * in.w[w]);
      out.dx[x].Add(in.dy[y] * in.w[w]);
      out.dw[w].Add(in.dy[y] * in.x[x]);
    }
  }
}

Expected Reference(const conv_request& r, const Operands& in) {
  Expected out{std::vector<Sum>(in.dy.size()), std::vector<Sum>(in.x.size()),
               std::vector<Sum>(in.w.size())};
  const std::size_t height = Outputs(r.rows);
  const std::size_t width = Outputs(r.columns);
  for (std::size_t pixel = 0; pixel < r.images * height * width; ++pixel) {
    const std::size_t image = pixel / width / height;
    for (std::size_t tap = 0; tap < r.rows.kernel * r.columns.kernel; ++tap) {
      // Positions before the image wrap round to beyond it.
      const std::size_t row =
          pixel / width % height * r.rows.stride + tap / r.columns.kernel - r.rows.pad;
      const std::size_t column =
          pixel % width * r.columns.stride + tap % r.columns.kernel - r.columns.pad;
      if (row >= r.rows.size || column >= r.columns.size) continue;
      AddTap(r, in, (image * r.rows.size + row) * r.columns.size + column, tap, pixel, out);
    }
  }
  for (std::size_t i = 0; i < out.y.size(); ++i) {
    if (r.add_bias) out.y[i].Add(in.bias[i % r.filters]);
    if (r.relu) out.y[i].value = std::max(out.y[i].value, 0.0);
  }
  return out;
}

// Packs shapes into as few runs of the program as will hold them.
class ConvRunner {
 public:
  ConvRunner(std::string config, std::string engine)
      : config_(std::move(config)), engine_(std::move(engine)) {}

  void Check(const std::vector<ConvShape>& shapes) {
    Clear();
    for (const ConvShape& shape : shapes) {
      if (!Add(shape)) {
        Run();
        ASSERT_TRUE(Add(shape)) << "a shape does not fit the arena";
      }
    }
    Run();
  }

 private:
  void Clear() {
    batch_->count = 0;
    std::ranges::fill(batch_->arena, kFiller);
    used_ = 0;
    expected_.clear();
  }

  // Leaves a gap before each tensor, and aligns it no more than it must be.
  conv_tensor Place(std::size_t elements, Format format) {
    const std::size_t bytes = golden::ElementBytes(format);
    const std::size_t offset = (used_ / bytes + 2 + random_() % 16) * bytes;
    used_ = offset + elements * bytes;
    return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(format),
            static_cast<std::uint32_t>(9 + random_() % 5)};
  }

  std::vector<double> Fill(const conv_tensor& tensor, std::size_t elements) {
    const auto format = static_cast<Format>(tensor.format);
    const unsigned bytes = golden::ElementBytes(format);
    std::normal_distribution<float> normal(0.25F, 1.0F);
    std::vector<double> values(elements);
    for (std::size_t i = 0; i < elements; ++i) {
      const auto drawn = std::bit_cast<std::uint32_t>(normal(random_));
      const std::uint32_t code = golden::Narrow(drawn, {format, tensor.bias}).value;
      std::memcpy(batch_->arena + tensor.offset + i * bytes, &code, bytes);
      values[i] = std::bit_cast<float>(golden::Widen(code, format, tensor.bias).value);
    }
    return values;
  }

  // False if the batch has no room.
  bool Add(const ConvShape& shape) {
    const auto& [images, channels, filters, rows, columns] = shape;
    const std::size_t x_size = images * rows.size * columns.size * channels;
    const std::size_t w_size = rows.kernel * columns.kernel * channels * filters;
    const std::size_t y_size = images * Outputs(rows) * Outputs(columns) * filters;
    const auto any_format = [this] { return static_cast<Format>(random_() % 3); };
    const conv_request request = {.images = images,
                                  .channels = channels,
                                  .filters = filters,
                                  .rows = rows,
                                  .columns = columns,
                                  .add_bias = random_() % 2 == 0,
                                  .relu = random_() % 4 == 0,
                                  .x = Place(x_size, any_format()),
                                  .w = Place(w_size, any_format()),
                                  .dy = Place(y_size, any_format()),
                                  .bias = Place(filters, Format::kFp32),
                                  .y = Place(y_size, Format::kFp32),
                                  .dx = Place(x_size, Format::kFp32),
                                  .dw = Place(w_size, Format::kFp32),
                                  .output_height = 0,
                                  .output_width = 0,
                                  .accepted = 0};
    if (used_ > CONV_ARENA_BYTES || batch_->count == CONV_MAX_REQUESTS) return false;
    batch_->requests[batch_->count++] = request;
    expected_.push_back(
        Reference(request, {Fill(request.x, x_size), Fill(request.w, w_size),
                            Fill(request.dy, y_size), Fill(request.bias, filters)}));
    return true;
  }

  // Puts the filler back, so that what is left to compare is all that should not have changed.
  static void TakeResult(const char* name, std::uint8_t* result, const std::vector<Sum>& sums) {
    std::vector<float> actual(sums.size());
    std::copy_n(result, sums.size() * sizeof(float),
                reinterpret_cast<std::uint8_t*>(actual.data()));
    std::fill_n(result, sums.size() * sizeof(float), kFiller);
    for (std::size_t i = 0; i < sums.size(); ++i) {
      ASSERT_NEAR(actual[i], sums[i].value, sums[i].Bound()) << name << "[" << i << "]";
    }
  }

  void Compare(conv_batch& after) const {
    for (std::size_t i = 0; i < expected_.size(); ++i) {
      const conv_request& r = after.requests[i];
      SCOPED_TRACE(fmt::format("shape {{{}, {}, {}, {}, {}}}", r.images, r.channels, r.filters,
                               Describe(r.rows), Describe(r.columns)));
      const bool has_output = Outputs(r.rows) > 0 && Outputs(r.columns) > 0;
      EXPECT_EQ(r.output_height, Outputs(r.rows));
      EXPECT_EQ(r.output_width, Outputs(r.columns));
      EXPECT_EQ(r.accepted, has_output ? 3U : 0U);
      if (!has_output) continue;
      TakeResult("y", after.arena + r.y.offset, expected_[i].y);
      TakeResult("dx", after.arena + r.dx.offset, expected_[i].dx);
      TakeResult("dw", after.arena + r.dw.offset, expected_[i].dw);
    }
    EXPECT_TRUE(std::ranges::equal(after.arena, batch_->arena)) << "a write outside the results";
  }

  void Run() {
    const std::vector<conv_batch> before = {*batch_};
    WriteArtifact("in.npy",
                  sim::EncodeNpy(sim::MakeNpyArray(sim::DType::kUint8, {sizeof *batch_}, before)));
    const ProcessResult result =
        Process({std::string(D1_BIN) + "/d1sim", "run", D1_CONV_PROGRAM, "--config=" + config_,
                 "--engine=" + engine_, "--max-cycles=2000000", "--load=batch=in.npy",
                 "--dump=batch=out.npy"})
            .Wait();
    ASSERT_EQ(result.status, 0) << result.out << result.err;
    const auto after = std::make_unique<conv_batch>();
    std::memcpy(after.get(), sim::ReadNpy(ArtifactDir() / "out.npy").bytes.data(), sizeof *after);
    Compare(*after);
    Clear();
  }

  std::string config_;
  std::string engine_;
  std::mt19937_64 random_{Seed()};
  std::unique_ptr<conv_batch> batch_ = std::make_unique<conv_batch>();
  std::size_t used_ = 0;
  std::vector<Expected> expected_;
};

// Images, channels and filters, then size, kernel, stride and padding down and across.
const std::vector<ConvShape> kShortShapes = {
    {2, 5, 17, {6, 3, 1, 1}, {7, 3, 1, 1}},  // The usual kernel.
    {1, 3, 4, {9, 2, 3, 0}, {8, 5, 2, 2}},   // Rows that the stride skips.
    {3, 18, 9, {3, 1, 1, 0}, {4, 1, 1, 0}},  // One product for all images.
    {1, 2, 3, {2, 2, 1, 3}, {1, 3, 2, 2}},   // Outputs that see only padding.
};

TEST(Conv, MatchesInLockstepOnD1) { ConvRunner("d1", "lockstep").Check(kShortShapes); }

TEST(Conv, MatchesInLockstepOnFpga) { ConvRunner("fpga", "lockstep").Check(kShortShapes); }

TEST(Conv, MatchesOnLongSumsAndLines) {
  ConvRunner("d1", "ref")
      .Check({
          {1, 100, 5, {4, 3, 1, 1}, {5, 3, 1, 1}},  // A kernel row of more than 256 terms.
          {1, 2, 3, {1, 1, 1, 0}, {700, 9, 1, 4}},
          {1, 3, 2, {300, 4, 2, 1}, {2, 2, 1, 1}},
          {70, 2, 3, {3, 3, 1, 1}, {3, 3, 1, 1}},  // Lines that run across the images.
          {5, 4, 33, {6, 6, 1, 0}, {6, 6, 1, 0}},  // A dense layer.
          {1, 3, 8, {23, 7, 2, 3}, {23, 7, 2, 3}},
          {2, 3, 2, {4, 2, 1U << 30, 1}, {4, 2, 1U << 30, 1}},
      });
}

TEST(Conv, TakesEmptyTensors) {
  ConvRunner("d1", "ref")
      .Check({
          {0, 2, 2, {4, 3, 1, 1}, {4, 3, 1, 1}},
          {2, 0, 2, {4, 3, 1, 1}, {4, 3, 1, 1}},
          {2, 2, 0, {4, 3, 1, 1}, {4, 3, 1, 1}},
          {2, 2, 2, {0, 1, 1, 1}, {4, 3, 1, 1}},
          {2, 2, 2, {4, 3, 1, 1}, {0, 1, 1, 1}},
          {2, 2, 2, {4, 0, 1, 0}, {4, 0, 1, 1}},
      });
}

TEST(Conv, RefusesShapesWithNoOutputAndWritesNothing) {
  ConvRunner("d1", "ref")
      .Check({
          {1, 2, 2, {4, 3, 0, 1}, {4, 3, 1, 1}},
          {1, 2, 2, {4, 3, 1, 1}, {4, 3, 0, 1}},
          {1, 2, 2, {2, 5, 1, 1}, {4, 3, 1, 1}},
          {1, 2, 2, {4, 3, 1, 1}, {2, 3, 2, 0}},
      });
}

TEST(Conv, MatchesOnRandomShapes) {
  std::mt19937_64 random(Seed());
  const auto up_to = [&random](unsigned most) -> std::uint32_t { return 1 + random() % most; };
  const auto axis = [&up_to] { return conv_axis{up_to(8), up_to(5), up_to(3), up_to(4) - 1}; };
  for (const char* config : {"d1", "fpga"}) {
    std::vector<ConvShape> shapes(100);
    for (ConvShape& shape : shapes) shape = {up_to(4), up_to(9), up_to(9), axis(), axis()};
    ConvRunner(config, "ref").Check(shapes);
  }
}

}  // namespace
}  // namespace d1::test

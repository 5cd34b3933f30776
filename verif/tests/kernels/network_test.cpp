// The kernels of d1/network.h against double precision, with the bounds of docs/kernels.md.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

#include "verif/tests/kernels/kernel_fixture.h"

namespace d1::test {
namespace {

using Row = std::span<const float>;
using Doubles = std::vector<double>;

double Distribution(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }
double Gelu(double x) { return x == -kInf ? 0 : x * Distribution(x); }
double GeluSlope(double x) {
  const double density = std::exp(-x * x / 2) / std::sqrt(2 * std::numbers::pi);
  return Distribution(x) + (std::isinf(x) ? 0 : x * density);
}

Row RowOf(const Floats& matrix, Shape shape, std::size_t row) {
  return Row(matrix).subspan(row * shape.columns, shape.columns);
}

double Sum(std::size_t n, const std::function<double(std::size_t)>& term) {
  double sum = 0;
  for (std::size_t i = 0; i < n; ++i) sum += term(i);
  return sum;
}

void Append(Reference& whole, const Reference& part) {
  whole.insert(whole.end(), part.begin(), part.end());
}

// log(softmax(x)), and the largest of x less each element.
struct LogSoftmax {
  explicit LogSoftmax(Row row) : x(row) {
    for (const float value : x) max = std::fmax(max, value);
    log_sum = std::log(Sum(x.size(), [&](auto j) { return std::exp(-Shortfall(j)); }));
  }
  [[nodiscard]] double Shortfall(std::size_t j) const { return max - x[j]; }
  [[nodiscard]] double Units() const { return SumUnits(x.size()) + 16; }
  [[nodiscard]] Bounded Probability(std::size_t j) const {
    return Relative(std::exp(-Shortfall(j) - log_sum), Units() + std::fmin(Shortfall(j), 105));
  }

  Row x;
  double max = -kInf;
  double log_sum = 0;
};

// A row with mean 0 and variance 1.
struct Normalised {
  Normalised(Row x, double epsilon) {
    const auto n = static_cast<double>(x.size());
    const double mean = Sum(x.size(), [&](auto j) { return x[j]; }) / n;
    const double variance = Sum(x.size(), [&](auto j) { return std::pow(x[j] - mean, 2); }) / n;
    deviation = std::sqrt(variance + epsilon);
    for (const float value : x) z.push_back((value - mean) / deviation);
    const double size = Sum(x.size(), [&](auto j) { return std::abs(x[j]); }) / n;
    error = SumUnits(x.size()) * kU * (1 + size / deviation);
  }
  [[nodiscard]] double Error(std::size_t j) const { return error * (1 + std::abs(z[j])); }

  Doubles z;
  double deviation;
  double error;
};

class NetworkKernels : public KernelTest {
 protected:
  void Activations(const Floats& x) {
    const std::uint64_t n = x.size();
    const Floats dy = Uniform(n);
    const Address x_at = Place(x);
    const Address dy_at = Place(dy);
    Address y = 0;
    Call("d1_relu", {y = Blank(n), x_at, n});
    Expect(y, Tabulate(n, [&](auto i) { return Bounded{x[i] <= 0 ? 0 : x[i]}; }));
    Call("d1_relu_gradient", {y = Blank(n), dy_at, x_at, n});
    Expect(y, Tabulate(n, [&](auto i) { return Bounded{x[i] <= 0 ? 0 : dy[i]}; }));
    Call("d1_gelu", {y = Blank(n), x_at, n});
    Expect(y, Tabulate(n, [&](auto i) { return Relative(Gelu(x[i]), 12); }));
    Call("d1_gelu_gradient", {y = Blank(n), dy_at, x_at, n});
    Expect(y, Tabulate(n, [&](auto i) {
             return Bounded{dy[i] * GeluSlope(x[i]), 6 * kU * std::abs(dy[i])};
           }));
    const Floats tanh = Uniform(n, -1, 1);
    y = Place(tanh);
    Call("d1_tanh_gradient", {y, dy_at, y, n});
    Expect(y, Tabulate(n, [&](auto i) { return Relative(dy[i] * (1 - std::pow(tanh[i], 2)), 3); }));
  }

  void Softmax(const Floats& x, Shape shape) {
    const Address y = Place(x);
    Call("d1_softmax", {y, y, shape.rows, shape.columns});
    Reference reference;
    for (std::size_t i = 0; i < shape.rows; ++i) {
      const LogSoftmax row(RowOf(x, shape, i));
      Append(reference, Tabulate(shape.columns, [&](auto j) { return row.Probability(j); }));
    }
    Expect(y, reference);
  }

  void SoftmaxGradient(Shape shape) {
    const Floats y = Uniform(shape.size(), 0, 1);
    const Floats dy = Uniform(shape.size());
    const Address dx = Place(dy);
    Call("d1_softmax_gradient", {dx, dx, Place(y), shape.rows, shape.columns});
    Expect(dx, Tabulate(shape.size(), [&](auto at) {
             const std::size_t first = at - at % shape.columns;
             const auto term = [&](std::size_t j) { return double{y[first + j]} * dy[first + j]; };
             const double size = Sum(shape.columns, [&](auto j) { return std::abs(term(j)); });
             return Bounded{y[at] * (dy[at] - Sum(shape.columns, term)),
                            SumUnits(shape.columns) * kU * y[at] * (std::abs(dy[at]) + size)};
           }));
  }

  void CrossEntropy(const Floats& logits, const std::vector<std::uint32_t>& labels, Shape shape) {
    const float scale = 0.3F;
    Bounded loss;
    Reference gradient;
    for (std::size_t i = 0; i < shape.rows; ++i) {
      if (labels[i] >= shape.columns) {
        Append(gradient, Reference(shape.columns));
        continue;
      }
      const LogSoftmax row(RowOf(logits, shape, i));
      const double own = scale * (row.log_sum + row.Shortfall(labels[i]));
      loss.value += own;
      loss.error += kU * (row.Units() * scale + static_cast<double>(shape.rows + 4) * own);
      Append(gradient, Tabulate(shape.columns, [&](auto j) {
               return Bounded{scale * (row.Probability(j).value - (j == labels[i] ? 1 : 0)),
                              row.Units() * kU * scale};
             }));
    }
    const Address labels_at = Place(labels);
    Call("d1_cross_entropy", {0, Place(logits), labels_at, shape.rows, shape.columns}, scale);
    ExpectReturn(loss);
    const Address both = Place(logits);
    Call("d1_cross_entropy", {both, both, labels_at, shape.rows, shape.columns}, scale);
    ExpectReturn(loss);
    Expect(both, gradient);
  }

  void LayerNorm(const Floats& x, Shape shape) {
    const float epsilon = 1e-5F;
    const std::uint64_t n = shape.columns;
    const Floats gamma = Uniform(n);
    const Floats beta = Uniform(n);
    const Floats dy = Uniform(shape.size());
    Reference y;
    Reference dx;
    Reference dgamma(n);
    Reference dbeta(n);
    for (std::size_t i = 0; i < shape.rows; ++i) {
      const Normalised row(RowOf(x, shape, i), epsilon);
      const Row slope = RowOf(dy, shape, i);
      const auto g = [&](std::size_t j) { return double{slope[j]} * gamma[j]; };
      const double g_mean = Sum(n, g) / static_cast<double>(n);
      const double gz_mean =
          Sum(n, [&](auto j) { return g(j) * row.z[j]; }) / static_cast<double>(n);
      double g_max = 0;
      for (std::size_t j = 0; j < n; ++j) g_max = std::max(g_max, std::abs(g(j)));
      const double sum_error = static_cast<double>(shape.rows) * kU;
      for (std::size_t j = 0; j < n; ++j) {
        y.push_back({row.z[j] * gamma[j] + beta[j],
                     row.Error(j) * std::abs(gamma[j]) + kU * std::abs(beta[j])});
        dx.push_back({(g(j) - g_mean - row.z[j] * gz_mean) / row.deviation,
                      4 * row.Error(j) * g_max / row.deviation});
        dgamma[j].value += slope[j] * row.z[j];
        dgamma[j].error += std::abs(slope[j]) * (row.Error(j) + sum_error * std::abs(row.z[j]));
        dbeta[j].value += slope[j];
        dbeta[j].error += std::abs(slope[j]) * sum_error;
      }
    }

    const Address gamma_at = Place(gamma);
    const Address y_at = Place(x);
    Call("d1_layer_norm", {y_at, y_at, gamma_at, Place(beta), shape.rows, n}, epsilon);
    Expect(y_at, y);
    const Address dx_at = Place(dy);
    const Address dgamma_at = Blank(n);
    const Address dbeta_at = Blank(n);
    Call("d1_layer_norm_gradient",
         {dx_at, dgamma_at, dbeta_at, dx_at, Place(x), gamma_at, shape.rows, n}, epsilon);
    Expect(dx_at, dx);
    Expect(dgamma_at, dgamma);
    Expect(dbeta_at, dbeta);
  }

  void Sgd(std::uint64_t n, bool with_momentum) {
    const float rate = 0.1F;
    const float momentum = 0.9F;
    const float decay = 0.01F;
    const Floats w = Uniform(n);
    const Floats g = Uniform(n);
    const Floats v = with_momentum ? Uniform(n) : Floats(n);
    const Address w_at = Place(w);
    const Address v_at = with_momentum ? Place(v) : 0;
    Call("d1_sgd", {w_at, v_at, Place(g), n, Place(Floats{rate, momentum, decay})});
    const Reference step = Tabulate(n, [&](auto i) {
      const double kept = double{momentum} * v[i];
      const double pull = double{decay} * w[i];
      return Bounded{kept + g[i] + pull,
                     3 * kU * (std::abs(kept) + std::abs(g[i]) + std::abs(pull))};
    });
    if (with_momentum) Expect(v_at, step);
    Expect(w_at, Tabulate(n, [&](auto i) {
             const double value = w[i] - rate * step[i].value;
             return Bounded{value, kU * std::abs(value) + rate * step[i].error};
           }));
  }

  void Adam(const Floats& g, std::uint32_t step) {
    const Floats settings = {0.5F, 0.9F, 0.999F, 1e-8F, 0.01F};
    const double rate = settings[0];
    const double beta1 = settings[1];
    const double beta2 = settings[2];
    const std::uint64_t n = g.size();
    const Floats w = Uniform(n);
    const Floats m = step == 1 ? Floats(n) : Uniform(n);
    const Floats v = step == 1 ? Floats(n) : Uniform(n, 0, 1);
    const Address w_at = Place(w);
    const Address m_at = Place(m);
    const Address v_at = Place(v);
    Call("d1_adam", {w_at, m_at, v_at, Place(g), n, Place(settings), step});
    const Reference mean = Tabulate(n, [&](auto i) {
      return Bounded{beta1 * m[i] + (1 - beta1) * g[i],
                     3 * kU * (beta1 * std::abs(m[i]) + (1 - beta1) * std::abs(g[i]))};
    });
    const Reference square =
        Tabulate(n, [&](auto i) { return Relative(beta2 * v[i] + (1 - beta2) * g[i] * g[i], 3); });
    Expect(m_at, mean);
    Expect(v_at, square);
    Expect(w_at, Tabulate(n, [&](auto i) {
             const double root = std::sqrt(square[i].value / (1 - std::pow(beta2, step)));
             const double gain = rate / (1 - std::pow(beta1, step)) / (root + settings[3]);
             return Bounded{w[i] * (1 - rate * settings[4]) - gain * mean[i].value,
                            3 * kU * std::abs(w[i]) + 8 * gain * mean[i].error};
           }));
  }
};

TEST_P(NetworkKernels, ActivationsAndTheirGradients) {
  for (const std::uint64_t n : Sizes()) Activations(Uniform(Brief() ? n / 4 : n, -4, 4));
  Activations(Specials());
  Check();
  if (Brief()) return;
  for (const Floats& x : {Uniform(5000, -16, 16), Uniform(5000, -2, 2), AnyMagnitude(5000)}) {
    Activations(x);
    Check();
  }
}

TEST_P(NetworkKernels, Softmax) {
  for (const Shape shape : Shapes()) {
    Softmax(Uniform(shape.size(), -8, 8), shape);
    if (!Brief()) Softmax(Uniform(shape.size(), 900, 1050), shape);
    SoftmaxGradient(shape);
  }
  Softmax({1, -kInf, 2, -3e38F, 3e38F, 3e38F, 1, kNan, 2, 1, kInf, 2, -kInf, -kInf, -kInf}, {5, 3});
  Check();
}

TEST_P(NetworkKernels, CrossEntropy) {
  for (const Shape shape : Shapes()) {
    std::vector<std::uint32_t> labels;
    for (const std::uint8_t draw : RandomBytes(shape.rows)) {
      labels.push_back(labels.size() % 3 == 1 ? -1U : draw % (shape.columns + 1));
    }
    CrossEntropy(Uniform(shape.size(), -8, 8), labels, shape);
    if (!Brief()) CrossEntropy(Uniform(shape.size(), -1000, 1000), labels, shape);
  }
  // A masked class, a masked label, a NaN, and a NaN in a row that is ignored.
  for (const std::uint32_t columns : {3, 20}) {
    for (const auto& [special, label] : {std::pair{-kInf, 0U}, {-kInf, 1}, {kNan, 0}, {kNan, 20}}) {
      Floats logits = Uniform(columns);
      logits[1] = special;
      CrossEntropy(logits, {label}, {1, columns});
      if (Brief()) break;
    }
  }
  Check();
}

TEST_P(NetworkKernels, LayerNorm) {
  for (const Shape shape : Shapes()) {
    LayerNorm(Uniform(shape.size()), shape);
    if (!Brief()) LayerNorm(Uniform(shape.size(), 999, 1001), shape);
  }
  LayerNorm({0, 0, 0, 5, 5, 5}, {2, 3});
  LayerNorm({1, kNan, 2, 1, 2, 4, kInf, 0, 0}, {3, 3});
  Check();
}

TEST_P(NetworkKernels, Optimisers) {
  for (const std::uint64_t n : Sizes()) {
    Sgd(n, true);
    Sgd(n, false);
    Adam(Uniform(n), 1 + n % 7);
  }
  for (const std::uint32_t step : {1, 2, 1000, 2'000'000'000}) {
    Adam({0, 1e-30F, -1e-10F, 1e-8F, 1, -1e15F, kNan}, step);
  }
  Check();
}

D1_INSTANTIATE_KERNEL_TESTS(NetworkKernels);

}  // namespace
}  // namespace d1::test

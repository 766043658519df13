#include <Eigen/Core>
#include <atomic>
#include <future>
#include <numbers>

#include "gpu/vgpu/routines/routines.hpp"
#include "gpu/vgpu/rows/half.hpp"

namespace warpmark::vgpu {
namespace {

using Eigen::MatrixXd;
using protocol::Routine;

/// Panels of a fixed width give the same sums on any number of cores.
constexpr int64_t kPanelColumns = 256;

double narrowed(double value, Routine::Factors factors) {
  constexpr uint32_t kTf32Unit = 1 << 13;
  if (factors == Routine::AsStored || !std::isfinite(value)) return value;
  if (factors == Routine::Tf32)
    return std::bit_cast<float>(
        (std::bit_cast<uint32_t>(static_cast<float>(value)) + kTf32Unit / 2) & -kTf32Unit);
  const int format = factors == Routine::Halves ? kHalf : kBrainFloat;
  return widen_half(narrow_to_half(value, format), format);
}

/// A complex matrix is kept as two real ones, so that Eigen's product is compiled only once.
struct Parts {
  MatrixXd real;
  MatrixXd imaginary;

  Parts(int64_t rows, int64_t columns, bool is_complex)
      : real(MatrixXd::Zero(rows, columns)),
        imaginary(MatrixXd::Zero(is_complex ? rows : 0, is_complex ? columns : 0)) {}

  void load(const Operand& operand, int64_t first_column, Routine::Factors factors) {
    for (int64_t column = 0; column < real.cols(); ++column) {
      for (int64_t row = 0; row < real.rows(); ++row) {
        const Number value = operand.at(row, first_column + column);
        real(row, column) = narrowed(value.real(), factors);
        if (imaginary.size() > 0) imaginary(row, column) = narrowed(value.imag(), factors);
      }
    }
  }

  void add_product(const Parts& left, const Parts& right) {
    const auto add = [](MatrixXd& sum, double sign, const MatrixXd& one, const MatrixXd& other) {
      sum.noalias() += sign * one * other;
    };
    add(real, 1, left.real, right.real);
    if (imaginary.size() == 0) return;
    add(real, -1, left.imaginary, right.imaginary);
    add(imaginary, 1, left.real, right.imaginary);
    add(imaginary, 1, left.imaginary, right.real);
  }
};

double activated(double value, Routine::Activation activation) {
  constexpr double kCubic = 0.044715;
  if (activation == Routine::Relu) return std::max(value, 0.0);
  return value / 2 *
         (1 +
          std::tanh(std::sqrt(2 / std::numbers::pi) * (value + kCubic * value * value * value)));
}

void store_panel(const Routine& routine, const Operands& with, const Parts& sums,
                 int64_t first_column) {
  const bool is_complex = sums.imaginary.size() > 0;
  const auto times = [&](Number one, Number other) {
    return is_complex ? one * other : Number(one.real() * other.real());
  };
  for (int64_t column = 0; column < sums.real.cols(); ++column) {
    for (int64_t row = 0; row < sums.real.rows(); ++row) {
      Number value =
          times(with.alpha, {sums.real(row, column), is_complex ? sums.imaginary(row, column) : 0});
      if (with.c.is_used()) value += times(with.beta, with.c.at(row, first_column + column));
      if (with.bias.is_used()) value += with.bias.at(row, 0);
      if (routine.activation != Routine::Identity)
        value = activated(value.real(), routine.activation);
      with.d.set(row, first_column + column, 0, value);
    }
  }
}

}  // namespace

void multiply(const Routine& routine, const Operands& with, unsigned cores) {
  // Eigen would fit its blocks to this CPU's caches, which changes the order of the sums.
  Eigen::setCpuCacheSizes(32 << 10, 512 << 10, 4 << 20);
  const bool is_complex = protocol::is_complex(routine.d.element);
  const int64_t depth = with.a.is_used() && with.b.is_used() ? with.a.count(1) : 0;
  Parts left(with.d.count(0), depth, is_complex);
  left.load(with.a, 0, routine.factors);
  // The result may replace the second factor, of which each panel needs only its own columns.
  std::atomic<int64_t> next_column = 0;
  const auto work = [&] {
    for (int64_t first = 0; (first = next_column.fetch_add(kPanelColumns)) < with.d.count(1);) {
      const int64_t columns = std::min(kPanelColumns, with.d.count(1) - first);
      Parts right(depth, columns, is_complex);
      right.load(with.b, first, routine.factors);
      Parts sums(with.d.count(0), columns, is_complex);
      if (depth > 0) sums.add_product(left, right);
      store_panel(routine, with, sums, first);
    }
  };
  const bool overwrites_factor = with.b.is_used() && &with.b.region() == &with.d.region();
  std::vector<std::future<void>> helpers;
  for (int64_t core = 1;
       core < cores && core * kPanelColumns < with.d.count(1) && !overwrites_factor; ++core)
    helpers.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

void solve(const Operands& with) {
  const int64_t order = with.d.count(0);
  const bool is_lower = with.a.array().triangle == protocol::Array::Lower;
  Eigen::MatrixXcd matrix = Eigen::MatrixXcd::NullaryExpr(
      order, order, [&](int64_t row, int64_t column) { return with.a.at(row, column); });
  for (int64_t column = 0; column < with.d.count(1); ++column) {
    Eigen::VectorXcd x = Eigen::VectorXcd::NullaryExpr(
        order, [&](int64_t row) { return with.alpha * with.c.at(row, column); });
    if (is_lower) {
      matrix.triangularView<Eigen::Lower>().solveInPlace(x);
    } else {
      matrix.triangularView<Eigen::Upper>().solveInPlace(x);
    }
    for (int64_t row = 0; row < order; ++row) with.d.set(row, column, 0, x(row));
  }
}

}  // namespace warpmark::vgpu

#include "gpu/vgpu/routines/routines.hpp"

namespace warpmark::vgpu {
namespace {

using protocol::Routine;

/// A product of reals must not turn an infinity into a NaN by way of its imaginary part.
Number times(Number one, Number other) {
  return one.imag() == 0 && other.imag() == 0 ? Number(one.real() * other.real()) : one * other;
}

void combine_at(Routine::Kind kind, const Operands& with, int64_t row, int64_t column) {
  const auto term = [&](Number factor, const Operand& operand) {
    return operand.is_used() ? times(factor, operand.at(row, column)) : 0;
  };
  if (kind == Routine::Sum)
    return with.d.set(row, column, 0, term(with.alpha, with.a) + term(with.beta, with.c));
  if (kind == Routine::Scaling) return with.d.set(row, column, 0, term(term(1, with.a), with.b));
  if (!with.c.is_used()) return;
  const bool rotates = kind == Routine::Rotation;
  const Number first =
      rotates ? term(with.alpha, with.c) + term(with.beta, with.d) : term(1, with.d);
  const Number second =
      rotates ? term(with.alpha, with.d) - term(std::conj(with.beta), with.c) : term(1, with.c);
  with.c.set(row, column, 0, first);
  with.d.set(row, column, 0, second);
}

}  // namespace

void combine_elements(Routine::Kind kind, const Operands& with) {
  for (int64_t column = 0; column < with.d.count(1); ++column) {
    for (int64_t row = 0; row < with.d.count(0); ++row) combine_at(kind, with, row, column);
  }
}

Number reduce(Routine::Kind kind, const Operands& with) {
  Number sum = 0;
  double extreme = 0;
  for (int64_t i = 0; with.a.is_used() && i < with.a.count(0); ++i) {
    const Number value = with.a.at(i, 0);
    const double size = std::abs(value.real()) + std::abs(value.imag());
    if (kind == Routine::Dot) {
      sum += with.b.is_used() ? times(value, with.b.at(i, 0)) : 0;
    } else if (kind == Routine::Length || kind == Routine::SumOfSizes) {
      sum += kind == Routine::Length ? std::norm(value) : size;
    } else if (i == 0 || (kind == Routine::PlaceOfLargest ? size > extreme : size < extreme)) {
      extreme = size;
      sum = static_cast<double>(i + 1);
    }
  }
  return kind == Routine::Length ? std::sqrt(sum.real()) : sum;
}

}  // namespace warpmark::vgpu

#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

namespace warpmark::vgpu {

template <class T, class Visit>
void for_each_comparison(Visit visit) {
  visit("eq", [](T a, T b) { return a == b; });
  visit("ne", [](T a, T b) { return std::islessgreater(a, b); });
  visit("lt", [](T a, T b) { return a < b; });
  visit("le", [](T a, T b) { return a <= b; });
  visit("gt", [](T a, T b) { return a > b; });
  visit("ge", [](T a, T b) { return a >= b; });
  visit("equ", [](T a, T b) { return !std::islessgreater(a, b); });
  visit("neu", [](T a, T b) { return a != b; });
  visit("ltu", [](T a, T b) { return !(a >= b); });
  visit("leu", [](T a, T b) { return !(a > b); });
  visit("gtu", [](T a, T b) { return !(a <= b); });
  visit("geu", [](T a, T b) { return !(a < b); });
  visit("num", [](T a, T b) { return !std::isunordered(a, b); });
  visit("nan", [](T a, T b) { return std::isunordered(a, b); });
}

template <class T>
T smaller(T a, T b) {
  return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
}

template <class T>
T larger(T a, T b) {
  return std::isnan(b) || a > b || (a == b && !std::signbit(a)) ? a : b;
}

template <class T, class Visit>
void for_each_extreme(Visit visit) {
  const auto with_variants = [&]<class Choose>(const std::string& name, Choose choose) {
    const auto with_signs = [&]<class Inner>(const std::string& form, Inner inner) {
      visit(form, inner);
      visit(form + ".xorsign.abs", [](T a, T b) {
        const T size = Inner{}(std::abs(a), std::abs(b));
        return std::signbit(a) != std::signbit(b) && !std::isnan(size) ? -size : size;
      });
    };
    with_signs(name, choose);
    with_signs(name + ".NaN",
               [](T a, T b) { return std::isunordered(a, b) ? T(NAN) : Choose{}(a, b); });
  };
  with_variants("min", [](T a, T b) { return smaller(a, b); });
  with_variants("max", [](T a, T b) { return larger(a, b); });
}

template <class T>
T flushed(T a) {
  return std::abs(a) < std::numeric_limits<T>::min() ? std::copysign(T{0}, a) : a;
}

/// Clamps to [0, 1]; a NaN becomes 0.
template <class T>
T saturate(T a) {
  return a > 0 ? std::min(a, T{1}) : T{0};
}

}  // namespace warpmark::vgpu

#pragma once

#include <algorithm>
#include <cmath>

namespace warpmark::vgpu {

/// Calls `visit(mode, test)` for each of PTX's comparisons of floating-point numbers.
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

/// These skip a NaN, and take -0 for less than +0.
template <class T>
T smaller(T a, T b) {
  return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
}

template <class T>
T larger(T a, T b) {
  return std::isnan(b) || a > b || (a == b && !std::signbit(a)) ? a : b;
}

/// To [0, 1]; a NaN becomes 0.
template <class T>
T saturate(T a) {
  return a > 0 ? std::min(a, T{1}) : T{0};
}

}  // namespace warpmark::vgpu

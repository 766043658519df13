#pragma once

#include "marking/checks/registry.hpp"

namespace warpmark::checks {

/// A Tolerance holds the limits for one output of one case. The three errors add up.
struct Tolerance {
  double relative = 1e-5;
  double absolute = 0;
  double ulps = 0;
  /// This many values may lie beyond the limits.
  size_t misses = 0;
  /// Otherwise whole numbers must be equal.
  bool covers_whole_numbers = false;

  /// Returns the error as a share of what is allowed. NaN is infinitely wrong, and an infinity
  /// matches only itself. `width` is the size of the type whose last place counts.
  double share_used(double observed, double expected, size_t width = sizeof(float)) const;
  bool admits(double observed, double expected) const {
    return share_used(observed, expected) <= 1;
  }
  bool is_exact() const { return relative == 0 && absolute == 0 && ulps == 0; }
  /// Returns a suffix such as ", within 1e-05 of the value", or "" for an exact comparison.
  std::string in_words() const;
};

/// The settings are expressions, which may use a case's arguments and the `count` of values.
class ToleranceRule {
 public:
  explicit ToleranceRule(const Setup& setup);
  Tolerance in(const spec::Arguments& arguments, size_t count) const;
  /// Returns the `columns` of an output that has no shape of its own, or 0.
  size_t columns_in(const spec::Arguments& arguments, size_t count) const;

 private:
  std::optional<double> value_of(const char* key, const spec::Arguments& arguments,
                                 size_t count) const;

  const spec::Bindings* bindings_;
  std::map<std::string, spec::Expression> settings_;
};

}  // namespace warpmark::checks

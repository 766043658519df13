#pragma once

#include <optional>

#include "marking/checks/registry.hpp"

namespace warpmark::checks {

struct Tolerance {
  explicit Tolerance(const Setup& setup);
  /// NaN is never admitted, and an infinity matches only itself.
  bool admits(double observed, double expected) const;
  /// Returns a suffix such as ", within 1e-05 of the value", or "" for an exact comparison.
  std::string in_words() const;

  double relative = 1e-5;
  double absolute = 0;
};

struct Difference {
  /// This clause completes the sentence "In the case ..., ".
  std::string what;
  std::string expected;
  std::string observed;
};

struct Comparer {
  /// Returns why the run cannot serve as a reference ("it prints nothing"), or "" if it can.
  std::function<std::string(const evidence::Run& reference)> flaw_of;
  std::function<std::optional<Difference>(const evidence::Run& run, const evidence::Run& reference)>
      compare;
};

std::vector<spec::Key> comparison_settings(std::vector<spec::Key> more);
ProgramCheck comparison(const Setup& setup, const std::string& usual_code,
                        const Comparer& comparer);

spec::Key causes_setting();
std::vector<std::string> causes_in(const Setup& setup);

}  // namespace warpmark::checks

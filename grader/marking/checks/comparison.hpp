#pragma once

#include <optional>

#include "marking/checks/registry.hpp"

/// What the checks share that hold a run against the reference's.
namespace warpmark::checks {

struct Tolerance {
  explicit Tolerance(const Setup& setup);
  /// NaN is never admitted, and an infinity only as itself.
  bool admits(double observed, double expected) const;
  /// ", within 1e-05 of each"; empty if there is none.
  std::string in_words() const;

  double relative = 1e-5;
  double absolute = 0;
};

struct Difference {
  /// A clause, to follow "In the case ..., ".
  std::string what;
  std::string expected;
  std::string observed;
};

struct Comparer {
  /// Why a run is no standard for others, as in "it printed nothing"; empty if it is one.
  std::function<std::string(const evidence::Run& reference)> flaw_of;
  std::function<std::optional<Difference>(const evidence::Run& run, const evidence::Run& reference)>
      compare;
};

/// The settings of every comparison, and `more`.
std::vector<spec::Key> comparison_settings(std::vector<spec::Key> more);
ProgramCheck comparison(const Setup& setup, const std::string& usual_code,
                        const Comparer& comparer);

/// The setting `follows_from`, and its codes.
spec::Key causes_setting();
std::vector<std::string> causes_in(const Setup& setup);

}  // namespace warpmark::checks

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "marking/checks/reported.hpp"
#include "marking/checks/values/tolerance.hpp"

namespace warpmark::checks {

inline constexpr size_t kMostValuesShown = 4;

struct Difference {
  /// This clause completes the sentence "In the case ..., ".
  std::string what;
  std::string expected;
  std::string observed;
  std::vector<std::string> map;
  std::vector<result::Picture> pictures;
};

/// A MissMap shows where a matrix is wrong, in a few lines of text.
class MissMap {
 public:
  MissMap(size_t rows, size_t columns);
  void add(size_t row, size_t column);
  /// Returns no lines for a single row or column.
  std::vector<std::string> lines() const;

 private:
  size_t rows_;
  size_t columns_;
  size_t rows_a_sign_;
  size_t columns_a_sign_;
  std::vector<std::string> signs_;
};

/// Each comparison raises `used` to the largest share of the tolerance that an accepted value
/// needs. `name` is that of a report or a file.
std::optional<Difference> compare_arrays(const std::string& name, const Reported& own,
                                         const Reported& wanted, const Tolerance& tolerance,
                                         double& used);
std::optional<Difference> compare_pictures(const std::string& name,
                                           const submission::NumberArray& own,
                                           const submission::NumberArray& wanted,
                                           const Tolerance& tolerance, double& used);

}  // namespace warpmark::checks

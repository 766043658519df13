#pragma once

#include <optional>
#include <string>
#include <vector>

#include "marking/spec/assignment.hpp"
#include "models/units.hpp"

namespace warpmark::checks {

struct Heading {
  /// The name holds only lower-case letters and digits.
  std::string name;
  std::optional<models::Unit> unit;
};

/// The unit is the longest suffix that parses as one, as in "kernel [GB/s]" or "kernel_gb_per_s".
Heading heading_of(std::string text);
bool is_other_quantity(const Heading& heading, const spec::Column& column);
/// Prefers a whole name to a substring, and the column's own name to its aliases.
std::optional<size_t> find_column(const spec::Column& column, const std::vector<Heading>& headings,
                                  const std::vector<size_t>& taken);

}  // namespace warpmark::checks

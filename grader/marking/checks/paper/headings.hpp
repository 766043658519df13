#pragma once

#include <optional>
#include <string>
#include <vector>

#include "marking/spec/assignment.hpp"
#include "models/units.hpp"

/// What the heading of a data file's column says.
namespace warpmark::checks {

struct Heading {
  /// In lower case, letters and digits only.
  std::string name;
  std::optional<models::Unit> unit;
};

/// The unit is the longest end of the heading that is one: "kernel [GB/s]", "kernel_gb_per_s".
Heading heading_of(std::string text);
bool is_other_quantity(const Heading& heading, const spec::Column& column);
/// Its own name first, then the other names; a whole name before a part of one.
std::optional<size_t> find_column(const spec::Column& column, const std::vector<Heading>& headings,
                                  const std::vector<size_t>& taken);

}  // namespace warpmark::checks

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/units.hpp"
#include "submission/answers/numerals.hpp"

/// A number by itself, as in the cell of a data file: "2,016", "40 000", "1.55 × 10^15 B/s".
namespace warpmark::submission {

struct TypedValue {
  /// Most likely first. "2,016" has two where the file does not settle it.
  std::vector<double> readings;
  /// Empty if none was written, or if it is unknown.
  std::optional<models::Unit> unit;
  /// What follows the number, unless it is a unit.
  std::string unit_text;
};

/// Empty unless the text starts with a finite number that is part of no calculation.
/// `whole` says that a count is asked for, where "40,000" is hardly a fraction.
std::optional<TypedValue> read_value(std::string_view text, const Notation& notation, bool whole);

}  // namespace warpmark::submission

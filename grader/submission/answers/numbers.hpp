#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/units.hpp"
#include "submission/answers/numerals.hpp"

namespace warpmark::submission {

struct TypedValue {
  /// The likeliest reading is first. "2,016" has two unless the file's notation settles it.
  std::vector<double> readings;
  std::optional<models::Unit> unit;
  /// This holds the word after the number if that is not a known unit.
  std::string unit_text;
};

/// Reads a data cell. Returns nullopt unless it starts with a finite number outside any
/// calculation. `whole` says that a count is expected, so "40,000" is hardly a fraction.
std::optional<TypedValue> read_value(std::string_view text, const Notation& notation, bool whole);

}  // namespace warpmark::submission

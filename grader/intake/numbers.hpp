#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/units.hpp"

/// Numbers as people type them: "2,016", "40 000", "1.55 × 10^15", "about 4096^3 / 2 = 3.4e10".
namespace warpmark::intake {

/// What the unambiguous numbers of a file tell about its marks.
struct Notation {
  bool decimal_point = false;
  bool decimal_comma = false;
  bool grouping_point = false;
  bool grouping_comma = false;

  void learn(std::string_view text);
};

struct TypedValue {
  /// Most likely first. "2,016" has two where the file does not settle it.
  std::vector<double> readings;
  /// Empty if none was written, or if it is unknown.
  std::optional<models::Unit> unit;
  std::string unit_text;
};

/// Empty if the text, or what follows its last "=", starts with no finite number.
/// `whole` says that a count is asked for, where "40,000" is hardly a fraction.
std::optional<TypedValue> read_value(std::string_view text, const Notation& notation, bool whole);

}  // namespace warpmark::intake

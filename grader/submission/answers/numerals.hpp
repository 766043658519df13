#pragma once

#include <string_view>
#include <vector>

/// Digits with points and commas: "2,016", "24.772,608", "40 000", "1.55e15".
namespace warpmark::submission {

/// How to read the numerals that allow two readings, such as "2,016" and "2.016".
struct Convention {
  bool comma_groups = false;
  bool point_groups = false;
};

/// A count has no fraction, so "40,000" and "40.000" have one reading.
inline constexpr Convention kCounting{true, true};

/// What the numerals of a file tell about its marks.
struct Notation {
  bool decimal_point = false;
  bool decimal_comma = false;
  bool grouping_point = false;
  bool grouping_comma = false;
  /// Some numeral allows two readings.
  bool open_point = false;
  bool open_comma = false;

  /// From the numerals outside brackets, since "max(4,2)" holds no decimal comma.
  void learn(std::string_view text);
  /// Those that the file leaves possible and that make a difference, the likeliest first.
  std::vector<Convention> conventions() const;
};

bool is_numeral(std::string_view text);
/// NaN if it is no numeral, or too large.
double value_of_numeral(std::string_view text, Convention convention);
double value_in_binary(std::string_view text);
/// What one more in its last digit would add.
double step_of_numeral(std::string_view text, Convention convention);

}  // namespace warpmark::submission

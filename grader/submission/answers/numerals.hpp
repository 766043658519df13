#pragma once

#include <string_view>
#include <vector>

namespace warpmark::submission {

/// A Convention settles ambiguous numerals such as "2,016" and "2.016".
struct Convention {
  bool comma_groups = false;
  bool point_groups = false;
};

inline constexpr Convention kCounting{true, true};

/// A Notation records how a file's numerals use points and commas.
struct Notation {
  bool decimal_point = false;
  bool decimal_comma = false;
  bool grouping_point = false;
  bool grouping_comma = false;
  /// The open flags say that some numeral with this mark was ambiguous.
  bool open_point = false;
  bool open_comma = false;

  /// Numerals in brackets settle nothing, since "max(4,2)" holds no decimal comma.
  void learn(std::string_view text);
  /// Returns the conventions that remain possible and make a difference, likeliest first.
  std::vector<Convention> conventions() const;
};

bool is_numeral(std::string_view text);
/// Returns NaN if the text is no numeral or is too large.
double value_of_numeral(std::string_view text, Convention convention);
double value_in_binary(std::string_view text);
/// Returns the place value of the last digit, such as 0.01 for "9.83".
double step_of_numeral(std::string_view text, Convention convention);

}  // namespace warpmark::submission

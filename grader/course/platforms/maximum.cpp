#include "course/platforms/maximum.hpp"

#include <algorithm>

#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::platforms {

std::string plain_maximum(const std::string& text, double expected) {
  const submission::Names groups = submission::plain_words(text);
  std::string digits = join(groups, "");
  if (!is_whole_number(digits) || digits.size() > 12 || !is_digit(text[0]) ||
      !is_digit(text.back()))
    return "";
  const size_t decimals = groups.size() == 1 ? 0 : groups.back().size();
  std::string whole = digits.substr(0, digits.size() - decimals);
  const char mark = decimals == 0 ? ' ' : text[text.size() - decimals - 1];
  if (decimals == 0) return whole;
  const bool may_be_decimal_mark =
      contains(".,", {&mark, 1}) && std::ranges::count(text, mark) == 1;
  if (!may_be_decimal_mark) return decimals == 3 ? digits : "";
  std::string as_decimal = whole + "." + groups.back();
  if (decimals != 3 || groups.size() > 2 || whole.size() > 3 || whole[0] == '0') return as_decimal;
  // Canvas writes two decimals. Moodle may write three, but its maxima are integers up to 10000.
  if (groups.back() != "000" || std::stod(digits) == expected) return digits;
  return std::stod(whole) == expected || std::stod(whole) > 10 ? as_decimal : "";
}

}  // namespace warpmark::platforms

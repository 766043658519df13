#include "submission/answers/numerals.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>

#include "submission/grammar/tokens.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
namespace {

/// Rewrites the numeral in C's form, or returns nullopt if `mark` cannot be its decimal mark.
std::optional<std::string> with_decimal_mark(std::string_view text, char mark) {
  const size_t exponent = std::min(text.find('e'), text.size());
  std::string digits(text.substr(0, exponent));
  std::erase_if(digits, [](char c) { return c == ' ' || c == '\'' || c == '_'; });
  const std::vector<std::string> halves = split(digits, mark);
  const char other = mark == '.' ? ',' : '.';
  if (halves.size() > 2 || (halves.size() == 2 && contains(halves[1], {&other, 1})))
    return std::nullopt;
  const std::vector<std::string> groups = split(halves[0], other);
  const auto is_thousand = [](const std::string& group) { return group.size() == 3; };
  if (groups.size() > 1 && (groups[0].empty() || groups[0].size() > 3 || groups[0][0] == '0' ||
                            !std::all_of(groups.begin() + 1, groups.end(), is_thousand))) {
    return std::nullopt;
  }
  return (join(groups, "") + "." + (halves.size() == 2 ? halves[1] : ""))
      .append(text.substr(exponent));
}

std::string in_plain_digits(std::string_view text, Convention convention) {
  const auto by_point = with_decimal_mark(text, '.');
  const auto by_comma = with_decimal_mark(text, ',');
  if (!by_point || !by_comma) return by_point.value_or(by_comma.value_or(""));
  // Nobody groups the digits before an exponent.
  if (contains(text, "e")) convention = {};
  return (contains(text, ",") ? convention.comma_groups : !convention.point_groups) ? *by_point
                                                                                    : *by_comma;
}

double value_of_plain(const std::string& digits) {
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return error == std::errc{} && end == digits.data() + digits.size() ? value : std::nan("");
}

}  // namespace

void Notation::learn(std::string_view text) {
  if (text.find_first_of(".,") == std::string_view::npos) return;
  int depth = 0;
  for (const Token& token : split_tokens(text, Digits::Joined)) {
    depth += token.kind == Token::Open ? 1 : token.kind == Token::Close ? -1 : 0;
    if (token.kind != Token::Number) continue;
    const bool by_point = with_decimal_mark(token.text, '.').has_value();
    const bool is_open = by_point == with_decimal_mark(token.text, ',').has_value();
    if (!is_open && depth > 0) continue;
    if (contains(token.text, "."))
      (is_open ? open_point : by_point ? decimal_point : grouping_point) = true;
    if (contains(token.text, ","))
      (is_open ? open_comma : by_point ? grouping_comma : decimal_comma) = true;
  }
}

std::vector<Convention> Notation::conventions() const {
  const bool is_comma_known = grouping_comma ? !decimal_comma : decimal_comma && !decimal_point;
  std::vector<bool> commas{!decimal_comma && (grouping_comma || decimal_point)};
  if (open_comma && !is_comma_known) commas.push_back(!commas.front());
  std::vector<Convention> all;
  for (const bool comma_groups : commas) {
    const bool is_point_known = decimal_point != grouping_point;
    // A point groups only where the comma is the decimal mark.
    const bool may_group = !is_point_known && !comma_groups && (decimal_comma || open_comma);
    const bool point_groups = is_point_known ? grouping_point : may_group && decimal_comma;
    all.push_back({comma_groups, point_groups});
    if (may_group && open_point) all.push_back({comma_groups, !point_groups});
  }
  return all;
}

bool is_numeral(std::string_view text) { return !in_plain_digits(text, {}).empty(); }

double value_in_binary(std::string_view text) {
  if (text.starts_with("0b")) text.remove_prefix(2);
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, 2);
  return error == std::errc{} && end == text.end() ? static_cast<double>(value) : std::nan("");
}

double value_of_numeral(std::string_view text, Convention convention) {
  if (text.starts_with("0b")) return value_in_binary(text);
  return value_of_plain(in_plain_digits(text, convention));
}

double step_of_numeral(std::string_view text, Convention convention) {
  std::string digits = in_plain_digits(text, convention);
  const auto end = std::ranges::find(digits, 'e');
  std::replace_if(digits.begin(), end, is_digit, '0');
  const auto last = std::find(std::make_reverse_iterator(end), digits.rend(), '0');
  if (last != digits.rend()) *last = '1';
  return value_of_plain(digits);
}

}  // namespace warpmark::submission

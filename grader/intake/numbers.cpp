#include "intake/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "support/text.hpp"

namespace warpmark::intake {
namespace {

std::string plain_characters(std::string_view text) {
  static const std::vector<std::pair<std::string_view, std::string_view>> substitutes{
      {"\u00A0", " "}, {"\u202F", " "}, {"\u2009", " "},  {"−", "-"},        {"’", "'"},
      {"×", "x"},      {"·", "*"},      {"⋅", "*"},       {"≈", "="},        {"~", "="},
      {"⁻", "^-"},     {"⁰", "^0"},     {"¹", "^1"},      {"²", "^2"},       {"³", "^3"},
      {"⁴", "^4"},     {"⁵", "^5"},     {"⁶", "^6"},      {"⁷", "^7"},       {"⁸", "^8"},
      {"⁹", "^9"},     {"**", "^"},     {"=>", "="},      {"-->", "="},      {"->", "="},
      {"→", "="},      {"⇒", "="},      {"≃", "="},       {"≅", "="},        {"≥", "="},
      {"$", ""},       {"\\cdot", "*"}, {"\\times", "x"}, {"\\approx", "="}, {"\\,", " "}};
  std::string plain(text);
  // Nearly every cell of a data file is so.
  if (plain.find_first_not_of("0123456789.,;+-eE \t") == std::string::npos) return plain;
  for (const auto& [from, to] : substitutes) plain = replace_all(plain, from, to);
  for (char digit = 0; digit < 10; ++digit) {
    const std::string full_width{'\xEF', '\xBC', static_cast<char>('\x90' + digit)};
    plain = replace_all(plain, full_width, std::to_string(digit));
  }
  return replace_all(plain, "．", ".");
}

/// What is left of shown working and of hedges such as "about".
std::string result_of(std::string_view text) {
  std::string plain = plain_characters(text);
  // A remark in brackets may hold working of its own.
  const size_t remark = plain.rfind(" (");
  if (remark != std::string::npos && trim(plain).ends_with(')') &&
      plain.find_first_of("0123456789") < remark)
    plain.resize(remark);
  std::string_view rest = trim(std::string_view(plain).substr(plain.rfind('=') + 1));
  for (const std::string_view hedge :
       {"about", "approximately", "approx.", "approx", "around", "roughly", "circa", "ca.", "ca",
        "etwa", "rund", "at least", "mindestens", "a factor of", "factor of", "factor", "faktor",
        "x"}) {
    if (rest.empty() || !is_letter(rest[0])) break;
    if (lower(rest.substr(0, hedge.size())) == hedge) rest = trim(rest.substr(hedge.size()));
  }
  return std::string(rest);
}

/// Takes digits with points and commas off the front; other group marks are dropped.
std::string take_digits(std::string_view& text) {
  std::string digits;
  while (!text.empty()) {
    const size_t following = leading_digits(text.substr(1));
    if (is_digit(text[0]) || ((text[0] == '.' || text[0] == ',') && following > 0)) {
      digits += text[0];
    } else if (digits.empty() || following != 3 || !contains(" '_", text.substr(0, 1))) {
      break;
    }
    text.remove_prefix(1);
  }
  return digits;
}

/// The number if `mark` is its decimal mark and the other one groups thousands.
std::optional<double> with_decimal_mark(const std::string& digits, char mark) {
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
  const std::string plain = join(groups, "") + "." + (halves.size() == 2 ? halves[1] : "");
  double value = 0;
  if (std::from_chars(plain.data(), plain.data() + plain.size(), value).ec != std::errc{})
    return std::nullopt;
  return value;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!trim(text).starts_with(prefix)) return false;
  text = trim(text).substr(prefix.size());
  return true;
}

/// "15", "+15", "(-3)", or superscripts, which arrive as "-^3" or "1^5".
std::optional<int> take_exponent(std::string_view& text) {
  const size_t length = std::min(text.find_first_not_of("0123456789+-^(){}"), text.size());
  std::string plain(text.substr(0, length));
  std::erase_if(plain, [](char c) { return !is_digit(c) && c != '-'; });
  int exponent = 0;
  if (std::from_chars(plain.data(), plain.data() + plain.size(), exponent).ec != std::errc{})
    return std::nullopt;
  text.remove_prefix(length);
  return exponent;
}

/// The factor that "e15", "x 10^15" or "* 2^20" stands for, or 1.
double take_scale(std::string_view& text) {
  std::string_view rest = text;
  double base = 10;
  if (take_prefix(rest, "*") || take_prefix(rest, "x")) {
    if (take_prefix(rest, "2^")) {
      base = 2;
    } else if (!take_prefix(rest, "10^") && !take_prefix(rest, "1e")) {
      return 1;
    }
  } else if (!take_prefix(rest, "e") && !take_prefix(rest, "E")) {
    return 1;
  }
  const auto exponent = take_exponent(rest);
  if (!exponent) return 1;
  text = rest;
  return std::pow(base, *exponent);
}

std::vector<double> readings_of(const std::string& digits, const Notation& notation, bool whole) {
  const auto by_point = with_decimal_mark(digits, '.');
  const auto by_comma = with_decimal_mark(digits, ',');
  if (!by_point && !by_comma) return {};
  if (!by_point || !by_comma || *by_point == *by_comma) return {by_point ? *by_point : *by_comma};

  const bool comma = contains(digits, ",");
  const double fraction = comma ? *by_comma : *by_point;
  const double grouped = comma ? *by_point : *by_comma;
  const bool seen_as_decimal = comma ? notation.decimal_comma : notation.decimal_point;
  const bool seen_as_grouping = comma ? notation.grouping_comma : notation.grouping_point;
  const bool other_is_decimal = comma ? notation.decimal_point : notation.decimal_comma;
  if (whole) return {grouped, fraction};
  if (seen_as_grouping && !seen_as_decimal) return {grouped};
  if (!other_is_decimal && (seen_as_decimal || !comma)) return {fraction};
  return other_is_decimal && !seen_as_decimal ? std::vector{grouped, fraction}
                                              : std::vector{fraction, grouped};
}

/// "+ 3 ms" and "x3" carry a calculation on, where "x faster" does not.
bool is_arithmetic(std::string_view text) {
  for (const std::string_view sign : {"+", "*", "/", "x", "plus", "times"}) {
    if (take_prefix(text, sign))
      return !trim(text).empty() && contains("0123456789(", trim(text).substr(0, 1));
  }
  return false;
}

/// A remark may follow the unit, so the longest start of the text that is a unit counts.
std::optional<models::Unit> leading_unit(std::string_view text) {
  constexpr ptrdiff_t kMostWords = 8;
  const std::vector<std::string> words = split_words(replace_all(std::string(text), ",", " "));
  if (is_arithmetic(text)) return std::nullopt;
  for (auto end = words.begin() + std::min(std::ssize(words), kMostWords); end != words.begin();
       --end) {
    std::string candidate = join({words.begin(), end}, " ");
    const std::string remark = join({end, words.end()}, " ");
    // "20% faster" is not 0.2.
    if (candidate == "%" && (contains(text, "faster") || contains(text, "slower"))) break;
    std::erase_if(candidate, [](char c) { return contains("[]()", {&c, 1}); });
    if (candidate == "x" && !remark.empty() && !remark.starts_with("faster")) break;
    if (candidate.ends_with('*')) continue;
    if (const auto unit = models::parse_unit(candidate))
      return is_arithmetic(remark) ? std::nullopt : unit;
  }
  return std::nullopt;
}

}  // namespace

void Notation::learn(std::string_view text) {
  const std::string result = result_of(text);
  std::string_view rest = result;
  const std::string digits = take_digits(rest);
  const bool by_point = with_decimal_mark(digits, '.').has_value();
  if (by_point == with_decimal_mark(digits, ',').has_value()) return;
  if (contains(digits, ".")) (by_point ? decimal_point : grouping_point) = true;
  if (contains(digits, ",")) (by_point ? grouping_comma : decimal_comma) = true;
}

std::optional<TypedValue> read_value(std::string_view text, const Notation& notation, bool whole) {
  const std::string result = result_of(text);
  std::string_view rest = result;
  const double sign = take_prefix(rest, "-") ? -1 : 1;
  take_prefix(rest, "+");
  TypedValue value{readings_of(take_digits(rest), notation, whole)};
  const int power = take_prefix(rest, "^") ? take_exponent(rest).value_or(1) : 1;
  const double scale = take_scale(rest);
  for (double& reading : value.readings) reading = sign * std::pow(reading, power) * scale;
  std::erase_if(value.readings, [](double reading) { return !std::isfinite(reading); });
  if (value.readings.empty()) return std::nullopt;
  if (trim(rest) != ".") value.unit_text = trim(rest);
  value.unit = leading_unit(value.unit_text);
  return value;
}

}  // namespace warpmark::intake

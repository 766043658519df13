#include "marking/checks/values/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "support/text.hpp"

namespace warpmark::checks {
namespace {

bool is_in_word(char c) {
  return is_letter(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

/// A + or - directly after a digit, as in 3-4, is not a sign.
Token token_at(std::string_view text, bool may_have_sign) {
  const size_t signs = may_have_sign && (text[0] == '+' || text[0] == '-') ? 1 : 0;
  const char* const begin = text.data() + signs;
  const char* const last = text.data() + text.size();
  double value = 0;
  const auto [end, error] = std::from_chars(begin, last, value);
  // "inf" and "nan" also begin ordinary words.
  if (end != begin && *begin != '-' && !(is_letter(*begin) && end != last && is_in_word(*end))) {
    if (error != std::errc{}) value = std::strtod(std::string(begin, end).c_str(), nullptr);
    // A full stop after a number belongs to the sentence.
    const size_t length = signs + (end - begin) - (end[-1] == '.' ? 1 : 0);
    return {text.substr(0, length), text[0] == '-' ? -value : value};
  }
  const auto length = std::ranges::find_if_not(text, is_in_word) - text.begin();
  return {text.substr(0, std::max<size_t>(length, 1))};
}

bool is_whole(const Token& token) {
  return token.text.find_first_not_of("+-0123456789") == std::string_view::npos;
}

/// Integers are also compared by their digits, since they may have more than a double holds.
std::string_view digits_of(const Token& token) {
  return token.text.substr(std::min(token.text.find_first_not_of("+-0"), token.text.size()));
}

double share_used_by(const Token& own, const Token& wanted, const Tolerance& tolerance) {
  if (own.text == wanted.text) return 0;
  if (!own.number || !wanted.number) return INFINITY;
  if (tolerance.covers_whole_numbers || !is_whole(own) || !is_whole(wanted))
    return tolerance.share_used(*own.number, *wanted.number);
  return *own.number == *wanted.number && digits_of(own) == digits_of(wanted) ? 0 : INFINITY;
}

std::string shown(const std::optional<Token>& token) {
  if (!token) return "nothing more";
  if (token->text == "\n") return fmt::format("the end of line {}", token->line);
  return fmt::format("'{}' in line {}", printable(token->text, 40), token->line);
}

bool covers(const Tolerance& tolerance, const Token& wanted) {
  return wanted.number && (tolerance.covers_whole_numbers || !is_whole(wanted));
}

void show_both(const std::optional<Token>& right, const std::optional<Token>& found,
               Difference& difference) {
  const char* const comma = difference.expected.empty() ? "" : ", ";
  difference.expected += comma + shown(right);
  difference.observed += comma + shown(found);
}

struct Extent {
  Extent(std::string_view text, Tokens::Style style) {
    Tokens all(text, style);
    size_t in_line = 0;
    for (std::optional<Token> token; (token = all.next()); ++tokens) {
      if (token->line != lines) in_line = 0;
      lines = token->line;
      if (!token->number) continue;
      ++numbers;
      has_fractions = has_fractions || !is_whole(*token);
      columns = std::max(columns, ++in_line);
    }
  }

  size_t tokens = 0;
  size_t numbers = 0;
  size_t lines = 0;
  size_t columns = 0;
  bool has_fractions = false;
};

}  // namespace

std::optional<Token> Tokens::next() {
  while (at_ < text_.size()) {
    const char c = text_[at_];
    if (c == '\n' && style_ == Table && std::exchange(is_in_line_, false))
      return Token{"\n", {}, line_};
    if (c == ' ' || (c >= '\t' && c <= '\r') || (c == '"' && style_ == Table)) {
      line_ += c == '\n' ? 1 : 0;
      ++at_;
      continue;
    }
    Token token = token_at(text_.substr(at_), at_ == 0 || !is_digit(text_[at_ - 1]));
    token.line = line_;
    at_ += token.text.size();
    is_in_line_ = true;
    if (token.number || style_ != NumbersOnly) return token;
  }
  if (style_ == Table && std::exchange(is_in_line_, false)) return Token{"\n", {}, line_};
  return std::nullopt;
}

std::string lack_in(std::string_view text, Tokens::Style style) {
  Tokens tokens(text, style);
  std::optional<Token> token = tokens.next();
  if (!token) return style == Tokens::NumbersOnly ? "no number" : "nothing";
  while (token && !std::isnan(token->number.value_or(0))) token = tokens.next();
  return token ? "NaN" : "";
}

std::optional<Difference> compare_texts(const std::string& subject, std::string_view own,
                                        std::string_view wanted, Tokens::Style style,
                                        const std::function<Tolerance(size_t count)>& tolerance_for,
                                        double& used) {
  const Extent extent(wanted, style);
  const Tolerance tolerance = tolerance_for(extent.numbers);
  if ((extent.has_fractions || tolerance.covers_whole_numbers) && !tolerance.is_exact())
    used = std::max(used, 0.0);
  if (own == wanted) return std::nullopt;
  const size_t own_count = Extent(own, style).tokens;
  const std::string things = style == Tokens::NumbersOnly ? "numbers" : "numbers, words and signs";
  Tokens owns(own, style);
  Tokens wanteds(wanted, style);
  MissMap map(extent.lines, extent.columns);
  Difference difference;
  size_t wrong = 0;
  bool is_rounding = true;
  bool shows_tolerance = false;
  for (size_t i = 0, line = 0, column = 0; i < std::max(own_count, extent.tokens); ++i) {
    const std::optional<Token> found = owns.next();
    const std::optional<Token> right = wanteds.next();
    const double share = found && right ? share_used_by(*found, *right, tolerance) : INFINITY;
    if (share > 1 && own_count != extent.tokens) {
      return Difference{
          fmt::format("{} has {} {} in place of {}", subject, own_count, things, extent.tokens),
          shown(right), shown(found)};
    }
    if (!found || !right) break;
    if (std::exchange(line, right->line) != right->line) column = 0;
    column += right->number ? 1 : 0;
    if (share > 0 && share <= 1) used = std::max(used, share);
    if (share <= 1) continue;
    if (right->number) map.add(line - 1, column - 1);
    is_rounding = is_rounding && right->number && !std::isnan(found->number.value_or(NAN));
    if (wrong == 0) shows_tolerance = covers(tolerance, *right);
    if (++wrong <= kMostValuesShown) show_both(right, found, difference);
  }
  if (wrong <= tolerance.misses && is_rounding) return std::nullopt;
  difference.what =
      fmt::format("{} is wrong in {} of its {} {}", subject, wrong, own_count, things);
  if (shows_tolerance) difference.expected += tolerance.in_words();
  if (is_rounding) difference.map = map.lines();
  return difference;
}

}  // namespace warpmark::checks

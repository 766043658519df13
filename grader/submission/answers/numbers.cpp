#include "submission/answers/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "submission/grammar/arithmetic.hpp"
#include "submission/grammar/vocabulary.hpp"

namespace warpmark::submission {

namespace {

/// This is the fast path: nearly every cell of a data file is a number as C prints it.
std::optional<double> plain_number(std::string_view text, const Notation& notation, bool whole) {
  const size_t point = text.find('.');
  const bool may_group = whole || notation.decimal_comma || notation.grouping_point;
  if (may_group && point != std::string_view::npos && text.size() == point + 4) return std::nullopt;
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() && std::isfinite(number) ? std::optional(number)
                                                                            : std::nullopt;
}

}  // namespace

std::optional<TypedValue> read_value(std::string_view text, const Notation& notation, bool whole) {
  if (const auto number = plain_number(text, notation, whole)) return TypedValue{{*number}};
  const Tokens tokens = read_tokens(text);
  const size_t first = token_at(tokens, 0).sense == Sense::Filler || token_at(tokens, 0).is("=|+");
  Notation with_this = notation;
  with_this.open_comma = text.find(',') != std::string_view::npos;
  with_this.open_point = text.find('.') != std::string_view::npos;
  TypedValue value;
  for (const Convention convention :
       whole ? std::vector{kCounting, Convention{}} : with_this.conventions()) {
    const std::optional<Term> term = read_term(tokens, first, {.convention = convention});
    if (!term || term->form != Term::Numeral || !std::isfinite(term->amount.number)) break;
    if (std::ranges::count(value.readings, term->amount.number) == 0)
      value.readings.push_back(term->amount.number);
    value.unit = term->amount.unit;
    const Token& next = token_at(tokens, term->end);
    if (!value.unit && next.sense != Sense::Thing && !next.is(".")) value.unit_text = next.text;
  }
  return value.readings.empty() ? std::nullopt : std::optional(value);
}

}  // namespace warpmark::submission

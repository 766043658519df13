#include "submission/grammar/operands.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "submission/grammar/vocabulary.hpp"

namespace warpmark::submission {
namespace {

/// Tells a real unit from a mere noun such as "threads".
bool measures(const models::Unit& unit, const Token& last) {
  return unit.dimension != models::kNumber || unit.scale != 1 || last.is("x|times|fold|fach");
}

std::optional<models::Unit> take_bare_unit(const Tokens& tokens, size_t& at) {
  constexpr size_t kMostTokens = 6;
  const size_t first = at + (token_at(tokens, at).is("core|cpu|thread|processor|kern") ? 1 : 0);
  const bool is_time = first > at;
  std::optional<models::Unit> longest;
  std::string spelling;
  for (size_t i = first; i < std::min(tokens.size(), first + kMostTokens); ++i) {
    spelling += unit_word(tokens[i].text);
    if (tokens[i].is("%") || tokens[i].kind <= Token::Word) {
      const auto unit = models::parse_unit(spelling);
      if (!unit || !measures(*unit, tokens[i]) || (is_time && unit->dimension != models::kTime))
        continue;
      longest = unit;
      at = i + 1;
    } else if (!tokens[i].is("/|*|^|-") || (i == first && !is_time)) {
      break;
    }
  }
  return longest;
}

/// Consumes the rest of "twenty-one" or "one hundred fifty"; `value` is the first word's.
double take_rest_of_cardinal(const Tokens& tokens, size_t& at, double value) {
  for (double room = value >= 20 ? 10 : 0;; ++at) {
    const auto word = number_word(token_at(tokens, at).text);
    if (word && word->kind == NumberWord::Scale) {
      value *= word->value;
      room = word->value;
    } else if (word && word->kind == NumberWord::Cardinal && word->value < room) {
      value += word->value;
      room = word->value >= 20 ? 10 : 0;
    } else {
      return value;
    }
  }
}

}  // namespace

std::optional<models::Unit> take_unit(const Tokens& tokens, size_t& at) {
  if (token_at(tokens, at).kind != Token::Open) return take_bare_unit(tokens, at);
  size_t end = at + 1;
  const auto unit = take_bare_unit(tokens, end);
  if (!unit || token_at(tokens, end).kind != Token::Close || tokens[at + 1].is("x|b|j|k"))
    return std::nullopt;
  at = end + 1;
  return unit;
}

std::optional<double> take_number_words(const Tokens& tokens, size_t& at) {
  const bool is_single =
      (token_at(tokens, at).is("single") && token_at(tokens, at + 1).sense == Sense::Thing) ||
      (token_at(tokens, at).is("a|an") && token_at(tokens, at + 1).is("minute|hour"));
  const auto word = number_word(is_single ? "one" : token_at(tokens, at).text);
  if (!word || word->kind == NumberWord::Scale) return std::nullopt;
  const bool is_one_part = word->kind == NumberWord::Part ||
                           (word->kind == NumberWord::Ordinal && token_at(tokens, at - 1).is("a"));
  ++at;
  if (is_one_part) return 1 / word->value;
  if (word->kind == NumberWord::Ordinal) return word->value;
  const double value = take_rest_of_cardinal(tokens, at, word->value);
  const auto part = number_word(token_at(tokens, at).text);
  if (!part || part->kind == NumberWord::Cardinal || tokens[at].is("first|second")) return value;
  ++at;
  return value / part->value;
}

bool take_rest_of_time(const Tokens& tokens, size_t& at, Amount& time, Convention convention) {
  const bool is_clock = !time.unit && token_at(tokens, at).is(":") && tokens[at].is_glued;
  // The "and" of "9 s and 45 ms" may just as well separate two values.
  const bool is_joined =
      time.unit && time.unit->scale > 1 && token_at(tokens, at).is("and|und|et|,");
  size_t end = at + (is_clock || is_joined ? 1 : 0);
  const Token& digits = token_at(tokens, end++);
  if (digits.kind != Token::Number || time.number != std::floor(time.number)) return false;
  Amount rest{value_of_numeral(digits.text, convention), take_unit(tokens, end)};
  if (!rest.unit || rest.unit->dimension != models::kTime) return false;
  std::optional<models::Unit> larger = time.unit;
  if (is_clock && digits.is_glued && rest.unit->scale >= 1) {
    // "1:20 min" and "1:20 s" are the same.
    larger = models::parse_unit(rest.unit->scale > 60 ? "h" : "min");
    rest.unit = models::parse_unit(rest.unit->scale > 60 ? "min" : "s");
  }
  if (!larger || larger->dimension != models::kTime ||
      std::max(1.0, rest.number) * rest.unit->scale >= larger->scale)
    return false;
  time = {in_unit_of({time.number, larger}, rest).number + rest.number, rest.unit};
  at = end;
  take_rest_of_time(tokens, at, time, convention);
  return true;
}

Amount product_of(const Amount& left, const Amount& right, int exponent) {
  Amount product{exponent > 0 ? left.number * right.number : left.number / right.number};
  if (!left.unit && !right.unit) return product;
  const models::Unit one = left.unit.value_or(models::Unit{});
  const models::Unit other = right.unit.value_or(models::Unit{});
  try {
    const models::Quantity size =
        models::Quantity{one.scale, one.dimension} *
        models::power({other.scale, other.dimension}, {static_cast<double>(exponent)});
    product.unit = {size.value, size.dimension, size.value};
    if (std::isnormal(size.value)) return product;
  } catch (const models::ModelError&) {
    // The unit is beyond any that a question asks for, so the product is NaN.
  }
  return {std::nan("")};
}

Amount in_unit_of(const Amount& amount, const Amount& other) {
  if (!other.unit) return amount;
  if (!amount.unit) {
    const bool is_whole = other.unit->dimension == models::kNumber && amount.number <= 1;
    return {is_whole ? amount.number / other.unit->scale : amount.number, other.unit};
  }
  if (amount.unit->dimension != other.unit->dimension) return {std::nan("")};
  return {amount.number * amount.unit->scale / other.unit->scale, other.unit};
}

}  // namespace warpmark::submission

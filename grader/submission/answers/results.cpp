#include "submission/answers/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "submission/answers/lists.hpp"
#include "submission/grammar/rivals.hpp"
#include "submission/grammar/vocabulary.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
namespace {

constexpr size_t kMostFigures = 100;

TypedResult reading_of(const Figure& result, const Wanted& wanted) {
  const Term& term = result.term;
  TypedResult typed{{term.amount}};
  if (!result.is_worked()) return typed;
  // The sign in "18/19" or "12 s - 4 s" may merely separate two values.
  for (const Amount& operand : term.operands)
    typed.others.push_back({operand.number, operand.unit ? operand.unit : term.amount.unit});
  const bool is_plain = wanted.unit.dimension == models::kNumber;
  if (is_plain && !wanted.is_count && term.operands.size() == 2 &&
      term.operands[0].number * term.operands[0].number == result.number())
    typed.readings.insert(typed.readings.begin(), term.operands[0]);
  typed.is_tentative = !is_plain && (!term.amount.unit || !term.operands.front().unit);
  return typed;
}

/// "14-28 ms", "9.83/4.92 TFLOP/s" and, for a count, "18/19" are hardly calculations.
bool may_be_pair(const Figure& result) {
  const Term& term = result.term;
  const auto has_decimals = [](const Amount& part) {
    return part.number != std::round(part.number);
  };
  return result.is_worked() &&
         (result.number() < 0 || result.is_unrounded ||
          (term.form == Term::Fraction && term.operands.size() == 2 && !term.operands[0].unit &&
           term.amount.unit && std::ranges::any_of(term.operands, has_decimals)));
}

Tokens words_of_question(const Wanted& wanted) {
  return read_tokens(replace_all(wanted.field, "_", " ") + " " + wanted.title);
}

/// Unread text beside the result may change its value: "40 tuhatta", "1 minuutti 20 s".
bool is_partly_read(const Figure& result, const Working& working) {
  const Tokens question = words_of_question(working.wanted());
  const auto is_unread = [&](const Token& word) {
    return word.sense == Sense::None && !is_telltale(word) &&
           std::ranges::none_of(
               question, [&](const Token& own) { return is_same_word(own.text, word.text); });
  };
  const auto is_loose = [&](const Figure& other) {
    return &other != &result && other.remark == result.remark &&
           other.is_reason == result.is_reason && !other.is_denied && other.name.empty() &&
           !has_sense(other.after, Sense::Thing) && !working.leads_on(other) &&
           !agree(other.term, result.term, working.wanted());
  };
  return std::ranges::any_of(result.before, is_unread) ||
         std::ranges::any_of(result.after, is_unread) ||
         std::ranges::any_of(working.figures(), is_loose);
}

/// "9.83 TFLOP/s per core" is for a part, unless the question also names cores.
bool is_for_a_part(const Figure& result, const Wanted& wanted) {
  Tokens question = words_of_question(wanted);
  // A link's bandwidth is that of one direction anyway.
  question.push_back({Token::Word, "direction"});
  const auto names_part = [&](const Tokens& words) {
    const auto per = std::ranges::find_if(words, [&](const Token& word) {
      return word.sense == Sense::Per || word.is("/") ||
             (word.is("one") && has_sense(words, Sense::Thing));
    });
    const auto thing = std::find_if(
        per, words.end(), [](const Token& word) { return word.is_content() && !word.is("one"); });
    return per != words.end() &&
           (thing == words.end() || std::ranges::count(question, thing->text, &Token::text) == 0);
  };
  return names_part(result.after) || names_part(result.before) ||
         (!result.is_computed && names_part(result.label));
}

/// "more than 9.83" is only a bound, but "faster than the CPU by 3.3" is a value.
bool is_only_bounded(const Figure& result, const Wanted& wanted) {
  return (result.is_strict && (wanted.is_count || content_words(result.before) == 0)) ||
         token_at(result.before, result.before.size() - 1)
             .is("above|over|below|under|beyond|exceeds|uber|unter");
}

std::string doubt_about(const Figure& result, bool is_alone, const Wanted& wanted) {
  const std::optional<models::Unit>& unit = result.term.amount.unit;
  if (result.has_open_rival || may_be_pair(result)) return "it may give more than one result";
  if (token_at(result.after, 0).is("times|divided|multiplied|plus|minus|squared|halved|doubled"))
    return "its working has no result";
  if (is_only_bounded(result, wanted)) return "it gives a bound, and no value";
  if (is_for_a_part(result, wanted)) return "it may be for a part of what is asked for";
  if (result.is_reason && (result.after.size() > 1 || !(result.is_computed || result.is_asked)))
    return "it gives reasons, and no result";
  if (result.is_possible) return "";
  if (!unit) return fmt::format("'{}' is no unit", result.noun);
  // A lone value in another unit is plainly wrong, but "20 % faster" may mean 1.2.
  const bool is_plain = is_alone && !result.is_worked() && result.after.empty();
  return is_plain ? "" : "none of its numbers has a unit that fits";
}

void add_if_meant(const Figure& other, const Figure& result, const Working& working,
                  std::vector<Amount>& others) {
  if (other.is_denied || (other.is_reason && !result.is_reason)) return;
  if (other.is_calculation() && working.equated_with(other)) return;
  if (!working.is_operand(other)) others.push_back(other.term.amount);
  if (other.is_calculation() && other.remark == 0)
    others.insert(others.end(), other.term.operands.begin(), other.term.operands.end());
}

/// Returns the 2.016 of "just over 2 TFLOP/s (2.016)", or null.
const Figure* value_behind_bound(const Figure& figure, const Working& working) {
  const Wanted& wanted = working.wanted();
  if (!is_only_bounded(figure, wanted) || wanted.is_count) return nullptr;
  const std::span<const Figure> later = working.after(figure);
  const auto exact = std::ranges::find_if(later, [&](const Figure& other) {
    return other.is_possible && !other.is_denied && !other.is_offered &&
           agree(other.term, figure.term, wanted);
  });
  return exact == later.end() ? nullptr : &*exact;
}

TypedResult result_of(const Working& working) {
  const std::vector<const Figure*> ends = working.ends();
  if (ends.empty()) {
    return {.doubt = std::ranges::any_of(working.figures(), &Figure::is_denied)
                         ? "it says only what the result is not"
                         : "it states no single number"};
  }
  const Figure* exact = value_behind_bound(*ends.front(), working);
  const Figure& result = exact ? *exact : *ends.front();
  TypedResult typed = reading_of(result, working.wanted());
  typed.is_tentative |= is_partly_read(result, working);
  typed.doubt = doubt_about(result, ends.size() == 1 && !typed.is_tentative, working.wanted());
  for (const Figure& other : working.figures()) {
    if (&other == &result) continue;
    if (is_rival(other, result, working)) typed.doubt = "it gives more than one result";
    add_if_meant(other, result, working, typed.others);
  }
  return typed;
}

/// "18,19" and "128 256" may be one numeral or two counts.
std::vector<Amount> pieces_of(std::string_view text) {
  std::vector<Amount> pieces;
  for (const Token& token : read_tokens(text, Digits::Parted)) {
    if (token.kind == Token::Number) pieces.push_back({value_of_numeral(token.text, {})});
  }
  return pieces.size() > 1 ? pieces : std::vector<Amount>{};
}

}  // namespace

TypedResult read_result(std::string_view text, const Wanted& wanted) {
  if (text.size() > kMostAnswerBytes) return {.doubt = "it is too long"};
  const Tokens tokens = read_tokens(text);
  const auto is_not_finite = [](const Token& word) { return word.is("nan|inf|infinity|∞"); };
  if (std::ranges::count(tokens, Token::Number, &Token::kind) == 0 &&
      (is_placeholder(text) || std::ranges::any_of(tokens, is_not_finite)))
    return {};
  const Working working(read_figures(tokens, wanted), wanted);
  const std::vector<Figure>& figures = working.figures();
  if (figures.size() > kMostFigures) return {.doubt = "it holds too many numbers"};
  TypedResult typed = result_of(working);
  if (wanted.is_count && figures.size() == 1 && figures[0].term.form == Term::Numeral)
    typed.others = pieces_of(text);
  std::erase_if(typed.others, [&](const Amount& other) {
    return !std::isfinite(other.number) ||
           (other.unit && other.unit->dimension != wanted.unit.dimension);
  });
  return typed;
}

}  // namespace warpmark::submission

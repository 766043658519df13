#include "submission/grammar/rivals.hpp"

#include <algorithm>
#include <cmath>

#include "submission/grammar/vocabulary.hpp"

namespace warpmark::submission {
namespace {

bool has_same_noun(const Figure& one, const Figure& other) {
  return !one.noun.empty() && is_same_word(one.noun, other.noun);
}

/// Recognises the factors in "37632 (168 blocks of 224)", in any language.
bool is_factor(const Figure& other, const Figure& result, const Working& working) {
  const auto in_base_unit = [](const Figure& figure) {
    return figure.number() * (figure.term.amount.unit ? figure.term.amount.unit->scale : 1);
  };
  return other.remark > 0 && std::ranges::any_of(working.figures(), [&](const Figure& partner) {
           const double product = in_base_unit(other) * in_base_unit(partner);
           return &partner != &other && &partner != &result && partner.clause == other.clause &&
                  partner.number() != 1 && std::abs(product / in_base_unit(result) - 1) < 1e-3;
         });
}

bool is_working_for(const Figure& other, const Figure& result, const Working& working) {
  const bool is_count = working.wanted().is_count;
  const bool is_bound =
      is_count && other.is_strict && std::abs(other.number() - result.number()) == 1;
  // Where a count is asked for, the 5.333 of "5 (5.333)" was read as 5333.
  const bool is_finer = is_count && other.number() > 1e3 && std::fmod(other.number(), 1e3) != 0 &&
                        std::abs(other.number() / 1e3 - result.number()) < 1;
  return other.is_unrounded || other.is_compared || is_bound || is_finer || result.uses(other) ||
         working.leads_on(other) || std::ranges::count(working.parts_of(result), &other) > 0;
}

/// Recognises a conditional second answer, as in "5 (6 if half is enough)".
bool is_under_condition(const Figure& other, const Figure& result) {
  const auto is_preposition = [](const Token& word) { return word.sense == Sense::Preposition; };
  const bool has_thing = token_at(other.after, 0).sense == Sense::Thing;
  const bool is_other_thing =
      !other.is_asked && !may_state_condition(other.after) &&
      (has_thing ? (result.is_asked || !result.noun.empty()) && !has_same_noun(other, result)
                 : has_sense(other.before, Sense::Thing) && other.name != result.name);
  const bool is_premise = (other.is_attached && !may_state_condition(other.after)) ||
                          (other.label.size() == 2 && is_preposition(other.label[0]));
  const bool is_earlier_entry =
      &other < &result && result.is_titled && other.relation == Sense::Colon;
  if (other.statement == result.statement || is_other_thing || is_premise || is_earlier_entry)
    return false;
  // A condition inside a reason offers nothing.
  if (other.opener == Sense::Because && other.remark == 0)
    return may_state_condition(
        {other.context.begin(), std::ranges::find(other.context, Sense::Because, &Token::sense)});
  if (may_state_condition(other.context)) return true;
  const bool is_share = other.term.form != Term::Numeral && !other.term.amount.unit &&
                        result.term.amount.unit && token_at(other.after, 0).is("of");
  if (other.is_rate || is_share || &other < &result) return false;
  // A value that starts its sentence is offered for the case that the words beside it name.
  const Token& next = token_at(other.after, has_thing ? 1 : 0);
  const bool is_subject = content_words(other.before) == 0 && !token_at(other.before, 0).is("the");
  const bool is_qualified =
      (is_subject || other.is_titled) && other.after.size() > 1 &&
      (is_preposition(next) || (next.is_content() && !is_telltale(other.after.back())));
  return is_qualified ||
         is_preposition(token_at(other.remark > 0 ? other.context : other.sentence, 0));
}

/// A figure before the result may be a premise: "with 16 cores the speed-up is 9.6".
bool is_given(const Figure& other, const Figure& result) {
  if (result.is_titled && !other.is_titled &&
      content_words(other.label) + content_words(other.before) > 0)
    return true;
  const bool is_stated = result.is_asked || result.is_computed || !result.noun.empty() ||
                         has_sense(result.before, Sense::Filler);
  if (!other.name.empty() && other.name != result.name && !other.is_called_as_asked() &&
      !has_sense(result.before, Sense::None))
    return is_stated && (!other.is_computed || result.is_asked);
  // An unknown noun may be a word for "or".
  const bool is_known_thing = has_sense(other.after, Sense::Thing) && !other.is_asked;
  return is_stated && !other.noun.empty() && !has_same_noun(other, result) &&
         (is_known_thing || other.is_attached || (result.is_asked && result.term.amount.unit));
}

/// A figure after the result may describe something else: "6 blocks of 256 threads".
bool is_of_another_thing(const Figure& other, const Figure& result) {
  if (has_same_noun(other, result)) return false;
  if (!other.name.empty() && other.name != result.name && !other.is_called_as_asked() &&
      (other.remark > 0 || other.is_reason || result.name.empty() ||
       (result.is_asked && !other.is_asked)))
    return true;
  const bool is_numbered_within = !result.name.empty() && other.number() > result.number() &&
                                  other.before.size() == 1 && other.before[0].is("of");
  if (is_numbered_within ||
      (other.is_attached && (!other.is_asked || (result.is_asked && !other.term.amount.unit))))
    return true;
  if (other.noun.empty() || (other.clause == result.clause && !result.term.amount.unit &&
                             content_words(other.before) == other.before.size()))
    return false;
  if (!result.noun.empty() || result.is_asked) return true;
  // After a bare number, "5 blocks" may be a second try, but "5 blocks fit" is a sentence.
  const bool is_sentence = other.after.size() > 1 || (other.remark > 0 && !other.is_asked &&
                                                      has_sense(other.after, Sense::Thing));
  return is_sentence && (content_words(other.before) == 0 || other.after.size() > 2);
}

bool is_reason_for(const Figure& other, const Figure& result, const Working& working) {
  constexpr double kFarApart = 100;
  if (other.is_reason && !result.is_reason && other.opener != Sense::But &&
      (other.opener == Sense::Because || other.remark > 0 || other.before.size() > 1))
    return true;
  // "18 cores give 8.9" and "3 + 5 = 8" only check a value.
  const bool is_test = std::ranges::any_of(working.after(result), [&](const Figure& figure) {
    return figure.statement == other.statement && other.statement != result.statement &&
           (&figure < &other ? figure.uses(result) && other.remark > 0
                             : figure.is_unrounded && figure.relation != Sense::Equals);
  });
  const bool is_set_apart = other.statement != result.statement;
  const bool is_outdone =
      other.is_strict && content_words(other.label) > 0 && other.label.back().text.size() > 2;
  const bool is_prose = other.term.form == Term::Spelled && !other.sentence.empty() &&
                        result.term.form != Term::Spelled;
  if (is_test || is_outdone ||
      (is_set_apart && other.opener != Sense::But && (is_prose || only_explains(other.sentence))))
    return true;
  if (other.remark == 0) return false;
  const double ratio = values_of(other.term.amount, working.wanted()).front() /
                       values_of(result.term.amount, working.wanted()).front();
  const bool is_other_prefix = std::abs(std::remainder(std::log10(ratio), 1)) < 0.01;
  return (ratio > kFarApart || ratio < 1 / kFarApart) && ratio > 0 && !is_other_prefix;
}

}  // namespace

bool is_rival(const Figure& other, const Figure& result, const Working& working) {
  const std::optional<models::Unit>& unit = other.term.amount.unit;
  if (other.is_denied || (unit && unit->dimension != working.wanted().unit.dimension) ||
      agree(other.term, result.term, working.wanted()))
    return false;
  const Figure* next = working.equated_with(other);
  if (next && (other.is_worked() || next == &result)) return false;
  const bool is_before = &other < &result;
  if (is_before ? result.is_offered && other.is_possible && other.remark == 0 : other.is_offered)
    return true;
  if (!other.is_possible || is_working_for(other, result, working) ||
      is_factor(other, result, working))
    return false;
  if (is_under_condition(other, result)) return true;
  if (other.is_calculation() || (other.is_rate && !result.is_rate)) return false;
  return is_before ? !is_given(other, result)
                   : !is_of_another_thing(other, result) && !is_reason_for(other, result, working);
}

}  // namespace warpmark::submission

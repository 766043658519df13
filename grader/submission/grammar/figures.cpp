#include "submission/grammar/figures.hpp"

#include <algorithm>
#include <cmath>

#include "submission/answers/lists.hpp"
#include "submission/grammar/vocabulary.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
namespace {

std::string thing_asked_for(const Wanted& wanted) {
  const Tokens field = read_tokens(wanted.field);
  for (const Tokens& words : {field, read_tokens(wanted.title)}) {
    const auto thing = std::ranges::find(words, Sense::Thing, &Token::sense);
    if (thing != words.end()) return thing->text;
  }
  return "";
}

const Token& first_of_note(const Tokens& words) {
  const auto word = std::ranges::find_if(words, [](const Token& token) {
    return token.sense != Sense::Filler && (token.kind == Token::Word || token.is("/"));
  });
  return token_at(words, word - words.begin());
}

std::string name_of(const Figure& figure, const Figure* previous) {
  const Token& lead = token_at(figure.before, figure.before.size() - 1);
  const bool is_noun_of_previous = previous && previous->clause == figure.clause &&
                                   figure.before.size() == 1 && !previous->term.amount.unit &&
                                   previous->name.empty();
  if (lead.sense == Sense::Thing && !is_noun_of_previous) return lead.text;
  // In "(banks 0, 4, 8)" the name applies to every number.
  if (previous && figure.remark > 0 && figure.before.empty() && figure.label.empty() &&
      figure.relation == Sense::None && figure.opener != Sense::So &&
      previous->relation == Sense::None)
    return previous->name;
  if (figure.relation == Sense::None) return "";
  const bool goes_on = previous && previous->statement == figure.statement;
  const Token& last = token_at(figure.label, figure.label.size() - 1);
  const Token& last_but_one = token_at(figure.label, figure.label.size() - 2);
  // A name after an unknown word is ignored, since that word may mean "or".
  const bool stands_alone =
      goes_on ? figure.label.size() > 1 && !last_but_one.is_content() : !last_but_one.is_content();
  if (last.is_content() && stands_alone &&
      (figure.relation != Sense::Colon || last.sense == Sense::Thing))
    return last.text;
  if (!goes_on || content_words(figure.label) > 1) return "";
  return previous->name.empty() && !previous->term.names.empty() ? previous->term.names.front()
                                                                 : previous->name;
}

bool follows_preposition(const Figure& figure, bool is_in_same_clause) {
  const auto lead = std::find_if(figure.before.rbegin(), figure.before.rend(),
                                 [](const Token& word) { return word.sense != Sense::Filler; });
  if (lead == figure.before.rend() || lead->sense != Sense::Preposition) return false;
  // "of" is Dutch for "or", so "18 of 19" and "18 kernen of 19" are ambiguous.
  const bool is_between =
      lead == figure.before.rbegin() && (figure.before.size() == 1 || is_in_same_clause);
  return !lead->is("of") || !is_between || has_sense(figure.after, Sense::Thing) ||
         has_sense(figure.before, Sense::Thing);
}

bool follows_title_word(const Figure& figure, const Wanted& wanted) {
  constexpr size_t kLeastLetters = 4;
  const Tokens& words = figure.before.empty() ? figure.label : figure.before;
  const auto last = std::find_if(words.rbegin(), words.rend(), [](const Token& word) {
    return word.sense != Sense::Filler && !word.is("of|up");
  });
  // "for a speed-up of 9" states a condition.
  const bool is_condition = std::any_of(
      last, words.rend(), [](const Token& word) { return word.sense == Sense::Preposition; });
  return last != words.rend() && !is_condition && last->sense == Sense::None &&
         last->text.size() >= kLeastLetters &&
         contains(label_of(wanted.field + wanted.title), last->text);
}

Tokens context_of(const Figure& figure, const Tokens& tokens) {
  constexpr size_t kReach = 16;
  const auto is_inside = [&](size_t at) {
    const Token& token = token_at(tokens, at);
    return token.kind < Token::Open && token.sense != Sense::LineEnd && !token.is(".|;");
  };
  Tokens context;
  size_t at = figure.first;
  while (figure.first - at < kReach && is_inside(at - 1)) --at;
  for (; at < figure.first; ++at) context.push_back(tokens[at]);
  for (at = figure.end; at < figure.end + kReach && is_inside(at) && !tokens[at].is(":"); ++at)
    context.push_back(tokens[at]);
  return context;
}

void describe(Figure& figure, const Figure* previous, const Wanted& wanted) {
  const std::optional<models::Unit>& unit = figure.term.amount.unit;
  const Token& next = first_of_note(figure.after);
  if (!unit && next.is_content()) figure.noun = next.text;
  figure.name = name_of(figure, previous);
  figure.is_titled = follows_title_word(figure, wanted);
  const bool is_in_same_clause = previous && previous->clause == figure.clause;
  figure.is_attached = follows_preposition(figure, is_in_same_clause);
  figure.is_unrounded =
      wanted.is_count && std::abs(figure.number() - std::round(figure.number())) > 1e-9;
  const bool has_later_per = (!figure.noun.empty() || next.is("for|fur|pour|in|on")) &&
                             token_at(figure.after, 1).sense == Sense::Per;
  figure.is_rate = next.sense == Sense::Per || next.is("/") || has_later_per ||
                   (has_sense(figure.before, Sense::Per) && !is_in_same_clause);
  // The time in "7 steps of 60 us" is a rate.
  figure.is_rate |= unit && is_in_same_clause && figure.is_attached && !previous->noun.empty();
  const bool goes_on = previous && previous->statement == figure.statement;
  figure.is_titled |= goes_on && figure.relation == Sense::Equals && previous->is_titled;
  figure.is_computed = goes_on && figure.relation == Sense::Equals &&
                       (previous->is_computed || previous->is_worked());
  figure.is_strict = figure.relation == Sense::StrictBound ||
                     (goes_on && figure.relation == Sense::Equals && previous->is_strict);
  figure.is_compared = goes_on && figure.label.empty() && !std::isnan(previous->number()) &&
                       (figure.relation == Sense::Bound || figure.relation == Sense::StrictBound);
  const bool is_plain = wanted.unit.dimension == models::kNumber;
  const bool is_share = unit && unit->dimension == models::kNumber && unit->scale < 1;
  figure.is_possible =
      std::isfinite(figure.number()) && (!is_share || wanted.unit.scale < 1) &&
      (unit ? unit->dimension == wanted.unit.dimension : is_plain || figure.noun.empty());
  figure.is_asked = figure.is_possible && unit && (!is_plain || wanted.unit.scale < 1);
}

}  // namespace

bool Figure::uses(const Figure& other) const {
  return is_worked() && (std::ranges::count(term.operands, other.number(), &Amount::number) > 0 ||
                         std::ranges::count(term.names, other.name) > 0);
}

std::vector<Figure> read_figures(const Tokens& tokens, const Wanted& wanted) {
  const TermRules rules{wanted.is_count ? kCounting : wanted.convention, wanted.unit};
  std::vector<Term> terms;
  const std::vector<Occurrence> occurrences = read_occurrences(tokens, [&](size_t first) {
    std::optional<Term> term = read_term(tokens, first, rules);
    // Brackets that are not part of a longer term are left to the clause parser.
    if (!term || (tokens[first].kind == Token::Open && term->end <= after_brackets(tokens, first)))
      return first;
    // After a value, "one" and "second" are mostly ordinary words.
    const Token& lead = token_at(tokens, first - 1);
    const bool is_concluded =
        !terms.empty() && term->amount.number > 2 &&
        has_sense({tokens.begin() + terms.back().end, tokens.begin() + first}, Sense::So);
    const bool is_prose = term->form == Term::Spelled && !terms.empty() && !term->amount.unit &&
                          lead.sense != Sense::Or && !is_concluded &&
                          (tokens[first].is("once|twice|none") ||
                           (token_at(tokens, term->end).is_content() && !lead.ends_clause()));
    // "AVX-512" is a name.
    const bool is_in_name =
        lead.is("-") && lead.is_glued && tokens[first].is_glued && tokens[first - 2].is_content();
    const bool is_of_link =
        !term->amount.unit &&
        (lead.is("pcie|gen") || (lead.is("x") && token_at(tokens, first - 3).is("pcie|gen")));
    // The 4 of "the 3rd of the 4 steps" only says how many there are.
    const bool is_whole_count = !terms.empty() && terms.back().end + 2 == first && lead.is("the") &&
                                tokens[first - 2].is("of") &&
                                term->amount.number > terms.back().amount.number &&
                                terms.back().amount.number >= 1 && wanted.is_count;
    if (is_prose || is_in_name || is_of_link || is_whole_count) return first;
    return terms.emplace_back(std::move(*term)).end;
  });
  const std::string thing = occurrences.size() > 1 ? thing_asked_for(wanted) : "";
  const bool is_bare = wanted.unit.dimension == models::kNumber && wanted.unit.scale == 1;
  std::vector<Figure> figures;
  figures.reserve(occurrences.size());
  for (size_t i = 0; i < occurrences.size(); ++i) {
    const auto previous = std::find_if(figures.rbegin(), figures.rend(), [&](const Figure& other) {
      return other.remark == occurrences[i].remark;
    });
    Figure figure{occurrences[i], std::move(terms[i])};
    figure.context = context_of(figure, tokens);
    describe(figure, previous == figures.rend() ? nullptr : &*previous, wanted);
    // "9 ms faster than" is a difference.
    figure.is_rate |= figure.after.size() == 1 && token_at(tokens, figure.end + 1).is("than");
    // The 4.0 of "PCIe 4.0: 31.5 GB/s" is part of a label.
    if (token_at(tokens, figure.end).sense == Sense::Colon && !figure.term.amount.unit &&
        token_at(tokens, figure.first - 1).is_content() && !figure.is_titled)
      figure.name = tokens[figure.first - 1].text;
    for (const std::string& word : {figure.noun, figure.name}) {
      figure.is_asked |= figure.is_possible && !word.empty() &&
                         (word == wanted.field || (is_bare && is_same_word(word, thing)));
    }
    figures.push_back(std::move(figure));
  }
  return figures;
}

std::vector<double> values_of(const Amount& amount, const Wanted& wanted) {
  if (!amount.unit) return {amount.number * wanted.unit.scale, amount.number};
  return {amount.number * amount.unit->scale, amount.number * amount.unit->binary_scale};
}

bool agree(const Term& one, const Term& other, const Wanted& wanted) {
  constexpr double kMostRounding = 0.05;
  constexpr double kRoundingInWorking = 0.02;
  const auto rounding = [&](const Term& term) {
    if (wanted.is_count) return 0.0;
    if (term.form != Term::Numeral) return kRoundingInWorking;
    return std::min(kMostRounding, term.step / 2 / std::abs(term.amount.number));
  };
  const double share = std::max(rounding(one), rounding(other)) + 1e-9;
  for (const double first : values_of(one.amount, wanted)) {
    for (const double second : values_of(other.amount, wanted)) {
      if (std::abs(first - second) <= share * std::max(std::abs(first), std::abs(second)))
        return true;
    }
  }
  return false;
}

}  // namespace warpmark::submission

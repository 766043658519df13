#include "submission/grammar/working.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "submission/grammar/vocabulary.hpp"

namespace warpmark::submission {
namespace {

/// An afterthought only adds to `other`, as the warps do in "40000 threads = 1250 warps".
bool is_afterthought(const Figure& figure, const Figure& other) {
  if (!other.is_possible || other.is_calculation() || other.is_unrounded) return false;
  const bool is_other_thing = !figure.is_asked && !(figure.noun.empty() && figure.name.empty());
  return !figure.is_possible || figure.is_unrounded || (figure.is_rate && !other.is_rate) ||
         (other.is_asked && is_other_thing);
}

/// "In the second step, so it sends in step 3" names two steps, and works neither out.
bool is_stated_again(const Figure& figure, const Figure& later) {
  return !figure.noun.empty() && is_same_word(figure.noun, later.name) && !figure.is_worked() &&
         figure.relation == Sense::None && later.relation == Sense::None;
}

bool is_on_same_level(const Figure& one, const Figure& other) {
  return one.remark == other.remark && one.is_reason == other.is_reason;
}

std::string description_of(const Figure& figure) {
  std::string words;
  for (const Tokens* side : {&figure.label, &figure.before, &figure.after}) {
    for (const Token& word : *side) words += word.is_content() ? word.text : "";
  }
  return words;
}

}  // namespace

const Figure* Working::equated_with(const Figure& figure) const {
  const std::span<const Figure> later = after(figure);
  const auto next = std::ranges::find(later, figure.remark, &Figure::remark);
  if (next == later.end() || next->statement != figure.statement) return nullptr;
  // The "=" belongs to both numbers in "192 nodes with 4 GPUs = 768", but not in "9 with n = 16".
  const bool is_added = std::ranges::any_of(
      next->before, [](const Token& word) { return word.is("+|*|plus|minus"); });
  if (next->relation == Sense::None)
    return (next->is_attached || is_added) && !next->is_offered ? equated_with(*next) : nullptr;
  const bool is_its_own = figure.is_worked() || content_words(next->label) <= 1;
  const bool is_named = next->label.size() > 1 && !next->name.empty() && next->name != figure.name;
  return next->relation == Sense::Equals && is_its_own && !is_named ? &*next : nullptr;
}

bool Working::is_operand(const Figure& figure) const {
  return std::ranges::any_of(after(figure), [&](const Figure& later) {
    if (!is_on_same_level(later, figure) || later.is_offered || !later.uses(figure)) return false;
    const Figure* outcome = equated_with(later);
    return outcome && !is_afterthought(*outcome, figure);
  });
}

bool Working::leads_on(const Figure& figure) const {
  const Figure* next = equated_with(figure);
  if (next && std::isfinite(next->number()) &&
      (figure.is_calculation() || (!next->is_calculation() && !is_afterthought(*next, figure))))
    return true;
  return is_operand(figure) || std::ranges::any_of(after(figure), [&](const Figure& later) {
           return (later.is_conclusion || (later.is_total && !figure.is_total)) &&
                  later.statement != figure.statement && is_on_same_level(later, figure) &&
                  later.is_possible && !later.is_denied && !later.is_offered &&
                  !equated_with(later) && !is_afterthought(later, figure) &&
                  !is_stated_again(figure, later);
         });
}

std::vector<const Figure*> Working::parts_of(const Figure& whole) const {
  std::vector<const Figure*> parts;
  std::set<std::string> descriptions;
  Term sum{Term::Calculation, {0, whole.term.amount.unit}};
  Term product{Term::Calculation, {1}};
  for (const Figure& figure : figures_) {
    if (!figure.is_possible || figure.is_denied || figure.is_offered || figure.is_calculation() ||
        agree(figure.term, whole.term, wanted_))
      continue;
    const std::string words = description_of(figure);
    if (words.empty() || !descriptions.insert(words).second) return {};
    if (!parts.empty() && parts.back()->clause == figure.clause) return {};
    parts.push_back(&figure);
    sum.amount.number += values_of(figure.term.amount, wanted_).front() /
                         whole.term.amount.unit.value_or(wanted_.unit).scale;
    product.amount.number *= figure.number();
  }
  const bool fits = agree(sum, whole.term, wanted_) || agree(product, whole.term, wanted_);
  return parts.size() > 1 && fits ? parts : std::vector<const Figure*>{};
}

/// Lists the reasons against the figure being the result, weightiest first.
std::vector<bool> Working::demerits(const Figure& figure) const {
  // The 19 of "18.4 (19 cores)" is the result, brackets or not.
  const bool is_rounded = !figure.is_unrounded && !figure.is_calculation() &&
                          std::any_of(figures_.data(), &figure, [&](const Figure& earlier) {
                            return earlier.remark == 0 && earlier.is_unrounded &&
                                   std::abs(earlier.number() - figure.number()) < 1;
                          });
  const bool is_given = !figure.name.empty() && !figure.is_computed;
  return {figure.is_reason,
          figure.remark > 0 && !is_rounded,
          !figure.is_possible,
          figure.is_unrounded,
          figure.is_compared || (wanted_.is_count && figure.is_strict),
          figure.is_calculation(),
          figure.is_rate && figure.is_attached,
          is_given && !figure.is_asked && !figure.is_titled && &figure != &figures_.back(),
          figure.is_rate,
          parts_of(figure).empty(),
          figure.term.form == Term::Spelled && !figure.after.empty() && !figure.is_asked,
          !figure.is_titled,
          figure.is_attached && &figure != figures_.data(),
          !figure.is_asked && (is_given || !figure.noun.empty())};
}

std::vector<const Figure*> Working::ends() const {
  std::multimap<std::vector<bool>, const Figure*> ranked;
  for (const Figure& figure : figures_) {
    if (std::isfinite(figure.number()) && !figure.is_denied && !leads_on(figure))
      ranked.emplace(demerits(figure), &figure);
  }
  std::vector<const Figure*> ends;
  for (const auto& [rank, figure] : ranked) ends.push_back(figure);
  return ends;
}

}  // namespace warpmark::submission

#include <algorithm>

#include "marking/checks/paper/answer_sheet.hpp"

namespace warpmark::checks {

using spec::Question;

void AnswerSheet::judge_entries(Verdict& verdict, const spec::Part& part,
                                const Question& question) const {
  std::optional<Comparison> best;
  for (const spec::Bindings& bindings : variants(part, {&question.key}, false)) {
    const auto key = key_under(question, question.key, bindings);
    if (!key) continue;
    const bool is_first = !verdict.expected;
    if (is_first) verdict.expected = key;
    if (is_first || !verdict.entries) verdict.add_usable(*key);
    if (!verdict.entries) continue;
    Comparison result = compare_entries(*verdict.entries, question, *key, assignment_, &bindings);
    if (best && result.share <= best->share) continue;
    if (result.share == 1) verdict.kind = is_first ? Verdict::Right : Verdict::Follows;
    verdict.expected = key;
    best = std::move(result);
  }
  if (!best) {
    if (verdict.entries) verdict.kind = Verdict::NoData;
    return;
  }
  verdict.share = best->share;
  verdict.taken = best->taken;
  verdict.add_usable(best->taken);
  if (verdict.kind != Verdict::Wrong) return;
  const auto is_shown = [&](const spec::Mistake& mistake) {
    const auto values = mistake.gives.find(question.id);
    return values != mistake.gives.end() &&
           std::ranges::any_of(values->second, [&](const spec::Expression& value) {
             return shows(part, question, verdict, value);
           });
  };
  verdict.detail = best->fault;
  if (best->doubt.empty()) best->doubt = verdict.doubt_if_wrong;
  if (best->doubt.empty() || (!best->is_hedged && std::ranges::any_of(part.mistakes, is_shown)))
    return;
  verdict.kind = Verdict::Unclear;
  verdict.detail = best->doubt;
}

bool AnswerSheet::entries_show(const Entries& entries, const Question& question,
                               const models::Value& key, const models::Value& value) const {
  // A single option means that this option is wrongly ticked, whatever else is ticked.
  if (question.several && std::holds_alternative<models::Quantity>(value)) {
    const size_t option = spec::options_in(value, question).front();
    return entries.ticked.contains(option) &&
           std::ranges::count(spec::options_in(key, question), option) == 0;
  }
  return compare_entries(entries, question, value, assignment_).share == 1;
}

}  // namespace warpmark::checks

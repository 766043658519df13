#include "course/gradebook/overrides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::gradebook {
namespace {

using result::Finding;
using result::Status;

void keep_as_note(Finding finding, result::Part& part) {
  finding.credits = 0;
  part.notes.push_back(std::move(finding));
}

void clear_item(const result::Item& item, bool keep_reasons, result::Part& part) {
  const auto is_on_item = [&](const Finding& finding) {
    return finding.items == std::vector{item.id};
  };
  for (std::vector<Finding>* list : {&part.findings, &part.reviews, &part.not_run}) {
    for (Finding& finding : *list) {
      if (is_on_item(finding) && keep_reasons && list == &part.findings)
        keep_as_note(finding, part);
    }
    std::erase_if(*list, is_on_item);
    for (Finding& shared : *list) {
      if (std::erase(shared.items, item.id) > 0) shared.credits -= item.max_score - item.score;
    }
  }
}

void clear_part(bool keep_reasons, result::Part& part) {
  for (const Finding& finding : part.findings) {
    if (keep_reasons) keep_as_note(finding, part);
  }
  part.findings.clear();
  part.reviews.clear();
  part.not_run.clear();
  // A decision on the whole part does not say what its undecided items earned.
  std::erase_if(part.items, [](const result::Item& item) { return item.status >= Status::Review; });
}

Status file_decision(const Override& decision, double max_score, result::Part& part) {
  const Credits most = Credits::of(max_score);
  const Credits given = *decision.credits;
  const bool is_item = decision.target.kind == Target::Item;
  const std::string subject = is_item ? decision.target.item : "this part";
  Finding finding{"marker", fmt::format("A marker gave {} {} of {} credits: {}", subject,
                                        given.text(), most.text(), decision.why)};
  if (is_item) finding.items = {decision.target.item};
  finding.credits = given == most ? 0 : max_score - given.value();
  (given == most ? part.notes : part.findings).push_back(finding);
  return given == most ? Status::Passed : Status::Failed;
}

}  // namespace

std::string Target::name() const {
  constexpr std::array kOthers{"total", "penalty", "files"};
  if (kind >= Total) return kOthers.at(kind - Total);
  return kind == Item ? part + "/" + item : part;
}

bool Target::covers(const Target& other) const {
  return (kind == Total && other.kind < Total) ||
         (kind == Part && other.kind == Item && part == other.part);
}

Target total_of(const result::Result& result) {
  std::vector<std::string> ids;
  std::ranges::transform(result.parts, std::back_inserter(ids), &result::Part::id);
  std::ranges::sort(ids);
  return {Target::Total, join(ids, ", ")};
}

std::optional<Credits> most_of(const Target& target, const result::Result& result) {
  if (target.kind == Target::Total && target != total_of(result)) return std::nullopt;
  if (target.kind >= Target::Total) return Credits::of(result.max_score());
  const auto part = std::ranges::find(result.parts, target.part, &result::Part::id);
  if (part == result.parts.end()) return std::nullopt;
  if (target.kind == Target::Part) return Credits::of(part->max_score);
  const auto item = std::ranges::find(part->items, target.item, &result::Item::id);
  return item == part->items.end() ? std::nullopt : std::optional(Credits::of(item->max_score));
}

Target target_named(const std::string& name, const result::Result& result) {
  std::vector<Target> targets;
  for (const result::Part& part : result.parts) {
    targets.push_back({Target::Part, part.id});
    for (const result::Item& item : part.items) targets.push_back({Target::Item, part.id, item.id});
  }
  targets.insert(targets.end(), {total_of(result), {Target::Penalty}, {Target::Files}});
  const auto exact = std::ranges::find(targets, name, &Target::name);
  if (exact != targets.end()) return *exact;

  std::vector<std::string> names;
  std::vector<std::string> fitting;
  for (const Target& target : targets) {
    names.push_back(target.name());
    if (target.kind != Target::Item) continue;
    if (target.item == name) fitting.push_back(target.name());
    if (std::ranges::count(targets, target.item, &Target::item) == 1) names.back() = target.item;
  }
  if (fitting.size() == 1) return target_named(fitting.front(), result);
  throw UsageError(fitting.empty() ? fmt::format("there is no question or part '{}'.{}",
                                                 printable(name), suggest(name, names))
                                   : fmt::format("several parts have a '{}'. Use one of: {}.", name,
                                                 join(fitting, ", ")));
}

std::vector<Override> in_force(const std::vector<Override>& log) {
  std::vector<Override> kept;
  for (const Override& entry : log) {
    std::erase_if(kept, [&](const Override& earlier) { return earlier.target == entry.target; });
    if (entry.credits) kept.push_back(entry);
  }
  // Wider decisions are applied last, so that they win.
  std::ranges::stable_sort(kept, {}, [](const Override& entry) { return entry.target.kind; });
  return kept;
}

void apply(const Override& decision, result::Result& result) {
  const auto most = most_of(decision.target, result);
  if (!most || decision.target.kind >= Target::Total) return;
  result::Part& part = *std::ranges::find(result.parts, decision.target.part, &result::Part::id);
  const bool keep_reasons = decision.credits != most;
  if (decision.target.kind == Target::Part) {
    clear_part(keep_reasons, part);
    file_decision(decision, part.max_score, part);
    return;
  }
  result::Item& item = *std::ranges::find(part.items, decision.target.item, &result::Item::id);
  clear_item(item, keep_reasons, part);
  item.status = file_decision(decision, item.max_score, part);
  item.score = decision.credits->value();
}

std::string outdated_text(const Override& decision, const result::Result& result) {
  const bool is_penalty = decision.target.kind == Target::Penalty;
  const Credits most = most_of(decision.target, result).value_or(decision.out_of);
  const std::string change = is_penalty || most == decision.out_of
                                 ? "The work has changed"
                                 : fmt::format("The maximum has changed to {}", most.text());
  const std::string given =
      is_penalty
          ? fmt::format("set the penalty to {}", decision.credits->text())
          : fmt::format("gave {} of {} credits", decision.credits->text(), decision.out_of.text());
  return fmt::format("{} since a marker {} on {:.10}: {}", change, given, decision.when,
                     decision.why);
}

void reopen(const Override& decision, result::Result& result) {
  if (!most_of(decision.target, result) || decision.target.kind >= Target::Total) return;
  result::Part& part = *std::ranges::find(result.parts, decision.target.part, &result::Part::id);
  Finding finding{kOverrideOutdated, outdated_text(decision, result)};
  if (decision.target.kind == Target::Part) {
    finding.hint =
        fmt::format("The checks now give {} for certain.", Credits::of(part.score()).text());
    finding.credits = part.max_score;
    for (const Finding& found : std::exchange(part.findings, {})) keep_as_note(found, part);
    for (auto* list : {&part.reviews, &part.not_run}) {
      for (Finding& open : *list) open.credits = 0;
    }
  } else {
    result::Item& item = *std::ranges::find(part.items, decision.target.item, &result::Item::id);
    if (is_decided(item.status))
      finding.hint = fmt::format("The checks now give {}.", Credits::of(item.score).text());
    finding.observed = item.remark;
    finding.credits = item.max_score;
    finding.items = {item.id};
    for (const Finding& open : part.reviews) {
      if (open.items != finding.items) continue;
      finding.hint = open.message;
      finding.observed = open.observed;
      finding.file = open.file;
      finding.line = open.line;
    }
    clear_item(item, true, part);
    item.status = Status::Review;
    item.score = 0;
  }
  part.reviews.push_back(finding);
}

}  // namespace warpmark::gradebook

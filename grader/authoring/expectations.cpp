#include "authoring/expectations.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.hpp"

namespace warpmark::authoring {
namespace {

using result::Finding;

constexpr double kMostForTheTemplate = 0.1;
constexpr const char* kForAMarker = "for-a-marker";
/// A not-run message with these words blames the assignment, not this machine.
constexpr std::array kFaultsOfTheAssignment{
    "virtual GPU does not support", "reference solution fails",
    "reference solution in",        "builds, but not",
    "the harness does not",         "the script of",
    "the spec's expected file"};

std::string describe(const Finding& finding) {
  std::string text = finding.code;
  if (!finding.file.empty()) text += " at " + finding.file;
  if (finding.line > 0) text += fmt::format(":{}", finding.line);
  text += ": " + finding.message;
  if (!finding.expected.empty()) text += fmt::format(" Expected: {}.", finding.expected);
  if (!finding.observed.empty()) text += fmt::format(" Observed: {}.", finding.observed);
  return text;
}

void add_not_run(const result::Part& marks, Claim& claim) {
  for (const Finding& finding : marks.not_run) {
    const bool is_everywhere = finding.code != "missing-toolchain" &&
                               std::ranges::any_of(kFaultsOfTheAssignment, [&](const char* words) {
                                 return contains(finding.message, words);
                               });
    (is_everywhere ? claim.problems : claim.skipped)
        .emplace_back(trim(finding.message + " " + finding.hint));
  }
}

bool is_about_a_tier(const Finding& finding) {
  return !finding.items.empty() && is_one_of(finding.code, "too-slow|noisy-speed");
}

void add_tolerance(const result::Part& marks, Claim& claim) {
  if (marks.tolerance_used >= 0)
    claim.remarks.push_back(
        fmt::format("It uses {:.3g}% of the tolerance.", 100 * marks.tolerance_used));
}

bool left_a_case_out(const result::Part& marks) {
  return std::ranges::count(marks.notes, "case-left-out", &Finding::code) > 0;
}

bool is_of_a_large_case(const spec::Part& part, const std::string& code) {
  return part.program && std::ranges::any_of(part.program->cases, [&](const spec::Case& each) {
           return each.needs_memory > 0 && each.failures_count_as == code;
         });
}

}  // namespace

Claim expect_everything(const result::Part& marks) {
  Claim claim{
      fmt::format("Part {}: the reference earns all {:g} credits", marks.id, marks.max_score)};
  for (const Finding& finding : marks.findings) {
    if (!is_about_a_tier(finding)) claim.problems.push_back(describe(finding));
  }
  if (std::ranges::any_of(marks.findings, is_about_a_tier)) claim.title += ", but for speed";
  add_tolerance(marks, claim);
  for (const Finding& finding : marks.reviews) {
    if (finding.code != kForAMarker && !is_about_a_tier(finding))
      claim.problems.push_back("To review: " + describe(finding));
  }
  add_not_run(marks, claim);
  for (const Finding& note : marks.notes) {
    if (note.code == "case-left-out" && claim.problems.empty())
      claim.skipped.push_back(note.message);
  }
  return claim;
}

std::string credits_for_faulty(const FaultyOutput& faulty,
                               const std::set<const spec::Case*>& changed,
                               const result::Part& right, const result::Part& marks) {
  std::set<std::string> earned;
  for (const spec::Case* test_case : changed) {
    const auto item = std::ranges::find(marks.items, test_case->stake, &result::Item::id);
    // A last element may well be close to zero in some case, so one case that notices is enough.
    if (!test_case->stake.empty() && item != marks.items.end() && item->score > 0 &&
        faulty.kind != FaultyOutput::LastElement && marks.score() > 0)
      earned.insert("'" + test_case->name + "'");
  }
  const bool is_noticed = marks.score() + marks.pending() < right.score() + right.pending() &&
                          std::ranges::any_of(marks.findings, std::not_fn(is_about_a_tier));
  if (changed.empty() || (is_noticed && earned.empty())) return "";
  return fmt::format(
      "{} earns {}. Tighten the comparison or choose other inputs; if this is meant, add "
      "`may_pass: {}` to the program.",
      faulty.description,
      is_noticed ? fmt::format("the credits of {}", fmt::join(earned, ", "))
                 : std::string("all the credits"),
      faulty.name);
}

std::optional<Claim> expect_full_speed(
    const std::vector<std::pair<std::string, result::Part>>& markings) {
  const result::Part& reference = markings.front().second;
  if (reference.figures.empty()) return std::nullopt;
  Claim claim{fmt::format("Part {}: all credits for speed can be reached", reference.id)};
  for (const result::Figure& figure : reference.figures) {
    bool is_reached = false;
    for (const auto& [who, marks] : markings) {
      const auto item = std::ranges::find(marks.items, figure.id, &result::Item::id);
      if (item == marks.items.end() ||
          std::ranges::count(marks.figures, figure.id, &result::Figure::id) == 0)
        continue;
      claim.remarks.push_back(fmt::format("{}, {}: {}.", figure.id, who, item->remark));
      is_reached |= item->status == result::Status::Passed;
    }
    if (!is_reached)
      claim.problems.push_back(
          fmt::format("Nothing is sure of all the credits of '{}'. Ease the limits, or list a "
                      "faster solution in {}.",
                      figure.id, kSolutionsFile));
  }
  return claim;
}

Claim expect_next_to_nothing(const result::Part& marks) {
  Claim claim{fmt::format("Part {}: the template earns next to nothing", marks.id)};
  const double most = kMostForTheTemplate * marks.max_score + 1e-9;
  if (marks.score() > most) {
    std::vector<std::string> costs;
    for (const Finding& finding : marks.findings)
      costs.push_back(fmt::format("{} costs {:g}", finding.code, finding.credits));
    claim.problems.push_back(fmt::format(
        "It earns {:g} of {:g} credits ({}). Take the solution out of it, raise the deductions, or "
        "add a check that finds its fault, such as `safe-kernels`.",
        marks.score(), marks.max_score, costs.empty() ? "no finding" : join(costs, ", ")));
  } else if (marks.score() + marks.pending() > most) {
    add_not_run(marks, claim);
  }
  return claim;
}

Claim expect_findings(const spec::Assignment& assignment, const Solution& solution,
                      const result::Result& marks) {
  Claim claim{fmt::format("Solution '{}' {}", solution.name,
                          solution.finds.empty()
                              ? "loses no credit"
                              : fmt::format("gets {}", fmt::join(solution.finds, ", ")))};
  Codes unfound = solution.finds;
  Codes unreviewed = solution.reviews;
  std::vector<std::string> others;
  for (const result::Part& part : marks.parts) {
    add_not_run(part, claim);
    if (solution.finds.empty() && part.tolerance_used > 0) add_tolerance(part, claim);
    for (const Finding& finding : part.findings) {
      unfound.erase(finding.code);
      if (!solution.finds.contains(finding.code)) others.push_back("It gets " + describe(finding));
    }
    for (const Finding& finding : part.reviews) {
      unreviewed.erase(finding.code);
      if (finding.code != kForAMarker && !solution.reviews.contains(finding.code))
        others.push_back("To review: " + describe(finding));
    }
  }
  // If the check for a cause was skipped, its consequences are charged, so nothing is compared.
  if (!claim.skipped.empty() && !(unfound.empty() && unreviewed.empty())) return claim;
  if (!solution.finds.empty()) claim.skipped.clear();
  claim.problems.insert(claim.problems.end(), others.begin(), others.end());
  for (const std::string& code : unfound) {
    const bool was_left_out = std::ranges::any_of(marks.parts, [&](const result::Part& part) {
      return marks.quick && left_a_case_out(part) &&
             is_of_a_large_case(*assignment.part(part.id), code);
    });
    if (was_left_out)
      claim.skipped.push_back(fmt::format("--quick leaves out the case for {}.", code));
    if (!was_left_out) claim.problems.push_back(fmt::format("It does not get {}.", code));
  }
  for (const std::string& code : unreviewed)
    claim.problems.push_back(fmt::format("It does not go to review with {}.", code));
  if (!claim.problems.empty()) claim.problems.push_back(fmt::format("See {}.", solution.place));
  return claim;
}

}  // namespace warpmark::authoring

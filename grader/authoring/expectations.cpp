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
constexpr std::array kFaultsOfTheAssignment{"virtual GPU does not support",
                                            "reference solution fails", "reference solution in",
                                            "builds, but not"};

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
  for (const Finding& finding : marks.findings) claim.problems.push_back(describe(finding));
  for (const Finding& finding : marks.reviews) {
    if (finding.code != kForAMarker) claim.problems.push_back("To review: " + describe(finding));
  }
  add_not_run(marks, claim);
  for (const Finding& note : marks.notes) {
    if (note.code == "case-left-out" && claim.problems.empty())
      claim.skipped.push_back(note.message);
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
        "It earns {:g} of {:g} credits ({}). Take the solution out of it, or raise the deductions.",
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

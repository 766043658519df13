#include "marking/checks/credits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace warpmark::checks {
namespace {

using result::Finding;
using result::Status;

constexpr double kNoCredits = 1e-9;

bool leaves_no_result(const Observation& observation) {
  return observation.is_wrong_result || is_one_of(observation.code, "crashed|timeout|no-kernel");
}

bool has_origin(const Observation& observation, const spec::Program& program,
                spec::Deduction::Origin origin) {
  const spec::Deduction* deduction = program.deduction(observation.code);
  return deduction && deduction->origin == origin;
}

/// A fault with a price of its own costs that price, whatever case it shows in.
bool is_paid_by_case(const Observation& observation, const spec::Program& program) {
  return observation.trial && !observation.trial->test_case.stake.empty() &&
         (has_origin(observation, program, spec::Deduction::Default) ||
          (has_origin(observation, program, spec::Deduction::Others) &&
           leaves_no_result(observation)));
}

/// The same fault in several cases is told once, with the credits of all.
void add_for_item(Finding finding, const std::string& id, double credits,
                  std::vector<Finding>& list) {
  const auto same = std::ranges::find_if(list, [&](const Finding& other) {
    return !other.items.empty() && other.code == finding.code && other.file == finding.file &&
           other.line == finding.line && other.in_hidden_case == finding.in_hidden_case &&
           (other.message == finding.message || finding.code != "too-slow");
  });
  Finding& told = same == list.end() ? list.emplace_back(std::move(finding)) : *same;
  told.credits = (told.items.empty() ? 0 : told.credits) + credits;
  told.items.push_back(id);
}

void add_notes(const std::vector<Finding>& notes, result::Part& marks) {
  for (const Finding& note : notes) {
    if (std::ranges::count(marks.notes, note.code, &Finding::code) == 0)
      marks.notes.emplace_back(note).credits = 0;
  }
}

bool was_left_out(const spec::Stake& stake, const spec::Program& program,
                  const std::vector<Trial>& trials) {
  return std::ranges::any_of(program.cases, [&](const spec::Case& each) {
    return each.stake == stake.id && std::ranges::none_of(trials, [&](const Trial& trial) {
             return &trial.test_case == &each;
           });
  });
}

void settle_stake(const spec::Stake& stake, const spec::Program& program,
                  const std::vector<Trial>& trials, const std::vector<Observation>& observations,
                  const RunCommands& commands, result::Part& marks) {
  std::vector<Observation> own;
  std::ranges::copy_if(observations, std::back_inserter(own), [&](const Observation& each) {
    return is_paid_by_case(each, program) && each.trial->test_case.stake == stake.id;
  });
  result::Part found;
  name_causes(program, own, commands, found);
  // A case that was left out after a finding that costs everything needs no decision.
  const bool is_moot = marks.score() + marks.pending() == 0;
  if (was_left_out(stake, program, trials) && found.findings.empty() && !is_moot)
    found.not_run.push_back({"not-run", "Not run: a case with credits of its own was left out."});
  result::Item item{stake.id, Status::Passed, stake.credits, stake.credits, "right"};
  for (const auto& [list, status] : {std::pair(&result::Part::findings, Status::Failed),
                                     {&result::Part::not_run, Status::NotRun},
                                     {&result::Part::reviews, Status::Review}}) {
    if ((found.*list).empty() || item.status != Status::Passed) continue;
    item = {stake.id, status, 0, stake.credits, (found.*list).front().code};
    add_for_item((found.*list).front(), stake.id, stake.credits, marks.*list);
    add_notes({(found.*list).begin() + 1, (found.*list).end()}, marks);
  }
  add_notes(found.notes, marks);
  marks.items.push_back(item);
}

/// An award waits while it is unknown whether the result is right.
Award withheld(Award award, const Observation& cause) {
  const bool is_lost = cause.kind == Observation::Fault;
  award.undecided = is_lost ? 0 : award.earned + award.undecided;
  award.earned = 0;
  award.figure.reset();
  award.remark = is_lost ? "only for a right result" : "waits for the result";
  if (is_lost) award.reasons.clear();
  award.reasons.insert(
      award.reasons.begin(),
      {.code = "needs-right-result",
       .message = is_lost ? "Only a right result earns these credits."
                          : "These credits wait until the result is known to be right.",
       .kind = cause.kind});
  return award;
}

}  // namespace

const Observation* wrong_result_in(const spec::Case* test_case, const spec::Program& program,
                                   const std::vector<Observation>& observations) {
  const Observation* doubt = nullptr;
  for (const Observation& each : observations) {
    const spec::Case* shown_in = each.trial ? &each.trial->test_case : nullptr;
    const bool counts = !test_case || !shown_in || shown_in == test_case || shown_in->stake.empty();
    if (!counts || each.kind == Observation::Advice ||
        !(leaves_no_result(each) || has_origin(each, program, spec::Deduction::Default)))
      continue;
    if (each.kind == Observation::Fault) return &each;
    if (!doubt) doubt = &each;
  }
  return doubt;
}

void give_award(const Award& award, const spec::Program* program, const RunCommands& commands,
                result::Part& marks) {
  double lost = award.credits - award.earned - award.undecided;
  double undecided = award.undecided;
  result::Item item{award.id, lost > kNoCredits ? Status::Failed : Status::Passed, award.earned,
                    award.credits, award.remark};
  for (const Observation& reason : award.reasons) {
    const spec::Deduction* deduction = program ? program->deduction(reason.code) : nullptr;
    Finding finding = finding_of(reason, deduction, commands);
    const bool is_hidden = !finding.in_hidden_case.empty();
    finding.hint = (reason.hint.empty() || is_hidden) && deduction ? deduction->hint
                   : is_hidden                                     ? ""
                                                                   : reason.hint;
    if (reason.kind == Observation::Fault && lost > kNoCredits) {
      add_for_item(finding, award.id, std::exchange(lost, 0), marks.findings);
    } else if (reason.kind == Observation::Undecided && undecided > kNoCredits) {
      item.status = Status::Review;
      add_for_item(finding, award.id, std::exchange(undecided, 0), marks.reviews);
    } else if (reason.kind == Observation::NotRun && undecided > kNoCredits) {
      item.status = Status::NotRun;
      finding.code = "not-run";
      finding.hint.clear();
      add_for_item(finding, award.id, std::exchange(undecided, 0), marks.not_run);
    } else {
      marks.notes.push_back(finding);
    }
  }
  marks.items.push_back(item);
  if (award.figure) marks.figures.push_back(*award.figure);
}

void give_credits(const spec::Program& program, const std::vector<Trial>& trials,
                  const std::vector<Observation>& observations, const std::vector<Award>& awards,
                  const RunCommands& commands, result::Part& marks) {
  std::vector<Observation> priced;
  std::ranges::copy_if(observations, std::back_inserter(priced),
                       [&](const Observation& each) { return !is_paid_by_case(each, program); });
  settle(program, priced, commands, marks);
  for (const spec::Stake& stake : program.stakes)
    settle_stake(stake, program, trials, observations, commands, marks);
  std::vector<Observation> all = observations;
  for (const Award& award : awards)
    std::ranges::copy_if(award.reasons, std::back_inserter(all), &Observation::is_wrong_result);
  for (const Award& award : awards) {
    const Observation* cause =
        award.needs_right_result ? wrong_result_in(award.test_case, program, all) : nullptr;
    give_award(cause ? withheld(award, *cause) : award, &program, commands, marks);
  }
  for (const Trial& trial : trials)
    marks.tolerance_used = std::max(marks.tolerance_used, trial.tolerance_used);
}

}  // namespace warpmark::checks

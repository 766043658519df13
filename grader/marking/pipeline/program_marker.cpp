#include "marking/pipeline/program_marker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "execution/cache/entries.hpp"
#include "marking/checks/credits.hpp"
#include "marking/checks/incidents.hpp"
#include "marking/pipeline/card_notes.hpp"
#include "marking/pipeline/commands.hpp"
#include "marking/pipeline/unbuilt_work.hpp"
#include "sandbox/control_group.hpp"
#include "submission/candidates.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::pipeline {
namespace {

using checks::Trial;

constexpr size_t kMostPrograms = 4;

/// A round that is timed for credits is not analysed, and may be too large for a slow program.
bool is_beside_the_point(const checks::Observation& observation,
                         const std::vector<checks::ProgramCheck>& checks) {
  const Trial* trial = observation.trial;
  const auto times_it = [&](const checks::ProgramCheck& check) {
    return check.credits > 0 && std::ranges::count(check.timed_cases, trial->test_case.name) > 0;
  };
  return trial && trial->is_timed && std::ranges::any_of(checks, times_it) &&
         (checks::timed_out(trial->run) ||
          !(observation.is_wrong_result || observation.code == "crashed"));
}

/// A fault that no check charges for is still a note, since it may explain a wrong result.
void add_untold_faults(const std::vector<Trial>& trials,
                       const std::vector<checks::ProgramCheck>& checks,
                       std::vector<checks::Observation>& observations) {
  std::set<std::string> told{"crashed", "timeout"};
  for (const checks::ProgramCheck& check : checks)
    told.insert(check.codes.begin(), check.codes.end());
  for (const checks::Observation& observation : observations) told.insert(observation.code);
  for (const Trial& trial : trials) {
    for (const checks::Incident& incident : checks::incidents_of(trial.run)) {
      if (told.contains(incident.code)) continue;
      observations.push_back(checks::observation_of(trial, incident));
      observations.back().kind = checks::Observation::Advice;
    }
  }
}

double at_stake_in(const checks::ProgramCheck& check, const spec::Program& program,
                   const result::Part& marks) {
  double credits = 0;
  for (const std::string& code : check.codes) {
    if (std::ranges::count(marks.findings, code, &result::Finding::code) == 0)
      credits += program.deduction(code)->credits;
  }
  return credits;
}

void note_card_runs(const spec::Program& program, const std::vector<Trial>& trials,
                    result::Part& marks) {
  if (program.is_on_host()) return;
  std::vector<const evidence::Run*> runs;
  runs.reserve(trials.size());
  for (const Trial& trial : trials) runs.push_back(&trial.run);
  note_card(runs, *program.machine, marks.notes);
  if (std::optional<result::Finding> doubt = doubt_about(runs)) {
    // An implausible record supports neither a credit nor a deduction.
    doubt->credits = marks.max_score;
    marks.reviews.push_back(*doubt);
    std::ranges::move(std::exchange(marks.findings, {}), std::back_inserter(marks.notes));
  }
}

}  // namespace

result::Finding build_failure(const builder::Build& build) {
  if (!build.has_sources) return {"missing-file", "There is no source file (.cu, .cpp or .c)."};
  const builder::BuildError& error = build.error;
  if (!error.missing_file.empty() && error.toolkit_change.empty()) {
    return {"missing-file",
            fmt::format("The build needs {}, which is not there.", error.missing_file),
            error.where.file,
            error.where.line,
            "",
            error.message};
  }
  return {"build-failed", "The program does not build.", error.where.file, error.where.line, "",
          error.message,  error.toolkit_change};
}

result::Finding not_run(const CannotRun& problem, double credits) {
  const bool is_missing = dynamic_cast<const plan::MissingToolchain*>(&problem) != nullptr;
  return {.code = is_missing ? "missing-toolchain" : "not-run",
          .message = fmt::format("Not run: {}", problem.what()),
          .credits = credits,
          .for_student = {.hides_message =
                              dynamic_cast<const UnsupportedFeature*>(&problem) == nullptr}};
}

ProgramMarker::ProgramMarker(const spec::Assignment& assignment, const spec::Part& part,
                             const submission::Submission& submission, const Options& options)
    : assignment_(assignment),
      part_(part),
      program_(*part.program),
      options_(options),
      own_(assignment, program_,
           options.is_the_reference ? without_key(submission, assignment) : submission, options,
           options.is_the_reference ? cache::reference_owner(submission) : "submission") {}

runner::Request ProgramMarker::request_for(const spec::Arguments& arguments) const {
  runner::Request request = own_.request_for(arguments);
  request.arguments = program_.command_line(arguments);
  if (!program_.plan.files.empty())
    request.values = program_.named_values(arguments, assignment_.bindings);
  return request;
}

Reference& ProgramMarker::reference() {
  return reference_ ? *reference_ : reference_.emplace(assignment_, program_, *checks_, options_);
}

std::vector<checks::Observation> ProgramMarker::observe(const Trials& trials) const {
  std::vector<checks::Observation> observations;
  for (const checks::ProgramCheck& check : *checks_) {
    const size_t first = observations.size();
    const auto extra = trials.extra.find(&check);
    check.judge(extra == trials.extra.end() ? trials.all : extra->second, observations);
    for (size_t i = first; i < observations.size(); ++i)
      observations[i].check = &check - checks_->data();
  }
  add_untold_faults(trials.all, *checks_, observations);
  std::erase_if(observations,
                [&](const auto& each) { return is_beside_the_point(each, *checks_); });
  return observations;
}

result::Part ProgramMarker::judged(const Trials& trials, result::Part marks, bool concludes) {
  std::vector<checks::Observation> observations = observe(trials);
  std::vector<checks::Award> awards;
  for (const checks::ProgramCheck& check : *checks_) {
    if (!concludes || !check.conclude) continue;
    const size_t first = observations.size();
    check.conclude({*evidence_, trials.all, own_.build().programs.at(*own_.chosen).uses,
                    observations, awards});
    for (size_t i = first; i < observations.size(); ++i)
      observations[i].check = &check - checks_->data();
  }
  const Commands staff = Commands::for_staff(assignment_, part_, own_.submission().root, options_);
  const Commands student = Commands::for_student(assignment_, part_, options_);
  checks::give_credits(program_, trials.all, observations, awards,
                       {staff.run, student.run, staff.run_case, student.run_case}, marks);
  return marks;
}

void ProgramMarker::add_trials(const std::vector<Turn>& turns, bool compares, Trials& trials,
                               std::vector<Trial>& list) {
  const size_t first = trials.runs.size();
  own_.run(turns, trials.runs);
  for (size_t i = 0; first + i < trials.runs.size(); ++i) {
    const Turn& turn = turns[i];
    if (options_.tamper) options_.tamper(*turn.test_case, trials.runs[first + i].front());
    const evidence::Run* wanted = compares ? &reference().run(turn) : nullptr;
    Trial& trial = list.emplace_back(program_, *turn.test_case, own_.arguments_of(turn),
                                     trials.runs[first + i], wanted);
    trial.is_timed = turn.round > 0;
    trial.toolchain = turn.toolchain;
  }
}

void ProgramMarker::run_large_case(const spec::Case& test_case, Trials& trials,
                                   result::Part& marks) {
  try {
    add_trials({{&test_case}}, trials.needs_reference, trials, trials.all);
  } catch (const CannotRun& problem) {
    const spec::Deduction* at_stake = program_.deduction(test_case.failures_count_as);
    // A case with credits of its own holds those back by itself.
    marks.not_run.push_back(not_run(problem, !test_case.stake.empty() ? 0
                                             : at_stake               ? at_stake->credits
                                                                      : marks.max_score));
    if (test_case.is_hidden) marks.not_run.back().in_hidden_case = "Not run: a hidden case.";
  }
}

void ProgramMarker::run_timed_rounds(const checks::ProgramCheck& check, const result::Part& marks,
                                     Trials& trials) {
  // A recording has modelled times, which say nothing about the card in this machine.
  const bool is_on_a_card = options_.device == plan::Device::Gpu && program_.recording.empty();
  if (check.timed_cases.empty() || !(program_.is_on_host() || is_on_a_card)) return;
  const result::Part so_far = judged(trials, marks);
  std::vector<const spec::Case*> right;
  for (const std::vector<checks::Observation> observations = observe(trials);
       const Trial& usual : trials.all) {
    const spec::Case& test_case = usual.test_case;
    const auto rules_out_timing = [&](const result::Finding& finding) {
      return finding.code == test_case.failures_count_as ||
             std::ranges::count(check.timed_unless, finding.code) > 0;
    };
    const checks::Observation* wrong =
        check.credits > 0 ? checks::wrong_result_in(&test_case, program_, observations) : nullptr;
    if (!usual.is_timed && std::ranges::count(check.timed_cases, test_case.name) > 0 &&
        std::ranges::none_of(so_far.findings, rules_out_timing) &&
        !(wrong && wrong->kind == checks::Observation::Fault))
      right.push_back(&test_case);
  }
  for (const spec::Case* test_case : right) {
    const auto is_of_the_case = [&](const Trial& trial) { return &trial.test_case == test_case; };
    while (check.wants_another_round(trials.all, *test_case)) {
      const auto round = static_cast<uint64_t>(std::ranges::count_if(trials.all, is_of_the_case));
      add_trials({{test_case, round}}, true, trials, trials.all);
    }
  }
}

std::optional<result::Finding> ProgramMarker::run_extras(const checks::ProgramCheck& check,
                                                         bool quick, Trials& trials) {
  std::optional<result::Finding> lack;
  for (const checks::ExtraRun& extra : check.extra_runs) {
    const auto test_case = std::ranges::find(program_.cases, extra.case_name, &spec::Case::name);
    if (test_case == program_.cases.end())
      program_.place.fail(fmt::format("a check needs a case '{}'. Add it.", extra.case_name));
    if (quick && test_case->needs_memory > 0) continue;
    try {
      if (const unsigned cores = sandbox::usable_cores(); cores < extra.least_cores) {
        throw CannotRun(fmt::format(
            "timing the speed-up needs {} cores, and this machine has {}. Mark on a larger one, or "
            "leave it out for everyone with --no-scaling.",
            extra.least_cores, cores));
      }
      add_trials({{&*test_case, 0, extra.toolchain}},
                 check.needs_reference || extra.needs_reference, trials,
                 trials.extra.try_emplace(&check, trials.all).first->second);
    } catch (const CannotRun& problem) {
      if (!lack) lack = not_run(problem, 0);
    }
  }
  return lack;
}

void ProgramMarker::mark_program(bool quick, result::Part& marks) {
  const std::vector<checks::ProgramCheck>& checks = *checks_;
  Trials trials{.needs_reference =
                    std::ranges::any_of(checks, &checks::ProgramCheck::needs_reference)};
  std::vector<Turn> small;
  for (const spec::Case& test_case : program_.cases) {
    if (test_case.needs_memory == 0 && !test_case.is_only_for_checks) small.push_back({&test_case});
  }
  add_trials(small, trials.needs_reference, trials, trials.all);

  const auto could_only_repeat = [&](const result::Part& so_far) {
    return so_far.score() + so_far.pending() == 0 ||
           std::ranges::any_of(so_far.findings, [&](const result::Finding& finding) {
             return finding.items.empty() && program_.deduction(finding.code)->skips_large_cases;
           });
  };
  const bool has_large_cases = small.size() < program_.cases.size();
  const bool skips_large_cases =
      quick || (has_large_cases && could_only_repeat(judged(trials, marks)));
  for (const spec::Case& test_case : program_.cases) {
    if (test_case.needs_memory == 0 || (test_case.is_only_for_checks && !quick)) continue;
    if (!skips_large_cases) {
      run_large_case(test_case, trials, marks);
      continue;
    }
    marks.notes.push_back(
        {"case-left-out",
         fmt::format("The case '{}' was left out{}; the part is marked on the rest.",
                     test_case.name,
                     quick ? " because of --quick" : ", as it could only repeat what is found")});
    if (test_case.is_hidden) marks.notes.back().in_hidden_case = "A hidden case was left out.";
  }
  for (const checks::ProgramCheck& check : checks) run_timed_rounds(check, marks, trials);
  std::vector<std::pair<const checks::ProgramCheck*, result::Finding>> lacking;
  // After an endless loop, each further run would only wait for a longer limit. A blocked program
  // is ended soon, and may have damaged its memory in a way that a further run can name.
  const bool never_ends = std::ranges::any_of(trials.all, [](const Trial& trial) {
    return !trial.is_timed && checks::timed_out(trial.run) &&
           trial.run.outcome.ending != Ending::Blocked;
  });
  for (const checks::ProgramCheck& check : checks) {
    if (never_ends) break;
    if (auto why = run_extras(check, quick, trials)) lacking.emplace_back(&check, std::move(*why));
  }
  marks = judged(trials, marks, evidence_ != nullptr);
  for (auto& [check, why] : lacking) {
    why.credits = std::min(at_stake_in(*check, program_, marks), marks.max_score);
    if (why.credits > 0) marks.not_run.push_back(why);
  }
  const auto draws = [](const checks::ProgramCheck& check) { return check.draw != nullptr; };
  if (const auto drawer = std::ranges::find_if(checks, draws); drawer != checks.end())
    marks.timeline = drawer->draw(trials.all);
  if (!program_.recording.empty() && program_.is_on_host() && !marks.figures.empty())
    marks.notes.push_back({"other-machine",
                           "Your work is timed on another machine when it is marked, so these "
                           "speeds are only a guide."});
  note_card_runs(program_, trials.all, marks);
}

void ProgramMarker::mark_failed_build(result::Part& marks) {
  result::Finding finding = build_failure(own_.build());
  // reference() throws if it does not build either, which blames the harness or the toolchain.
  if (!program_.plan.harness.empty() && has_reference(assignment_) &&
      (finding.code == "build-failed" || options_.is_the_reference))
    reference();
  const spec::Deduction& deduction = *program_.deduction(finding.code);
  double of_cases = 0;
  for (const spec::Stake& stake : program_.stakes) of_cases += stake.credits;
  finding.credits = std::max(deduction.credits, of_cases);
  for (const checks::ProgramCheck& check : *checks_) finding.credits += check.credits;
  if (!finding.hint.empty()) {
    marks.reviews.push_back({"older-toolkit",
                             "The errors are all ones that CUDA 13 brought, so the program may "
                             "have built on the course's machine. A marker should decide."});
  }
  if (finding.hint.empty()) finding.hint = deduction.hint;
  marks.findings.push_back(finding);
}

void ProgramMarker::mark(const std::vector<checks::ProgramCheck>& checks, bool quick,
                         result::Part& marks, const checks::Evidence* evidence) {
  checks_ = &checks;
  evidence_ = evidence;
  own_.prepare_for(checks);
  // The build is copied, since CachedProgram rebuilds when a run is not in the cache.
  const builder::Build build = own_.build();
  if (!build.programs.empty() && !build.detour.empty())
    marks.notes.push_back(
        {"build-file-passed-over", build.detour + ", so the program was built another way."});
  if (build.programs.empty()) {
    mark_failed_build(marks);
  } else if (build.programs.size() == 1 && build.error.message.empty()) {
    mark_program(quick, marks);
  } else {
    mark_one_of_several(build, quick, marks);
  }
  if (auto doubt =
          doubt_about_unbuilt_work(assignment_, program_, own_.submission(), build, marks)) {
    marks.reviews.push_back(std::move(*doubt));
    std::ranges::move(std::exchange(marks.findings, {}), std::back_inserter(marks.notes));
  }
}

void ProgramMarker::mark_one_of_several(const builder::Build& build, bool quick,
                                        result::Part& marks) {
  std::vector<std::string> names;
  std::vector<size_t> rivals;
  for (const builder::Program& program : build.programs) {
    if (!submission::is_called_old(program.name)) rivals.push_back(names.size());
    names.push_back(program.name);
  }
  const bool has_broken_rival =
      !build.error.message.empty() && !submission::is_called_old(build.error.where.file);
  for (size_t i = 0; i < rivals.size() && rivals.size() <= kMostPrograms && !has_broken_rival;
       ++i) {
    own_.chosen = rivals[i];
    result::Part candidate = marks;
    mark_program(quick, candidate);
    // A program that earns nothing may be a helper tool, even if the others are named as old.
    if (rivals.size() == 1 ? candidate.score() + candidate.pending() == 0
                           : !candidate.findings.empty() || !candidate.reviews.empty())
      break;
    if (i + 1 < rivals.size() && candidate.not_run.empty()) continue;
    marks = candidate;
    marks.notes.push_back(
        {"several-programs",
         fmt::format("The folder holds several programs; {} was marked.", names[rivals[i]])});
    return;
  }
  own_.chosen.reset();
  if (!build.error.message.empty()) {
    marks.notes.push_back(build_failure(build));
    names.emplace_back("one that does not build");
  }
  marks.reviews.push_back(
      {.code = "several-programs",
       .message = fmt::format(
           "The folder holds several programs with kernels ({}), and the mark may depend on which "
           "is meant.",
           join(names, ", ")),
       .hint = "Leave only the one that is to be marked.",
       .credits = marks.max_score});
}

}  // namespace warpmark::pipeline

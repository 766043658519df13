#include "marking/pipeline/program_marker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "execution/cache/entries.hpp"
#include "marking/checks/incidents.hpp"
#include "marking/checks/settling.hpp"
#include "marking/pipeline/card_notes.hpp"
#include "marking/pipeline/commands.hpp"
#include "marking/pipeline/unbuilt_work.hpp"
#include "marking/spec/reference_program.hpp"
#include "submission/candidates.hpp"
#include "support/error.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace warpmark::pipeline {
namespace {

using checks::Trial;

constexpr uint64_t kSmallCaseMemory = 2 * kGiB;
constexpr size_t kMostPrograms = 4;
/// A run's instruction budget covers its repetitions and this many launches more.
constexpr uint64_t kSpareLaunches = 40;

std::string as_gigabytes(uint64_t bytes) {
  return fmt::format("{:.1f} GB", static_cast<double>(bytes) / 1e9);
}

bool timed_out(const evidence::Run& run) {
  return std::ranges::count(checks::incidents_of(run), "timeout", &checks::Incident::code) > 0;
}

/// Linux's OOM killer leaves no evidence but a SIGKILL.
bool ran_out_of_memory(const evidence::Run& run, bool is_large) {
  const ProcessOutcome& outcome = run.outcome;
  const bool was_killed = outcome.ending == Ending::Signalled && outcome.status == SIGKILL;
  return run.trace.out_of_host_memory ||
         (is_large && (was_killed || outcome.ending == Ending::MemoryLimit));
}

bool has_reference(const spec::Assignment& assignment) {
  try {
    return !assignment.material("reference").empty();
  } catch (const UsageError&) {
    return false;
  }
}

/// Dropping the model answers keeps the reference's cached runs valid when a key changes.
submission::Submission without_key(submission::Submission reference,
                                   const spec::Assignment& assignment) {
  std::erase(reference.files, assignment.answers_file);
  return reference;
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
                             submission::Submission submission, const Options& options,
                             const std::string& owner)
    : assignment_(assignment),
      part_(part),
      program_(*part.program),
      submission_(owner == "submission" ? std::move(submission)
                                        : without_key(std::move(submission), assignment)),
      options_(options),
      owner_(owner),
      cached_(submission_, program_.plan, program_.machine, assignment.secret_folders(),
              options.cache_context(), owner) {
  if (cached_.build().programs.size() == 1) chosen_ = 0;
}

std::optional<runner::Runner> ProgramMarker::chosen() {
  return chosen_ ? std::optional(cached_.runner(*chosen_)) : std::nullopt;
}

ProgramMarker& ProgramMarker::reference() {
  if (!reference_) {
    const submission::Submission solution =
        submission::open_folder(assignment_.material("reference"));
    if (auto other = spec::reference_program(program_, assignment_))
      reference_part_ = {.id = part_.id, .program = std::move(other)};
    reference_ =
        std::make_unique<ProgramMarker>(assignment_, reference_part_ ? *reference_part_ : part_,
                                        solution, options_, cache::reference_owner(solution));
  }
  if (!reference_->chosen_) {
    const std::string& error = reference_->cached_.build().error.message;
    throw CannotRun(fmt::format("the reference solution in {} does not build into one program.{}{}",
                                reference_->submission_.root.string(), error.empty() ? "" : " ",
                                error));
  }
  return *reference_;
}

void ProgramMarker::judge(const std::vector<checks::ProgramCheck>& checks, const Trials& trials,
                          result::Part& marks) const {
  std::vector<checks::Observation> observations;
  std::deque<std::vector<Trial>> with_extras;
  for (const checks::ProgramCheck& check : checks) {
    const auto extra = trials.extra.find(&check);
    if (extra != trials.extra.end())
      std::ranges::copy(extra->second, std::back_inserter(with_extras.emplace_back(trials.all)));
    check.judge(extra == trials.extra.end() ? trials.all : with_extras.back(), observations);
  }
  checks::settle(program_, observations,
                 {Commands::for_staff(assignment_, part_, submission_.root, options_).run,
                  Commands::for_student(assignment_, part_, options_).run},
                 marks);
}

runner::Request ProgramMarker::request_for(const spec::Arguments& arguments) const {
  const spec::RunSettings wanted = program_.settings_for(arguments);
  runner::Request request{program_.command_line(arguments)};
  if (!program_.plan.files.empty())
    request.values = program_.named_values(arguments, assignment_.bindings);
  request.settings.launch_budget = static_cast<uint64_t>(wanted.instructions);
  request.settings.run_budget = request.settings.launch_budget * (wanted.launches + kSpareLaunches);
  request.settings.replay_factor = wanted.replay_factor;
  request.settings.expected_bytes = wanted.expected_bytes;
  request.settings.seed = options_.seed;
  request.settings.poisons_memory = !program_.plan.harness.empty();
  request.limits.cpu_seconds = wanted.cpu_seconds;
  request.limits.memory_bytes = kSmallCaseMemory;
  request.on_card.on_wait = [this] { options_.progress("waiting for the GPU"); };
  return request;
}

runner::Request ProgramMarker::request_for(Turn turn) const {
  const spec::Case& test_case = *turn.test_case;
  runner::Request request = request_for(test_case.draw(options_.seed));
  const bool is_timed = turn.round > 0;
  const bool is_large = test_case.needs_memory > 0;
  request.settings.fast = is_large;
  if (is_timed) request.settings.seed = scramble(scramble(options_.seed) + turn.round);
  request.input_seed = scramble(~test_case.own_seed(request.settings.seed));
  request.standard_input = test_case.standard_input;
  request.on_card.measures = request.on_card.times_replays = is_timed;
  request.on_card.holds_work_back = !is_timed && test_case.speeds.size() > 1;
  // A large case needs no simulation where the probe replays its launches.
  request.on_card.is_simulated_too =
      !is_timed && !(is_large && request.settings.replay_factor != 0);
  return request;
}

std::vector<cache::CachedProgram::Done> ProgramMarker::run_turn(cache::CachedProgram& cached,
                                                                Turn turn) {
  const spec::Case& test_case = *turn.test_case;
  runner::Request request = request_for(turn);
  const bool is_large = test_case.needs_memory > 0;
  const bool needs_room = is_large && !cached.has_run(*chosen_, request);
  if (needs_room) options_.wait_for_memory(test_case.needs_memory);
  const uint64_t available = sandbox::available_memory();
  const auto memory_is_short = [&](const std::string& need) {
    return CannotRun(
        fmt::format("the case '{}' needs {} memory, and {} is free here. Use --quick to leave out "
                    "the cases that need gigabytes.",
                    test_case.name, need, as_gigabytes(available)));
  };
  if (needs_room) {
    if (available < test_case.needs_memory)
      throw memory_is_short(as_gigabytes(test_case.needs_memory) + " of");
    const uint64_t on_device = request.settings.expected_bytes;
    request.limits.memory_bytes =
        std::max(available - std::min(available, on_device), available / 2);
  }
  options_.progress(fmt::format("{} '{}': {}", turn.round > 0 ? "timing" : "running",
                                test_case.name, join(request.arguments, " ")));
  std::vector<cache::CachedProgram::Done> runs;
  for (const trace::Slowdown& speed : test_case.speeds) {
    request.settings.slowdown = speed;
    const evidence::Run& run = runs.emplace_back(cached.run(*chosen_, request)).run;
    if (ran_out_of_memory(run, is_large)) throw memory_is_short("more");
    if (timed_out(run) || turn.round > 0) break;
  }
  return runs;
}

void ProgramMarker::run_turns(cache::CachedProgram& cached, const std::vector<Turn>& turns,
                              std::deque<std::vector<evidence::Run>>& runs) {
  std::vector<std::pair<evidence::Run*, std::string>> added;
  for (const Turn& turn : turns) {
    std::vector<cache::CachedProgram::Done> all = run_turn(cached, turn);
    runs.emplace_back().reserve(all.size());
    for (cache::CachedProgram::Done& done : all)
      added.emplace_back(&runs.back().emplace_back(std::move(done.run)), done.key);
    // After a timeout in an ordinary case, each further case would only hit the same limit.
    if (timed_out(runs.back().back()) && turn.test_case->failures_count_as.empty()) break;
  }
  cached.finish(*chosen_, added);
}

void ProgramMarker::add_trials(const std::vector<Turn>& turns, Trials& trials) {
  const size_t first = trials.runs.size();
  run_turns(cached_, turns, trials.runs);
  const size_t count = trials.runs.size() - first;
  for (size_t i = 0; i < count; ++i) {
    const spec::Case& test_case = *turns[i].test_case;
    const bool compares = trials.needs_reference || turns[i].round > 0;
    if (compares) reference().run_turns(reference().cached_, {turns[i]}, trials.runs);
    trials.all
        .emplace_back(program_, test_case, test_case.draw(options_.seed), trials.runs[first + i],
                      compares ? &trials.runs.back().front() : nullptr)
        .is_timed = turns[i].round > 0;
  }
}

void ProgramMarker::run_large_case(const spec::Case& test_case, Trials& trials,
                                   result::Part& marks) {
  try {
    add_trials({{&test_case}}, trials);
  } catch (const CannotRun& problem) {
    const spec::Deduction* at_stake = program_.deduction(test_case.failures_count_as);
    marks.not_run.push_back(not_run(problem, at_stake ? at_stake->credits : marks.max_score));
    if (test_case.is_hidden) marks.not_run.back().in_hidden_case = "Not run: a hidden case.";
  }
}

void ProgramMarker::run_timed_rounds(const checks::ProgramCheck& check, const result::Part& so_far,
                                     Trials& trials) {
  const auto is_of_the_case = [&](const Trial& trial) {
    return trial.test_case.name == check.timed_case;
  };
  const auto usual = std::ranges::find_if(trials.all, is_of_the_case);
  if (usual == trials.all.end()) return;
  const spec::Case& test_case = usual->test_case;
  const bool is_wrong = std::ranges::any_of(so_far.findings, [&](const result::Finding& finding) {
    return finding.code == test_case.failures_count_as ||
           std::ranges::count(check.timed_unless, finding.code) > 0;
  });
  while (!is_wrong && check.wants_another_round(trials.all))
    add_trials(
        {{&test_case, static_cast<uint64_t>(std::ranges::count_if(trials.all, is_of_the_case))}},
        trials);
}

void ProgramMarker::mark_program(const std::vector<checks::ProgramCheck>& checks, bool quick,
                                 result::Part& marks) {
  Trials trials{.needs_reference =
                    std::ranges::any_of(checks, &checks::ProgramCheck::needs_reference)};
  const auto judged = [&] {
    result::Part copy = marks;
    judge(checks, trials, copy);
    return copy;
  };
  std::vector<Turn> small;
  for (const spec::Case& test_case : program_.cases) {
    if (test_case.needs_memory == 0 && !test_case.is_only_for_checks) small.push_back({&test_case});
  }
  add_trials(small, trials);

  const result::Part so_far = judged();
  const bool could_only_repeat =
      so_far.score() + so_far.pending() == 0 ||
      std::ranges::any_of(so_far.findings, [&](const result::Finding& finding) {
        return program_.deduction(finding.code)->skips_large_cases;
      });
  for (const spec::Case& test_case : program_.cases) {
    if (test_case.needs_memory == 0 || (test_case.is_only_for_checks && !quick)) continue;
    if (!quick && !could_only_repeat) {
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
  for (const checks::ProgramCheck& check : checks) {
    if (options_.device == plan::Device::Gpu && !program_.is_on_host() && !check.timed_case.empty())
      run_timed_rounds(check, judged(), trials);
  }
  std::vector<std::pair<const checks::ProgramCheck*, result::Finding>> lacking;
  // After a timeout, each further run would only wait for a longer limit.
  const bool never_ends = std::ranges::any_of(
      trials.all, timed_out, [](const Trial& trial) -> auto& { return trial.run; });
  for (const checks::ProgramCheck& check : checks) {
    if (never_ends) break;
    if (auto why = run_extras(check, quick, trials)) lacking.emplace_back(&check, std::move(*why));
  }
  marks = judged();
  for (auto& [check, why] : lacking) {
    why.credits = std::min(at_stake_in(*check, program_, marks), marks.max_score);
    if (why.credits > 0) marks.not_run.push_back(why);
  }
  const auto draws = [](const checks::ProgramCheck& check) { return check.draw != nullptr; };
  if (const auto drawer = std::ranges::find_if(checks, draws); drawer != checks.end())
    marks.timeline = drawer->draw(trials.all);
  note_card_runs(program_, trials.all, marks);
}

void ProgramMarker::mark_failed_build(result::Part& marks) {
  result::Finding finding = build_failure(cached_.build());
  // reference() throws if it does not build either, which blames the harness or the toolchain.
  if (!program_.plan.harness.empty() && finding.code == "build-failed" &&
      has_reference(assignment_))
    reference();
  const spec::Deduction& deduction = *program_.deduction(finding.code);
  finding.credits = deduction.credits;
  if (!finding.hint.empty()) {
    marks.reviews.push_back({"older-toolkit",
                             "The errors are all ones that CUDA 13 brought, so the program may "
                             "have built on the course's machine. A marker should decide."});
  }
  if (finding.hint.empty()) finding.hint = deduction.hint;
  marks.findings.push_back(finding);
}

void ProgramMarker::mark(const std::vector<checks::ProgramCheck>& checks, bool quick,
                         result::Part& marks) {
  // The build is copied, since CachedProgram rebuilds when a run is not in the cache.
  const builder::Build build = cached_.build();
  if (!build.programs.empty() && !build.detour.empty())
    marks.notes.push_back(
        {"build-file-passed-over", build.detour + ", so the program was built another way."});
  if (build.programs.empty()) {
    mark_failed_build(marks);
  } else if (build.programs.size() == 1 && build.error.message.empty()) {
    mark_program(checks, quick, marks);
  } else {
    mark_one_of_several(build, checks, quick, marks);
  }
  if (auto doubt = doubt_about_unbuilt_work(assignment_, program_, submission_, build, marks)) {
    marks.reviews.push_back(std::move(*doubt));
    std::ranges::move(std::exchange(marks.findings, {}), std::back_inserter(marks.notes));
  }
}

void ProgramMarker::mark_one_of_several(const builder::Build& build,
                                        const std::vector<checks::ProgramCheck>& checks, bool quick,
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
    chosen_ = rivals[i];
    result::Part candidate = marks;
    mark_program(checks, quick, candidate);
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
  chosen_.reset();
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

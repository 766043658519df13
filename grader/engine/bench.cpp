#include "engine/bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "checks/incidents.hpp"
#include "engine/card_notes.hpp"
#include "engine/evidence.hpp"
#include "engine/unbuilt_work.hpp"
#include "intake/candidates.hpp"
#include "spec/reference_program.hpp"
#include "support/error.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace warpmark::engine {
namespace {

using checks::Trial;

constexpr uint64_t kSmallCaseMemory = 2 * sandbox::kGiB;
constexpr size_t kMostPrograms = 4;
/// A whole run may take as many instructions as this many launches beyond its repetitions.
constexpr uint64_t kSpareLaunches = 40;

std::string as_gigabytes(uint64_t bytes) {
  return fmt::format("{:.1f} GB", static_cast<double>(bytes) / 1e9);
}

bool timed_out(const runner::Run& run) {
  return std::ranges::count(checks::incidents_of(run), "timeout", &checks::Incident::code) > 0;
}

/// The kernel's own killer leaves no other mark than its signal.
bool ran_out_of_memory(const runner::Run& run, bool is_large) {
  const sandbox::Outcome& outcome = run.outcome;
  const bool was_killed = outcome.ending == sandbox::Ending::Signalled && outcome.status == SIGKILL;
  return run.trace.out_of_host_memory ||
         (is_large && (was_killed || outcome.ending == sandbox::Ending::MemoryLimit));
}

/// What students are given has none.
bool has_reference(const spec::Assignment& assignment) {
  try {
    return !assignment.material("reference").empty();
  } catch (const UsageError&) {
    return false;
  }
}

/// The reference's program never sees the model answers, so its kept runs outlast a new key.
intake::Submission without_key(intake::Submission reference, const spec::Assignment& assignment) {
  std::erase(reference.files, assignment.answers_file);
  return reference;
}

/// What the check could still cost.
double at_stake_in(const checks::ProgramCheck& check, const spec::Program& program,
                   const result::Part& marks) {
  double credits = 0;
  for (const std::string& code : check.codes) {
    if (std::ranges::count(marks.findings, code, &result::Finding::code) == 0)
      credits += program.deduction(code)->credits;
  }
  return credits;
}

void describe_runs(const spec::Program& program, const std::vector<Trial>& trials,
                   result::Part& marks) {
  if (program.is_on_host()) return;
  const auto shown = std::ranges::find_if(trials, [](const Trial& trial) {
    return trial.judges_timers() && !trial.test_case.is_hidden;
  });
  if (shown != trials.end() && program.has_workload() && shown->reading().main)
    marks.timeline = checks::timeline_of(*shown);
  std::vector<const runner::Run*> runs;
  runs.reserve(trials.size());
  for (const Trial& trial : trials) runs.push_back(&trial.run);
  note_card(runs, *program.machine, marks.notes);
  if (std::optional<result::Finding> doubt = doubt_about(runs)) {
    // Nothing that rests on such a record is certain, neither a credit nor its loss.
    doubt->credits = marks.max_score;
    marks.reviews.push_back(*doubt);
    std::ranges::move(std::exchange(marks.findings, {}), std::back_inserter(marks.notes));
  }
}

}  // namespace

result::Finding build_failure(const toolchain::Build& build) {
  if (!build.has_sources) return {"missing-file", "There is no source file (.cu, .cpp or .c)."};
  const toolchain::BuildError& error = build.error;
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
  const bool is_missing = dynamic_cast<const toolchain::MissingToolchain*>(&problem) != nullptr;
  return {.code = is_missing ? "missing-toolchain" : "not-run",
          .message = fmt::format("Not run: {}", problem.what()),
          .credits = credits};
}

Bench::Bench(const spec::Assignment& assignment, const spec::Part& part,
             intake::Submission submission, const Options& options, const std::string& owner)
    : assignment_(assignment),
      part_(part),
      program_(*part.program),
      submission_(owner == "submission" ? std::move(submission)
                                        : without_key(std::move(submission), assignment)),
      options_(options),
      owner_(owner),
      workshop_(submission_, program_.plan, program_.machine, assignment.secret_folders(), options,
                owner) {
  if (workshop_.build().programs.size() == 1) chosen_ = 0;
}

std::optional<runner::Runner> Bench::chosen() {
  return chosen_ ? std::optional(workshop_.runner(*chosen_)) : std::nullopt;
}

Bench& Bench::reference() {
  if (!reference_) {
    const intake::Submission solution = intake::open_folder(assignment_.material("reference"));
    if (auto other = spec::reference_program(program_, assignment_))
      reference_part_ = {.id = part_.id, .program = std::move(other)};
    reference_ = std::make_unique<Bench>(assignment_, reference_part_ ? *reference_part_ : part_,
                                         solution, options_, reference_owner(solution));
  }
  if (!reference_->chosen_) {
    const std::string& error = reference_->workshop_.build().error.message;
    throw CannotRun(fmt::format("the reference solution in {} does not build into one program.{}{}",
                                reference_->submission_.root.string(), error.empty() ? "" : " ",
                                error));
  }
  return *reference_;
}

void Bench::judge(const std::vector<checks::ProgramCheck>& checks, const Trials& trials,
                  result::Part& marks) const {
  std::vector<checks::Observation> observations;
  std::deque<std::vector<Trial>> with_extras;
  for (const checks::ProgramCheck& check : checks) {
    const auto extra = trials.extra.find(&check);
    if (extra != trials.extra.end())
      std::ranges::copy(extra->second, std::back_inserter(with_extras.emplace_back(trials.all)));
    check.judge(extra == trials.extra.end() ? trials.all : with_extras.back(), observations);
  }
  checks::settle(program_, observations, run_command(), marks);
}

std::string Bench::run_command() const {
  if (!program_.plan.files.empty()) {
    const bool is_on_card = options_.device == Device::Gpu && !program_.is_on_host();
    return fmt::format("warpmark run {} --assignment {} --part {}{} --",
                       shell_word(submission_.root.string()),
                       shell_word(options_.assignment_argument), shell_word(part_.id),
                       is_on_card ? " --device gpu" : "");
  }
  const fs::path file = fs::weakly_canonical(program_.machine->file);
  const bool is_bundled = is_within(file, fs::weakly_canonical(data_directory() / "specs"));
  return fmt::format("warpmark run {} --machine {}{} --", shell_word(submission_.root.string()),
                     shell_word((is_bundled ? file.stem() : file).string()),
                     options_.device == Device::Gpu ? " --device gpu" : "");
}

runner::Request Bench::request_for(const spec::Arguments& arguments) const {
  const spec::Workload& workload = program_.workload;
  const uint64_t count = program_.has_workload() ? arguments.at(workload.elements) : 0;
  const uint64_t repetitions = program_.has_workload() ? arguments.at(workload.repetitions) : 0;
  const auto elements = static_cast<double>(count);
  runner::Request request{program_.command_line(arguments)};
  if (!program_.plan.files.empty())
    request.values = program_.named_values(arguments, assignment_.bindings);
  request.settings.launch_budget =
      static_cast<uint64_t>(program_.instructions + program_.instructions_per_element * elements);
  request.settings.run_budget = request.settings.launch_budget * (repetitions + kSpareLaunches);
  request.settings.replay_factor = workload.factor;
  request.settings.expected_bytes = count * workload.element_bytes;
  request.settings.seed = options_.seed;
  request.settings.poisons_memory = !program_.plan.harness.empty();
  request.limits.cpu_seconds = program_.cpu_seconds + program_.cpu_seconds_per_element * elements;
  request.limits.memory_bytes = kSmallCaseMemory;
  request.on_card.on_wait = [this] { options_.progress("waiting for the GPU"); };
  return request;
}

runner::Request Bench::request_for(Turn turn) const {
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
  // The probe's replay shows all that a workload's large case is there for.
  request.on_card.is_simulated_too = !is_timed && !(is_large && program_.has_workload());
  return request;
}

std::vector<Workshop::Done> Bench::run_turn(Workshop& workshop, Turn turn) {
  const spec::Case& test_case = *turn.test_case;
  runner::Request request = request_for(turn);
  const bool is_large = test_case.needs_memory > 0;
  const bool needs_room = is_large && !workshop.has_run(*chosen_, request);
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
  std::vector<Workshop::Done> runs;
  for (const trace::Slowdown& speed : test_case.speeds) {
    request.settings.slowdown = speed;
    const runner::Run& run = runs.emplace_back(workshop.run(*chosen_, request)).run;
    if (ran_out_of_memory(run, is_large)) throw memory_is_short("more");
    if (timed_out(run) || turn.round > 0) break;
  }
  return runs;
}

void Bench::run_turns(Workshop& workshop, const std::vector<Turn>& turns,
                      std::deque<std::vector<runner::Run>>& runs) {
  std::vector<std::pair<runner::Run*, std::string>> added;
  for (const Turn& turn : turns) {
    std::vector<Workshop::Done> all = run_turn(workshop, turn);
    runs.emplace_back().reserve(all.size());
    for (Workshop::Done& done : all)
      added.emplace_back(&runs.back().emplace_back(std::move(done.run)), done.key);
    // Each further case would only wait for the same limit, unless this is a special one.
    if (timed_out(runs.back().back()) && turn.test_case->failures_count_as.empty()) break;
  }
  workshop.finish(*chosen_, added);
}

void Bench::add_trials(const std::vector<Turn>& turns, Trials& trials) {
  const size_t first = trials.runs.size();
  run_turns(workshop_, turns, trials.runs);
  const size_t count = trials.runs.size() - first;
  for (size_t i = 0; i < count; ++i) {
    const spec::Case& test_case = *turns[i].test_case;
    const bool compares = trials.needs_reference || turns[i].round > 0;
    if (compares) reference().run_turns(reference().workshop_, {turns[i]}, trials.runs);
    trials.all
        .emplace_back(program_, test_case, test_case.draw(options_.seed), trials.runs[first + i],
                      compares ? &trials.runs.back().front() : nullptr)
        .is_timed = turns[i].round > 0;
  }
}

void Bench::run_large_case(const spec::Case& test_case, Trials& trials, result::Part& marks) {
  try {
    add_trials({{&test_case}}, trials);
  } catch (const CannotRun& problem) {
    const spec::Deduction* at_stake = program_.deduction(test_case.failures_count_as);
    marks.not_run.push_back(not_run(problem, at_stake ? at_stake->credits : marks.max_score));
    if (test_case.is_hidden) marks.not_run.back().in_hidden_case = "Not run: a hidden case.";
  }
}

void Bench::run_timed_rounds(const checks::ProgramCheck& check, const result::Part& so_far,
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

void Bench::mark_program(const std::vector<checks::ProgramCheck>& checks, bool quick,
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
    if (options_.device == Device::Gpu && !program_.is_on_host() && !check.timed_case.empty())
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
  describe_runs(program_, trials.all, marks);
}

void Bench::mark_failed_build(result::Part& marks) {
  result::Finding finding = build_failure(workshop_.build());
  // Where not even the reference builds, the fault lies with the harness or the toolchain.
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

void Bench::mark(const std::vector<checks::ProgramCheck>& checks, bool quick, result::Part& marks) {
  // A copy, since the workshop builds anew when a run is lacking.
  const toolchain::Build build = workshop_.build();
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

void Bench::mark_one_of_several(const toolchain::Build& build,
                                const std::vector<checks::ProgramCheck>& checks, bool quick,
                                result::Part& marks) {
  std::vector<std::string> names;
  std::vector<size_t> rivals;
  for (const toolchain::Program& program : build.programs) {
    if (!intake::is_called_old(program.name)) rivals.push_back(names.size());
    names.push_back(program.name);
  }
  const bool has_broken_rival =
      !build.error.message.empty() && !intake::is_called_old(build.error.where.file);
  for (size_t i = 0; i < rivals.size() && rivals.size() <= kMostPrograms && !has_broken_rival;
       ++i) {
    chosen_ = rivals[i];
    result::Part candidate = marks;
    mark_program(checks, quick, candidate);
    // A program that earns nothing may be a mere tool, whatever the others are called.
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

}  // namespace warpmark::engine

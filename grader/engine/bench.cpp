#include "engine/bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <deque>

#include "checks/incidents.hpp"
#include "support/error.hpp"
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

void judge(const spec::Program& program, const std::vector<checks::ProgramCheck>& checks,
           const std::vector<Trial>& trials, const std::string& run_command, result::Part& marks) {
  std::vector<checks::Observation> observations;
  for (const checks::ProgramCheck& check : checks) check.judge(trials, observations);
  checks::settle(program, observations, run_command, marks);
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

Bench::Bench(const spec::Assignment& assignment, const spec::Part& part,
             const intake::Submission& submission, const Options& options)
    : assignment_(assignment),
      part_(part),
      program_(*part.program),
      submission_(submission),
      options_(options),
      toolchain_(static_cast<int>(program_.machine->number("gpu.architecture")),
                 assignment.secret_folders()) {
  options.progress("building");
  build_ = toolchain::build(submission, toolchain_, scratch_.path());
  if (build_.programs.size() == 1)
    chosen_.emplace(submission_, toolchain_, build_.programs.front(), *program_.machine);
}

std::string Bench::run_command() const {
  const fs::path file = fs::weakly_canonical(program_.machine->file);
  const bool is_bundled = is_within(file, fs::weakly_canonical(data_directory() / "specs"));
  return fmt::format("warpmark run {} --machine {} --", shell_word(submission_.root.string()),
                     shell_word((is_bundled ? file.stem() : file).string()));
}

runner::Request Bench::request_for(const spec::Arguments& arguments) const {
  const spec::Workload& workload = program_.workload;
  const uint64_t count = program_.has_workload() ? arguments.at(workload.elements) : 0;
  const uint64_t repetitions = program_.has_workload() ? arguments.at(workload.repetitions) : 0;
  const auto elements = static_cast<double>(count);
  runner::Request request{program_.command_line(arguments)};
  request.settings.launch_budget =
      static_cast<uint64_t>(program_.instructions + program_.instructions_per_element * elements);
  request.settings.run_budget = request.settings.launch_budget * (repetitions + kSpareLaunches);
  request.settings.replay_factor = workload.factor;
  request.settings.expected_bytes = count * workload.element_bytes;
  request.settings.seed = options_.seed;
  request.limits.cpu_seconds = program_.cpu_seconds + program_.cpu_seconds_per_element * elements;
  request.limits.memory_bytes = kSmallCaseMemory;
  return request;
}

std::vector<runner::Run> Bench::run_case(const runner::Runner& runner,
                                         const spec::Case& test_case) const {
  const spec::Arguments arguments = test_case.draw(options_.seed);
  runner::Request request = request_for(arguments);
  const bool is_large = test_case.needs_memory > 0;
  if (is_large) options_.wait_for_memory(test_case.needs_memory);
  const uint64_t available = sandbox::available_memory();
  const auto memory_is_short = [&](const std::string& need) {
    return CannotRun(
        fmt::format("the case '{}' needs {} memory, and {} is free here. Use --quick to leave out "
                    "the cases that need gigabytes.",
                    test_case.name, need, as_gigabytes(available)));
  };
  if (is_large) {
    if (available < test_case.needs_memory)
      throw memory_is_short(as_gigabytes(test_case.needs_memory) + " of");
    request.settings.fast = true;
    const uint64_t on_device = request.settings.expected_bytes;
    request.limits.memory_bytes =
        std::max(available - std::min(available, on_device), available / 2);
  }
  options_.progress(fmt::format("running '{}': {}", test_case.name, join(request.arguments, " ")));
  std::vector<runner::Run> runs;
  for (const trace::Slowdown& speed : test_case.speeds) {
    request.settings.slowdown = speed;
    if (ran_out_of_memory(runs.emplace_back(runner.run(request)), is_large))
      throw memory_is_short("more");
    if (timed_out(runs.back())) break;
  }
  return runs;
}

std::map<std::string, runner::Run> Bench::run_reference(bool quick) const {
  const intake::Submission solution = intake::open_folder(assignment_.material("reference"));
  const Bench bench(assignment_, part_, solution, options_);
  if (!bench.chosen())
    throw CannotRun(fmt::format("the reference solution in {} does not build into one program.",
                                solution.root.string()));
  std::map<std::string, runner::Run> runs;
  for (const spec::Case& test_case : program_.cases) {
    if (!quick || test_case.needs_memory == 0)
      runs[test_case.name] = std::move(bench.run_case(*bench.chosen(), test_case).front());
  }
  return runs;
}

void Bench::mark_program(const runner::Runner& runner,
                         const std::vector<checks::ProgramCheck>& checks, bool quick,
                         result::Part& marks) const {
  std::map<std::string, runner::Run> references;
  if (std::ranges::any_of(checks, &checks::ProgramCheck::needs_reference))
    references = run_reference(quick);
  std::deque<std::vector<runner::Run>> runs;
  std::vector<Trial> trials;
  const auto run_cases = [&](const std::vector<const spec::Case*>& cases) {
    const size_t first = runs.size();
    std::vector<runner::Run*> fresh;
    for (const spec::Case* test_case : cases) {
      for (runner::Run& run : runs.emplace_back(run_case(runner, *test_case)))
        fresh.push_back(&run);
      // Each further case would only wait for the same limit.
      if (timed_out(runs.back().back())) break;
    }
    runner.resolve_lines(fresh);
    for (size_t i = first; i < runs.size(); ++i) {
      const spec::Case& test_case = *cases[i - first];
      trials.emplace_back(program_, test_case, test_case.draw(options_.seed), runs[i],
                          references.empty() ? nullptr : &references.at(test_case.name));
    }
  };
  std::vector<const spec::Case*> small;
  std::vector<const spec::Case*> large;
  for (const spec::Case& test_case : program_.cases)
    (test_case.needs_memory == 0 ? small : large).push_back(&test_case);
  run_cases(small);

  result::Part so_far = marks;
  judge(program_, checks, trials, run_command(), so_far);
  const auto stopper = std::ranges::find_if(so_far.findings, [&](const result::Finding& finding) {
    return program_.deduction(finding.code)->skips_large_cases;
  });
  for (const spec::Case* test_case : large) {
    const spec::Deduction* at_stake = program_.deduction(test_case->failures_count_as);
    if (quick || stopper != so_far.findings.end() || so_far.score() + so_far.pending() == 0) {
      marks.notes.push_back(
          {"case-left-out",
           fmt::format("The case '{}' was left out{}; the part is marked on the rest.",
                       test_case->name,
                       quick ? " because of --quick" : ", as it could only repeat what is found")});
      continue;
    }
    try {
      run_cases({test_case});
    } catch (const CannotRun& problem) {
      marks.not_run.push_back({.code = "not-run",
                               .message = fmt::format("Not run: {}", problem.what()),
                               .credits = at_stake ? at_stake->credits : marks.max_score});
    }
  }
  judge(program_, checks, trials, run_command(), marks);
  const auto shown = std::ranges::find_if(trials, &Trial::judges_timers);
  if (shown != trials.end() && program_.has_workload() && shown->reading().main)
    marks.timeline = checks::timeline_of(*shown);
}

void Bench::mark_failed_build(result::Part& marks) const {
  result::Finding finding = build_failure(build_);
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
  if (build_.programs.empty()) return mark_failed_build(marks);
  if (!build_.detour.empty())
    marks.notes.push_back(
        {"build-file-passed-over", build_.detour + ", so the program was built another way."});
  if (build_.programs.size() == 1) return mark_program(*chosen_, checks, quick, marks);

  std::vector<std::string> names;
  for (const toolchain::Program& program : build_.programs) {
    names.push_back(program.name);
    if (names.size() > kMostPrograms) continue;
    result::Part candidate = marks;
    mark_program(chosen_.emplace(submission_, toolchain_, program, *program_.machine), checks,
                 quick, candidate);
    if (!candidate.findings.empty() || !candidate.reviews.empty()) continue;
    marks = candidate;
    marks.notes.push_back(
        {"several-programs",
         fmt::format("The folder holds several programs; {} was marked.", program.name)});
    return;
  }
  chosen_.reset();
  marks.reviews.push_back(
      {.code = "several-programs",
       .message = fmt::format(
           "The folder holds several programs with kernels ({}), and none is free of faults.",
           join(names, ", ")),
       .hint = "Leave only the one that is to be marked.",
       .credits = marks.max_score});
}

}  // namespace warpmark::engine

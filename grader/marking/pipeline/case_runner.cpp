#include "marking/pipeline/case_runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "execution/cache/entries.hpp"
#include "marking/checks/incidents.hpp"
#include "marking/spec/toolchain_file.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace warpmark::pipeline {
namespace {

constexpr uint64_t kSmallCaseMemory = 2 * kGiB;
/// A run's instruction budget covers its repetitions and this many launches more.
constexpr uint64_t kSpareLaunches = 40;
/// A run may write this many times the bytes of its case's files.
constexpr uint64_t kRoomForData = 4;

std::string as_gigabytes(uint64_t bytes) {
  return fmt::format("{:.1f} GB", static_cast<double>(bytes) / 1e9);
}

/// Linux's OOM killer leaves no evidence but a SIGKILL.
bool ran_out_of_memory(const evidence::Run& run, bool is_large) {
  const ProcessOutcome& outcome = run.outcome;
  const bool was_killed = outcome.ending == Ending::Signalled && outcome.status == SIGKILL;
  return run.trace.out_of_host_memory ||
         (is_large && (was_killed || outcome.ending == Ending::MemoryLimit));
}

bool times_the_host(const spec::Part& part) {
  return part.program && part.program->is_on_host() &&
         std::ranges::any_of(part.checks, [](const spec::Node& check) {
           return check.text_or("kind", "") == "speed";
         });
}

cache::Context context_for(const spec::Assignment& assignment, const Options& options) {
  return {options.device, options.evidence, options.progress, options.most_cached_bytes,
          std::ranges::any_of(assignment.parts, times_the_host)};
}

}  // namespace

void add_case(const spec::Assignment& assignment, const spec::Program& program,
              const spec::Case& test_case, const spec::Arguments& arguments, uint64_t seed,
              runner::Request& request) {
  request.input_seed = scramble(~test_case.own_seed(seed));
  request.arguments = program.command_line(arguments, test_case, request.input_seed);
  if (!program.plan.files.empty()) {
    request.values = program.named_values(arguments, assignment.bindings);
    request.values.insert(test_case.texts.begin(), test_case.texts.end());
  }
  request.standard_input = test_case.standard_input;
  request.input_file = test_case.input_file;
  request.inputs = test_case.inputs;
  request.outputs = test_case.outputs;
  const uint64_t room = std::max(program.output_bytes, kRoomForData * test_case.data_bytes());
  request.limits.disk_bytes += room;
  request.limits.output_bytes += room;
  request.limits.memory_bytes += 2 * room;
  request.most_report_bytes += room;
}

CaseRunner::CaseRunner(const spec::Assignment& assignment, const spec::Program& program,
                       submission::Submission submission, const Options& options, std::string owner)
    : assignment_(assignment),
      program_(program),
      submission_(std::move(submission)),
      options_(options),
      owner_(std::move(owner)),
      cached_(submission_, program_.plan, program_.machine, assignment.secret_folders(),
              context_for(assignment, options), owner_) {
  if (cached_.build().programs.size() == 1) chosen = 0;
}

void CaseRunner::prepare_for(const std::vector<checks::ProgramCheck>& checks) {
  for (const checks::ProgramCheck& check : checks) {
    measures_host_ |= check.measures_host;
    if (check.credits > 0)
      timed_for_credits_.insert(check.timed_cases.begin(), check.timed_cases.end());
  }
}

std::optional<runner::Runner> CaseRunner::runner() {
  return chosen ? std::optional(cached_.runner(*chosen)) : std::nullopt;
}

/// A recording fits only the inputs that it was made with.
uint64_t CaseRunner::seed() const { return program_.recording.empty() ? options_.seed : 0; }

spec::Arguments CaseRunner::arguments_of(const Turn& turn) const {
  return turn.test_case->draw(seed(), turn.round > 0);
}

cache::CachedProgram& CaseRunner::built_with(const std::string& toolchain) {
  if (toolchain.empty()) return cached_;
  if (!extra_builds_.contains(toolchain)) {
    if (program_.plan.files.empty())
      program_.place.fail("a check builds this program with another toolchain. List its `files`.");
    plan::Plan plan = program_.plan;
    plan.recipe =
        spec::load_toolchain(toolchain, assignment_.folder, program_.arguments, program_.place);
    cache::CachedProgram& added =
        extra_builds_
            .try_emplace(toolchain, submission_, std::move(plan), nullptr,
                         assignment_.secret_folders(), context_for(assignment_, options_), owner_)
            .first->second;
    added.share_build_of(cached_);
  }
  cache::CachedProgram& cached = extra_builds_.at(toolchain);
  if (cached.build().programs.empty()) {
    throw CannotRun(fmt::format("the {} builds, but not with the toolchain '{}' ({}).",
                                owner_ == "submission" ? "program" : "reference solution",
                                toolchain, cached.build().error.message));
  }
  return cached;
}

runner::Request CaseRunner::request_for(const spec::Arguments& arguments) const {
  const spec::RunSettings wanted = program_.settings_for(arguments);
  runner::Request request;
  request.settings.launch_budget = static_cast<uint64_t>(wanted.instructions);
  request.settings.run_budget = request.settings.launch_budget * (wanted.launches + kSpareLaunches);
  request.settings.replay_factor = wanted.replay_factor;
  request.settings.expected_bytes = wanted.expected_bytes;
  request.settings.seed = seed();
  request.settings.poisons_memory = !program_.plan.harness.empty();
  request.settings.measures_host = measures_host_;
  request.limits.cpu_seconds = wanted.cpu_seconds;
  request.limits.memory_bytes = kSmallCaseMemory;
  request.on_card.on_wait = [this] { options_.progress("waiting for the GPU"); };
  return request;
}

runner::Request CaseRunner::request_for(const Turn& turn) const {
  const spec::Case& test_case = *turn.test_case;
  const spec::Arguments arguments = arguments_of(turn);
  runner::Request request = request_for(arguments);
  const bool is_timed = turn.round > 0;
  const bool is_large = test_case.needs_memory > 0;
  const bool is_for_credits = timed_for_credits_.contains(test_case.name);
  request.settings.fast = is_large;
  if (is_timed) request.settings.seed = scramble(scramble(seed()) + turn.round);
  add_case(assignment_, program_, test_case, arguments,
           program_.recording.empty() ? request.settings.seed : 0, request);
  request.shows_inputs = options_.shows_inputs && !is_timed;
  if (request.shows_inputs) request.most_report_bytes *= kRoomForData;
  request.watches_files = options_.watches_files;
  request.times_host = program_.is_on_host() && is_for_credits && turn.toolchain.empty();
  request.on_card.measures = is_timed;
  request.on_card.times_replays = is_timed && !is_for_credits;
  request.on_card.times_sections = is_timed && is_for_credits;
  request.on_card.records_stacks = !request.on_card.times_sections;
  request.on_card.holds_work_back = !is_timed && test_case.speeds.size() > 1;
  // A large case needs no simulation where the probe replays its launches.
  request.on_card.is_simulated_too =
      !is_timed && !(is_large && request.settings.replay_factor != 0);
  return request;
}

std::vector<cache::CachedProgram::Done> CaseRunner::run_turn(cache::CachedProgram& cached,
                                                             const Turn& turn) {
  const spec::Case& test_case = *turn.test_case;
  runner::Request request = request_for(turn);
  const bool is_large = test_case.needs_memory > 0;
  const bool needs_room = is_large && !cached.has_run(*chosen, request);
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
    const evidence::Run& run = runs.emplace_back(cached.run(*chosen, request)).run;
    if (ran_out_of_memory(run, is_large)) throw memory_is_short("more");
    if (checks::timed_out(run) || turn.round > 0) break;
  }
  return runs;
}

void CaseRunner::run(const std::vector<Turn>& turns, TurnRuns& runs) {
  cache::CachedProgram& cached = built_with(turns.front().toolchain);
  std::vector<std::pair<evidence::Run*, std::string>> added;
  for (const Turn& turn : turns) {
    std::vector<cache::CachedProgram::Done> all = run_turn(cached, turn);
    runs.emplace_back().reserve(all.size());
    for (cache::CachedProgram::Done& done : all)
      added.emplace_back(&runs.back().emplace_back(std::move(done.run)), done.key);
    // After a timeout in an ordinary case, each further case would only hit the same limit.
    if (checks::timed_out(runs.back().back()) && turn.test_case->failures_count_as.empty() &&
        program_.stakes.empty())
      break;
  }
  cached.finish(*chosen, added);
}

}  // namespace warpmark::pipeline

#include "marking/pipeline/single_run.hpp"

#include <fmt/format.h>

#include <charconv>

#include "execution/cache/kept_builds.hpp"
#include "marking/checks/host_faults.hpp"
#include "marking/checks/remarks.hpp"
#include "marking/pipeline/card_notes.hpp"
#include "marking/pipeline/marking.hpp"
#include "marking/pipeline/program_marker.hpp"
#include "marking/pipeline/ranges.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace warpmark::pipeline {
namespace {

/// A block gets a fraction of the launch's budget, so that an endless kernel is stopped early.
constexpr uint64_t kBlockBudgetsInLaunch = 8;

result::Roof roof_of(const models::Machine& machine) {
  if (machine.figures.empty()) return {};
  const auto figure = [&](const char* path) { return machine.figures.at(path).value; };
  const double flops = 2 * figure("gpu.sms") * figure("gpu.subpartitions") * figure("gpu.clock");
  return {figure("gpu.dram.bandwidth"), flops * figure("gpu.fmas_per_cycle.single"),
          flops * figure("gpu.fmas_per_cycle.double")};
}

result::Finding finding_of(const checks::Incident& incident) {
  return {.code = incident.code,
          .message = incident.message,
          .file = incident.where.file,
          .line = incident.where.line,
          .hint = incident.hint,
          .follows_from = incident.follows_from,
          .other_file = incident.other.file,
          .other_line = incident.other.line};
}

void add_findings(const evidence::Run& run, result::RunResult& result) {
  for (const checks::Incident& finding : checks::findings_without_price(run.trace))
    result.findings.push_back(finding_of(finding));
  for (const checks::Incident& incident : checks::incidents_of(run))
    (incident.follows_from.empty() ? result.findings : result.notes)
        .push_back(finding_of(incident));
  for (const checks::Incident& remark : checks::remarks_on(run))
    result.notes.push_back(finding_of(remark));
  if (run.outcome.ending == Ending::Exited) result.exit_status = run.outcome.status;
  if (result.exit_status != 0 && run.trace.endless.empty())
    result.notes.push_back({"exit-status", fmt::format("The program {}.", run.ending)});
  if (run.trace.unrecorded_launches > 0) {
    const std::string launches = run.measurement ? "the launches"
                                                 : counted(run.trace.unrecorded_launches,
                                                           "repeated launch", "repeated launches");
    result.notes.push_back(
        {"long-run", fmt::format("The list leaves out {} late in this long run.", launches)});
  }
}

/// An interrupt ended the program and its last kernel, so neither ending is a finding.
void add_findings_so_far(evidence::Run& run, result::RunResult& result) {
  constexpr int kSignalBase = 128;
  run.outcome.ending = Ending::Exited;
  run.outcome.status = kSignalBase + held_interrupt();
  run.trace.endless.clear();
  for (trace::Launch& launch : run.trace.launches)
    std::erase_if(launch.faults,
                  [](const auto& fault) { return fault.kind == trace::Fault::OverBudget; });
  add_findings(run, result);
  std::erase_if(result.notes, [](const auto& note) { return note.code == "exit-status"; });
  (result.findings.empty() ? result.not_run : result.notes)
      .push_back(
          {"interrupted", "The run was interrupted. The report covers only what ran before."});
}

void add_launches(trace::Trace& trace, const submission::Submission& submission,
                  result::RunResult& result) {
  for (const trace::Call& call : trace.calls) {
    const bool is_measured = !result.card.empty() && call.launch >= 0 && call.error == 0;
    if (call.profile < 0 && !is_measured) continue;
    const trace::Launch& launch = trace.launches[call.launch];
    result.launches.push_back(
        {printable(launch.kernel), launch.grid, launch.block,
         call.profile < 0 ? trace.profiles.size() : call.profile,
         is_measured ? call.end - call.start : trace.profiles[call.profile].seconds,
         call.profile >= 0 && trace.profiles[call.profile].is_routine});
  }
  result.profiles = std::move(trace.profiles);
  // The launches that were not simulated share one empty profile.
  if (!result.card.empty()) result.profiles.emplace_back();
  for (trace::Profile& profile : result.profiles) {
    for (trace::LineProfile& line : profile.lines) {
      const trace::SourceLine where = line.where;
      line.where.file = printable(where.file);
      const auto [source, is_new] = result.sources.try_emplace(line.where);
      if (is_new) source->second = printable(submission.source_line(where.file, where.line), 200);
    }
  }
}

void add_measurement(const evidence::Run& run, const models::Machine& machine,
                     result::RunResult& result) {
  const trace::Measurement& measurement = *run.measurement;
  result.card = measurement.card;
  result.joules = measurement.joules;
  note_card({&run}, machine, result.notes);
  if (measurement.joules > 0)
    result.notes.push_back(
        {"energy", fmt::format("The card used {:.3g} J in the {:.3g} s of the whole run.",
                               measurement.joules, measurement.wall_seconds)});
  if (!measurement.busy.empty())
    result.notes.push_back(
        {"busy-gpu", fmt::format("The times may be too long: {}.", measurement.busy)});
  if (const auto doubt = doubt_about({&run})) result.notes.push_back(*doubt);
}

void note_files(const evidence::KeptFiles& files, result::RunResult& result) {
  const auto note = [&](const std::vector<std::string>& names, const char* code, const char* text) {
    if (!names.empty()) result.notes.push_back({code, replace_all(text, "{}", join(names, ", "))});
  };
  note(files.created, "files-written", "The program wrote {}.");
  note(files.replaced, "files-replaced", "The program replaced {}.");
  for (const std::string& place : files.earlier) result.notes.push_back({"file-kept", place});
  note(files.withheld, "files-withheld",
       "What the program wrote to {} was not kept, to protect your own files.");
}

void add_build(const builder::Build& build, result::RunResult& result) {
  if (!build.dropped_architecture.empty())
    result.notes.push_back({"older-toolkit", build.dropped_architecture});
  if (!build.detour.empty()) {
    result.notes.push_back(
        {"build-file-passed-over",
         build.detour + (build.programs.empty() ? ", and the sources alone make none either."
                                                : ", so the program was built another way.")});
  }
  if (build.programs.empty())
    result.findings.emplace_back(build_failure(build)).code = "build-failed";
}

runner::Request request_for(const RunOptions& options) {
  runner::Request request{.arguments = options.arguments,
                          .interactive = options.interactive,
                          .most_input_bytes = 256 * kMiB,
                          .keeps_files = options.keeps_files};
  request.settings = {.launch_budget = options.budget,
                      .run_budget = UINT64_MAX,
                      .block_budget = options.budget / kBlockBudgetsInLaunch,
                      .fast = options.fast,
                      .adds_host_time = true,
                      .may_be_long = true};
  request.limits = {.cpu_seconds = options.cpu_seconds,
                    .memory_bytes = std::min(options.memory_bytes, sandbox::available_memory()),
                    .disk_bytes = options.disk_bytes,
                    .output_bytes = options.output_bytes};
  request.values = options.values;
  request.settings.poisons_memory = !options.plan.harness.empty();
  if (options.device == plan::Device::Gpu) {
    request.on_card = {.measures = true,
                       .is_simulated_too = !options.fast,
                       .records_stacks = false,
                       .on_wait = [&] { options.progress("waiting for the GPU"); }};
    // A program written for a real GPU may be far too slow to simulate in full.
    request.settings.run_budget = options.budget / kBlockBudgetsInLaunch;
  }
  options.adjust_request(request);
  return request;
}

builder::Toolchain tools_for(const RunOptions& options, const models::Machine& machine,
                             const card::Card* card) {
  if (options.plan.recipe) return {*options.plan.recipe, options.hidden};
  return {card ? card->architecture : static_cast<int>(machine.number("gpu.architecture")),
          options.hidden,
          {options.include_folders, options.compiler_options, card != nullptr}};
}

std::map<std::string, std::string> values_for(const spec::Assignment& assignment,
                                              const spec::Part& part,
                                              const std::vector<std::string>& words) {
  const spec::Program& program = *part.program;
  const std::vector<std::string>& names = program.arguments;
  spec::Arguments numbers;
  std::map<std::string, std::string> values;
  for (size_t i = 0; i < words.size() && words.size() == names.size(); ++i) {
    uint64_t value = 0;
    const char* const last = words[i].data() + words[i].size();
    const auto [end, error] = std::from_chars(words[i].data(), last, value);
    if (program.text_arguments.contains(names[i])) {
      values[names[i]] = words[i];
    } else if (error == std::errc{} && end == last) {
      numbers[names[i]] = value;
    }
  }
  if (words.size() == names.size() && numbers.size() + values.size() == names.size()) {
    values.merge(program.named_values(numbers, assignment.bindings));
    return values;
  }
  throw UsageError(names.empty()
                       ? fmt::format("the program of part {} takes no arguments.", part.id)
                       : fmt::format("the program of part {} takes {}. Add them: -- {}", part.id,
                                     program.text_arguments.empty() ? "whole numbers" : "arguments",
                                     join(names, " ")));
}

const spec::Case& case_to_run(const spec::Part& part, const RunOptions& options) {
  const std::vector<spec::Case>& cases = part.program->cases;
  const auto found = std::ranges::find(cases, options.case_name, &spec::Case::name);
  if (found != cases.end() && (options.arguments.empty() || !found->command.empty())) return *found;
  if (options.case_name.empty() && !options.arguments.empty()) return cases.front();
  std::vector<std::string> names;
  for (const spec::Case& each : cases) names.push_back(shell_word(each.name));
  throw UsageError(
      fmt::format("name a case of part {} by --case, and give no arguments. Its cases are {}.",
                  part.id, join(names, ", ")));
}

template <class Fill>
result::RunResult make_result(const submission::Submission& submission,
                              const models::Machine& machine, plan::Device device, Fill fill) {
  const fs::path program = submission.root / submission.only_source.value_or(submission.folder);
  result::RunResult result{printable(program.lexically_normal().string()), machine.name,
                           roof_of(machine)};
  if (device == plan::Device::Gpu) result.card = "real GPU";
  try {
    fill(result);
  } catch (const CannotRun& problem) {
    result.not_run.push_back(not_run(problem, 0));
  }
  for (auto* findings : {&result.findings, &result.not_run, &result.notes}) {
    for (result::Finding& finding : *findings) finalize_finding(finding, submission);
  }
  return result;
}

}  // namespace

SingleProgram::SingleProgram(submission::Submission submission, models::Machine machine,
                             const RunOptions& options)
    : submission_(std::move(submission)),
      machine_(std::move(machine)),
      card_(cache::card_for(options.device)),
      toolchain_(tools_for(options, machine_, card_)) {
  options.progress("building");
  build_ = cache::build_or_reuse(submission_, options.plan, toolchain_, scratch_.path());
  options.progress("");
  const std::string folder = submission_.root / submission_.folder;
  if (!build_.has_sources)
    throw UsageError(
        fmt::format("{}: holds no source file. Name a .cu file or its folder.", folder));
  if (build_.programs.size() > 1)
    throw UsageError(
        fmt::format("{}: holds several programs. Name the source file of one.", folder));
}

result::RunResult SingleProgram::run(const RunOptions& options) const {
  return make_result(submission_, machine_, options.device, [&](result::RunResult& result) {
    add_build(build_, result);
    if (build_.programs.empty()) return;
    const runner::Runner runner(submission_, toolchain_, build_.programs.front(), machine_, card_);
    evidence::Run run = runner.run(request_for(options));
    if (run.trace.out_of_host_memory)
      throw CannotRun(
          "this machine has too little memory for what the program allocates on the device.");
    options.progress("");
    runner.resolve_lines({&run});
    if (held_interrupt() == 0) {
      add_findings(run, result);
    } else {
      add_findings_so_far(run, result);
    }
    if (run.measurement) add_measurement(run, machine_, result);
    add_ranges(run.trace, result);
    add_launches(run.trace, submission_, result);
    note_files(run.files, result);
  });
}

result::RunResult run_once(const submission::Submission& submission, const models::Machine& machine,
                           const RunOptions& options) {
  try {
    return SingleProgram(submission, machine, options).run(options);
  } catch (const CannotRun&) {
    return make_result(submission, machine, options.device, [](result::RunResult&) { throw; });
  }
}

result::RunResult run_part(const spec::Assignment& assignment, const std::string& id,
                           const submission::Submission& submission, RunOptions options) {
  const spec::Part* part = assignment.part(id);
  if (!part || !part->program) {
    std::vector<std::string> ids;
    for (const spec::Part& each : assignment.parts) {
      if (each.program) ids.push_back(each.id);
    }
    throw UsageError(
        ids.empty() ? fmt::format("the assignment {} has no program.", assignment.name)
                    : fmt::format("name one part with a program by --part: {}.", join(ids, ", ")));
  }
  const spec::Program& program = *part->program;
  options.plan = program.plan;
  options.hidden = assignment.secret_folders();
  const auto has_command = [](const spec::Case& each) { return !each.command.empty(); };
  if (!options.case_name.empty() || std::ranges::all_of(program.cases, has_command)) {
    const spec::Case& test_case = case_to_run(*part, options);
    options.adjust_request = [&, seed = options.seed](runner::Request& request) {
      add_case(assignment, program, test_case, test_case.draw(seed), seed, request);
      if (!options.arguments.empty()) request.arguments = options.arguments;
    };
  } else {
    options.values = values_for(assignment, *part, options.arguments);
  }
  if (program.is_on_host()) options.device = plan::Device::Virtual;
  result::RunResult result =
      run_once(submission, program.machine ? *program.machine : models::Machine(), options);
  if (!program.plan.files.empty() && result.findings.empty() && result.not_run.empty())
    result.notes.push_back({"not-compared",
                            "A run does not tell whether the results are right. A check does, and "
                            "may find further faults."});
  return result;
}

}  // namespace warpmark::pipeline

#include "engine/single_run.hpp"

#include <fmt/format.h>

#include "checks/incidents.hpp"
#include "engine/bench.hpp"
#include "engine/marking.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::engine {
namespace {

void report_on(const runner::Run& run, result::RunResult& result) {
  const trace::Trace& trace = run.trace;
  for (const checks::Incident& incident : checks::incidents_of(run)) {
    result.findings.push_back(
        {incident.code, incident.message, incident.where.file, incident.where.line});
  }
  trace::SourceLine where;
  if (const std::string failure = checks::first_failed_call(trace, &where); !failure.empty()) {
    result.notes.push_back({"cuda-error", failure, where.file, where.line});
  }
  if (run.outcome.ending == sandbox::Ending::Exited) result.exit_status = run.outcome.status;
  if (result.exit_status != 0)
    result.notes.push_back({"exit-status", fmt::format("The program {}.", run.ending)});
  if (trace.unrecorded_launches > 0) {
    result.notes.push_back(
        {"long-run",
         fmt::format("The list leaves out {} late in this long run.",
                     counted(trace.unrecorded_launches, "repeated launch", "repeated launches"))});
  }
  for (const trace::Call& call : trace.calls) {
    if (call.kind != trace::CallKind::Launch || call.refusal == trace::Refusal::Configuration)
      continue;
    const trace::Launch& launch = trace.launches[call.launch];
    result.launches.push_back({printable(launch.kernel), launch.grid, launch.block, launch.seconds,
                               launch.global_load_sectors, launch.global_store_sectors,
                               launch.shared_bank_conflicts});
  }
}

void note_files(const runner::KeptFiles& files, result::RunResult& result) {
  const auto note = [&](const std::vector<std::string>& names, const char* code, const char* text) {
    if (!names.empty()) result.notes.push_back({code, replace_all(text, "{}", join(names, ", "))});
  };
  note(files.created, "files-written", "The program wrote {}.");
  note(files.replaced, "files-replaced", "The program replaced {}.");
  note(files.withheld, "files-withheld",
       "What the program wrote to {} was not kept, to protect your own files.");
}

void build_and_run(const intake::Submission& submission, const models::Machine& machine,
                   const RunOptions& options, result::RunResult& result) {
  const ScratchDirectory scratch;
  const toolchain::Toolchain toolchain(static_cast<int>(machine.number("gpu.architecture")),
                                       {data_directory() / "specs", data_directory() / "reference"},
                                       {options.include_folders, options.compiler_options});
  options.progress("building");
  const toolchain::Build build = toolchain::build(submission, toolchain, scratch.path());
  options.progress("");
  if (!build.has_sources)
    throw UsageError(fmt::format("{}: holds no source file. Name a .cu file or its folder.",
                                 (submission.root / submission.folder).string()));
  if (!build.dropped_architecture.empty())
    result.notes.push_back({"older-toolkit", build.dropped_architecture});
  if (!build.detour.empty()) {
    result.notes.push_back(
        {"build-file-passed-over",
         build.detour + (build.programs.empty() ? ", and the sources alone make none either."
                                                : ", so the program was built another way.")});
  }
  if (build.programs.empty()) {
    result.findings.emplace_back(build_failure(build)).code = "build-failed";
    return;
  }
  if (build.programs.size() > 1)
    throw UsageError(fmt::format("{}: holds several programs. Name the source file of one.",
                                 (submission.root / submission.folder).string()));

  runner::Request request{.arguments = options.arguments,
                          .interactive = true,
                          .most_input_bytes = 256 * sandbox::kMiB,
                          .keeps_files = options.keeps_files};
  request.settings = {.launch_budget = options.budget,
                      .run_budget = UINT64_MAX,
                      .fast = options.fast,
                      .adds_host_time = true,
                      .may_be_long = true};
  request.limits = {.cpu_seconds = options.cpu_seconds,
                    .memory_bytes = sandbox::available_memory(),
                    .disk_bytes = 4 * sandbox::kGiB,
                    .output_bytes = 256 * sandbox::kMiB};
  const runner::Runner runner(submission, toolchain, build.programs.front(), machine);
  runner::Run run = runner.run(request);
  if (run.trace.out_of_host_memory)
    throw CannotRun(
        "this machine has too little memory for what the program allocates on the device.");
  runner.resolve_lines({&run});
  report_on(run, result);
  note_files(run.files, result);
}

}  // namespace

result::RunResult run_once(const intake::Submission& submission, const models::Machine& machine,
                           const RunOptions& options) {
  result::RunResult result{machine.name};
  try {
    build_and_run(submission, machine, options, result);
  } catch (const CannotRun& problem) {
    result.not_run.push_back({"not-run", fmt::format("Not run: {}", problem.what())});
  }
  for (auto* findings : {&result.findings, &result.not_run, &result.notes}) {
    for (result::Finding& finding : *findings) polish(finding, submission);
  }
  return result;
}

}  // namespace warpmark::engine

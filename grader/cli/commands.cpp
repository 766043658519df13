#include "cli/commands.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "cli/console.hpp"
#include "cli/student.hpp"
#include "cli/with_options.hpp"
#include "execution/cache/cached_program.hpp"
#include "marking/benchmark/sweep/sweep.hpp"
#include "marking/benchmark/sweep/sweep_record.hpp"
#include "marking/checks/paper/measurements.hpp"
#include "marking/pipeline/marking.hpp"
#include "marking/pipeline/materials.hpp"
#include "marking/pipeline/single_run.hpp"
#include "marking/report/html.hpp"
#include "marking/report/json.hpp"
#include "marking/report/svg.hpp"
#include "marking/spec/machine_file.hpp"
#include "submission/includes.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/own_files.hpp"
#include "support/text.hpp"

namespace warpmark::cli {
namespace {

ExitStatus exit_status_of(result::Status status) {
  if (status == result::Status::Passed) return kClean;
  return status == result::Status::Failed ? kFindings : kUndecided;
}

models::Machine machine_for(const Arguments& arguments) {
  const auto load = [](const std::string& name) {
    return spec::load_machine(spec::find_machine(name, {"."}));
  };
  if (!arguments.machine.empty()) return load(arguments.machine);
  try {
    const card::Card* card = cache::card_for(device_of(arguments));
    const fs::path bundled = data_directory() / "specs/machines";
    for (const fs::path& file : card ? regular_files(bundled) : std::vector<fs::path>()) {
      if (models::Machine machine = load(bundled / file); machine.name == card->name)
        return machine;
    }
  } catch (const CannotRun&) {
    // The run itself reports that there is no card.
  }
  return load(kDefaultMachine);
}

std::vector<std::string> compiler_options(const Arguments& arguments) {
  std::vector<std::string> options;
  // nvcc would split a value at its commas.
  for (const std::string& definition : arguments.definitions)
    options.push_back("-D" + replace_all(definition, ",", "\\,"));
  for (const std::string& given : arguments.compiler_options)
    std::ranges::copy(split_words(given), std::back_inserter(options));
  return options;
}

result::RunResult run_own_program(const Arguments& arguments, pipeline::RunOptions options) {
  const models::Machine machine = machine_for(arguments);
  spec::check_gpu_figures(machine);
  const submission::Submission submission = submission::with_dependencies(
      fs::is_directory(arguments.path) ? submission::open_folder(arguments.path)
                                       : submission::open_file(arguments.path),
      options.include_folders, arguments.program_arguments);
  return pipeline::run_once(submission, machine, options);
}

/// Refuses to overwrite data from a real GPU, which may have taken a student hours to get.
void protect_measurements(const spec::Assignment& assignment,
                          const submission::Submission& submission, const Arguments& arguments) {
  for (const spec::Part* part : assignment.chosen_parts(arguments.parts)) {
    if (!part->table || !fs::is_regular_file(submission.root / part->table->file)) continue;
    const auto data = checks::read_measurements(*part->table, part->table->file,
                                                submission.read(part->table->file));
    if (data.state == checks::Measurements::Empty || data.simulated) continue;
    const bool is_from_sweep = fs::exists(submission.root / benchmark::record_of(*part->table)) &&
                               contains(submission.read(part->table->file), checks::kMeasured);
    if (is_from_sweep && device_of(arguments) == plan::Device::Gpu) continue;
    throw UsageError(fmt::format("{}: holds data {}. Move it away, or give --overwrite.",
                                 (submission.root / part->table->file).string(),
                                 is_from_sweep ? "from a real GPU" : "that sweep did not write"));
  }
}

}  // namespace

plan::Device device_of(const Arguments& arguments) {
  return arguments.device == "gpu" ? plan::Device::Gpu : plan::Device::Virtual;
}

ExitStatus init(const Arguments& arguments) {
  const spec::Assignment assignment = load(arguments);
  for (const fs::path& file : pipeline::initialise(assignment, arguments.path))
    std::cout << "wrote " << file.string() << '\n';
  std::cout << fmt::format(
      "Read the handout, and see where you stand with: warpmark check {} {} --quick{}\n",
      shell_word(arguments.assignment), shell_word(arguments.path),
      assignment.student.empty() ? "" : " --student " + shell_word(assignment.student));
  return kClean;
}

ExitStatus check(const Arguments& arguments) {
  const spec::Assignment assignment = load(arguments);
  const submission::Submission submission = submission::open_folder(arguments.path);

  const result::Result result = with_options(arguments, [&](const pipeline::Options& options) {
    return pipeline::mark(assignment, submission, options);
  });
  if (arguments.json != "-" && arguments.html != "-")
    std::cout << report::to_text(result, terminal_of(STDOUT_FILENO));
  if (!arguments.json.empty()) save(arguments.json, report::to_json(result));
  if (!arguments.html.empty()) save(arguments.html, report::to_html(result));
  return exit_status_of(result.status());
}

ExitStatus run(const Arguments& arguments) {
  const result::RunResult result = with_options(arguments, [&](const pipeline::Options& options) {
    pipeline::RunOptions given{arguments.program_arguments,
                               arguments.fast,
                               static_cast<uint64_t>(arguments.budget),
                               arguments.cpu_seconds,
                               options.progress,
                               {arguments.include_folders.begin(), arguments.include_folders.end()},
                               compiler_options(arguments),
                               !arguments.discard_files,
                               true,
                               options.device};
    if (arguments.assignment.empty()) return run_own_program(arguments, given);
    given.case_name = arguments.case_name;
    given.seed = arguments.seed;
    return pipeline::run_part(load(arguments),
                              arguments.parts.size() == 1 ? arguments.parts.front() : "",
                              submission::open_folder(arguments.path), given);
  });
  std::cerr << report::to_text(result, terminal_of(STDERR_FILENO));
  if (!arguments.json.empty()) save(arguments.json, report::to_json(result));
  if (!arguments.html.empty()) save(arguments.html, report::to_html(result));
  std::cout.flush();
  if (held_interrupt() != 0) throw Interrupted{held_interrupt()};
  return exit_status_of(result.status());
}

ExitStatus sweep(const Arguments& arguments) {
  const spec::Assignment assignment = load(arguments);
  const submission::Submission submission = submission::open_folder(arguments.path);

  if (!arguments.overwrite) protect_measurements(assignment, submission, arguments);
  const benchmark::Sweep swept = with_options(arguments, [&](const pipeline::Options& options) {
    return benchmark::sweep(assignment, submission, options, arguments.overwrite);
  });
  if (swept.tables.empty() && swept.findings.empty())
    throw UsageError("none of these parts has data to sweep. Leave out --part.");
  const bool is_measured = device_of(arguments) == plan::Device::Gpu;
  OwnFiles own(submission.root);
  for (const benchmark::SweptTable& table : swept.tables) {
    const fs::path data = submission.root / table.file;
    const fs::path plot = fs::path(data).replace_extension(".svg");
    if (arguments.overwrite) own.adopt(table.file);
    own.write(table.file, table.csv);
    own.write(fs::path(table.file).replace_extension(".svg"), report::to_svg(table.chart));
    const fs::path record = submission.root / table.record;
    // The record belongs to the measurement that the simulated table has just replaced.
    if (!is_measured && arguments.overwrite && benchmark::is_sweep_record(record))
      fs::remove(record);
    std::cout << fmt::format("wrote {}{} and {}\n", is_measured ? record.string() + ", " : "",
                             data.string(), plot.string());
  }
  for (const std::string& note : own.notes()) std::cout << "note: " << note << '\n';
  if (!swept.tables.empty() && is_measured) {
    std::cout << "The figures are measured, by your program's timers. A sweep says nothing about "
                 "correctness;\n`warpmark check` does.\n";
  } else if (!swept.tables.empty()) {
    std::cout << "The figures are simulated, and come from your program's timers. A repeated "
                 "launch was computed\n"
                 "once and its time reused, so a sweep says nothing about correctness; `warpmark "
                 "check` does.\n";
  }
  for (const std::string& remark : swept.remarks) std::cout << remark << '\n';
  std::cout << report::to_text(swept.findings, terminal_of(STDOUT_FILENO));
  return swept.findings.empty() ? kClean : kFindings;
}

ExitStatus solve(const Arguments& arguments) {
  std::cout << report::to_text(pipeline::solve(load(arguments)), terminal_of(STDOUT_FILENO));
  return kClean;
}

}  // namespace warpmark::cli

#include "marking/pipeline/scripts.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "execution/builder/toolchain.hpp"
#include "support/text.hpp"

namespace warpmark::pipeline {
namespace {

constexpr size_t kMostErrorBytes = 500;

/// An interpreter puts the cause last, after the trace that leads to it.
std::string end_of(std::string_view errors) {
  errors = trim(errors);
  const size_t start = errors.size() - std::min(errors.size(), kMostErrorBytes);
  return printable(join(split_words(errors.substr(start)), " "), kMostErrorBytes);
}

/// A shim of pyenv or its like works only with its manager, which the sandbox lacks. So the manager
/// is asked for the real interpreter.
std::string behind_shim(const std::string& name) {
  const fs::path folder = find_program(name).value_or("").parent_path();
  if (folder.filename() != "shims") return name;
  const std::string manager = replace_all(folder.parent_path().filename(), ".", "");
  const fs::path program = find_program(manager).value_or(folder.parent_path() / "bin" / manager);
  const ProcessOutcome asked = run_tool({program, "which", name});
  return asked.succeeded() ? std::string(trim(asked.output)) : name;
}

}  // namespace

std::string run_script(const checks::Script& script, const spec::Assignment& assignment) {
  const ScratchDirectory scratch;
  const fs::path own = scratch.path() / "own";
  const fs::path evidence = scratch.path() / "evidence";
  for (const plan::CaseFile& file : script.own_files) {
    write_file(own / file.name, Bytes::of_file(file.path).view());
    fs::permissions(own / file.name, fs::perms::owner_exec, fs::perm_options::add);
  }
  write_file(evidence / "input.json", script.input);
  for (const auto& [name, content] : script.evidence_files)
    write_file(evidence / name, content.view());

  std::vector<std::string> command = script.command;
  const bool is_own = fs::path(command[0]).is_relative() && fs::is_regular_file(own / command[0]);
  if (is_own) command[0] = "./" + command[0];
  if (!is_own && !find_program(command[0]))
    throw CannotRun(fmt::format("needs {}, which is not installed here.", command[0]));
  if (!is_own) command[0] = behind_shim(command[0]);
  const builder::Toolchain tools({.title = "scripts", .compiler = is_own ? "sh" : command[0]},
                                 assignment.secret_folders());
  sandbox::Job job = tools.job(command, own, true);
  job.mounts.push_back({evidence, checks::Script::kEvidenceFolder});
  job.descriptors[STDIN_FILENO] =
      Descriptor(open((evidence / "input.json").c_str(), O_RDONLY | O_CLOEXEC));
  job.limits.cpu_seconds = script.cpu_seconds;
  const sandbox::Limits limits = job.limits;
  ProcessOutcome outcome = sandbox::run(std::move(job));
  if (!outcome.succeeded()) {
    throw CannotRun(fmt::format("{}{}{}", sandbox::describe(outcome, limits),
                                outcome.errors.empty() ? "." : ": ", end_of(outcome.errors)));
  }
  return std::move(outcome.output);
}

}  // namespace warpmark::pipeline

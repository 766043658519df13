#include "marking/pipeline/reference.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "execution/cache/entries.hpp"
#include "marking/spec/reference_program.hpp"

namespace warpmark::pipeline {
namespace {

std::string why_unbuilt(const builder::BuildError& error, const plan::Plan& plan,
                        const fs::path& solution) {
  const auto given = std::ranges::find(plan.harness, error.in_harness.file, &plan::GivenFile::name);
  if (given != plan.harness.end() && !given->path.empty())
    return fmt::format("the harness does not build with the reference solution: {}:{}: {}",
                       given->path.string(), error.in_harness.line, error.harness_message);
  const std::string place =
      error.where.line > 0
          ? fmt::format(" {}:{}:", (solution / error.where.file).string(), error.where.line)
          : "";
  return fmt::format("the reference solution in {} does not build into one program.{}{}{}",
                     solution.string(), place, error.message.empty() ? "" : " ", error.message);
}

}  // namespace

bool has_reference(const spec::Assignment& assignment) {
  return assignment.material_if_any("reference").has_value();
}

submission::Submission without_key(submission::Submission reference,
                                   const spec::Assignment& assignment) {
  std::erase(reference.files, assignment.answers_file);
  return reference;
}

Reference::Reference(const spec::Assignment& assignment, const spec::Program& program,
                     const std::vector<checks::ProgramCheck>& checks, const Options& options) {
  if (!program.recording.empty()) {
    recording_ = cache::recording_from(Bytes::of_file(program.recording).view());
    return;
  }
  const submission::Submission solution = submission::open_folder(assignment.material("reference"));
  other_program_ = spec::reference_program(program, assignment);
  const spec::Program& built = other_program_ ? *other_program_ : program;
  runner_.emplace(assignment, built, without_key(solution, assignment), options,
                  cache::reference_owner(solution));
  runner_->prepare_for(checks);
  if (!runner_->chosen)
    throw CannotRun(why_unbuilt(runner_->build().error, built.plan, solution.root));
}

const evidence::Run& Reference::run(const Turn& turn) {
  if (runner_) {
    runner_->run({turn}, runs_);
    return runs_.back().front();
  }
  const auto found = recording_.find({turn.test_case->name, turn.toolchain});
  if (found == recording_.end())
    throw CannotRun(
        fmt::format("this release has no recording of the case '{}'.", turn.test_case->name));
  return found->second;
}

}  // namespace warpmark::pipeline

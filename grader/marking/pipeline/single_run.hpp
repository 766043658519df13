#pragma once

#include "execution/builder/build.hpp"
#include "gpu/card/card.hpp"
#include "marking/pipeline/options.hpp"
#include "marking/result/result.hpp"
#include "marking/spec/assignment.hpp"
#include "models/machine.hpp"
#include "submission/submission.hpp"

namespace warpmark::pipeline {

struct RunOptions {
  std::vector<std::string> arguments;
  bool fast = false;
  /// Warp instructions that one launch may take.
  uint64_t budget = 0;
  double cpu_seconds = 0;
  StepListener progress = [](const std::string&) {};
  std::vector<fs::path> include_folders;
  std::vector<std::string> compiler_options;
  bool keeps_files = false;
  /// The program's input and output are warpmark's own.
  bool interactive = true;
  plan::Device device = plan::Device::Virtual;
  /// For the program of an assignment's part: how it is built, and what its harness is told.
  plan::Plan plan;
  std::map<std::string, std::string> values;
  std::vector<fs::path> hidden{data_directory() / "specs", data_directory() / "reference"};
};

/// A program that is run but not marked, built once.
class SingleProgram {
 public:
  /// Throws CannotRun. A program that does not build is a finding of each run.
  SingleProgram(submission::Submission submission, models::Machine machine,
                const RunOptions& options);

  result::RunResult run(const RunOptions& options) const;

 private:
  submission::Submission submission_;
  models::Machine machine_;
  const card::Card* card_;
  ScratchDirectory scratch_;
  builder::Toolchain toolchain_;
  builder::Build build_;
};

/// Builds a program and runs it. On a real GPU, `machine` is what simulates it as well.
result::RunResult run_once(const submission::Submission& submission, const models::Machine& machine,
                           const RunOptions& options);

/// The same for a part's program, built as it is for marking. Throws UsageError unless the part has
/// one, and the arguments are its own.
result::RunResult run_part(const spec::Assignment& assignment, const std::string& id,
                           const submission::Submission& submission, RunOptions options);

}  // namespace warpmark::pipeline

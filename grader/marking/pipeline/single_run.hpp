#pragma once

#include "execution/builder/build.hpp"
#include "gpu/card/card.hpp"
#include "marking/pipeline/options.hpp"
#include "marking/result/result.hpp"
#include "marking/spec/assignment.hpp"
#include "models/machine.hpp"
#include "submission/submission.hpp"

namespace warpmark::runner {
struct Request;
}

namespace warpmark::pipeline {

struct RunOptions {
  std::vector<std::string> arguments;
  bool fast = false;
  /// One launch may execute this many warp instructions.
  uint64_t budget = 0;
  double cpu_seconds = 0;
  StepListener progress = [](const std::string&) {};
  std::vector<fs::path> include_folders;
  std::vector<std::string> compiler_options;
  bool keeps_files = false;
  /// An interactive program shares warpmark's standard input and output.
  bool interactive = true;
  plan::Device device = plan::Device::Virtual;
  /// An assignment's part sets how the program is built, and the values that its harness gets.
  plan::Plan plan;
  std::map<std::string, std::string> values;
  /// If a case is named, it gives the arguments and the files, with inputs drawn from `seed`.
  std::string case_name;
  uint64_t seed = 0;
  std::function<void(runner::Request&)> adjust_request = [](runner::Request&) {};
  std::vector<fs::path> hidden{data_directory() / "specs", data_directory() / "reference"};
  uint64_t memory_bytes = UINT64_MAX;
  uint64_t disk_bytes = 4 * kGiB;
  uint64_t output_bytes = 256 * kMiB;
};

class SingleProgram {
 public:
  /// Throws CannotRun if the build cannot be attempted. A failed build is a finding of each run.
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

/// On a real GPU, `machine` is the virtual GPU that simulates the program as well.
result::RunResult run_once(const submission::Submission& submission, const models::Machine& machine,
                           const RunOptions& options);

/// Builds as for marking. Throws UsageError if the part has no program or the arguments do not fit.
result::RunResult run_part(const spec::Assignment& assignment, const std::string& id,
                           const submission::Submission& submission, RunOptions options);

}  // namespace warpmark::pipeline

#pragma once

#include "card/card.hpp"
#include "engine/options.hpp"
#include "intake/submission.hpp"
#include "models/machine.hpp"
#include "result/result.hpp"
#include "spec/assignment.hpp"
#include "toolchain/build.hpp"

namespace warpmark::engine {

struct RunOptions {
  std::vector<std::string> arguments;
  bool fast = false;
  /// Warp instructions that one launch may take.
  uint64_t budget = 0;
  double cpu_seconds = 0;
  Progress progress = [](const std::string&) {};
  std::vector<fs::path> include_folders;
  std::vector<std::string> compiler_options;
  bool keeps_files = false;
  /// The program's input and output are warpmark's own.
  bool interactive = true;
  Device device = Device::Virtual;
  /// For the program of an assignment's part: how it is built, and what its harness is told.
  toolchain::Plan plan;
  std::map<std::string, std::string> values;
  std::vector<fs::path> hidden{data_directory() / "specs", data_directory() / "reference"};
};

/// A program that is run but not marked, built once.
class SingleProgram {
 public:
  /// Throws CannotRun. A program that does not build is a finding of each run.
  SingleProgram(intake::Submission submission, models::Machine machine, const RunOptions& options);

  result::RunResult run(const RunOptions& options) const;

 private:
  intake::Submission submission_;
  models::Machine machine_;
  const card::Card* card_;
  ScratchDirectory scratch_;
  toolchain::Toolchain toolchain_;
  toolchain::Build build_;
};

/// Builds a program and runs it. On a real GPU, `machine` is what simulates it as well.
result::RunResult run_once(const intake::Submission& submission, const models::Machine& machine,
                           const RunOptions& options);

/// The same for a part's program, built as it is for marking. Throws UsageError unless the part has
/// one, and the arguments are its own.
result::RunResult run_part(const spec::Assignment& assignment, const std::string& id,
                           const intake::Submission& submission, RunOptions options);

}  // namespace warpmark::engine

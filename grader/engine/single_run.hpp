#pragma once

#include "engine/options.hpp"
#include "intake/submission.hpp"
#include "models/machine.hpp"
#include "result/result.hpp"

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
};

/// Builds a program and runs it on the virtual GPU, with its output passed through.
result::RunResult run_once(const intake::Submission& submission, const models::Machine& machine,
                           const RunOptions& options);

}  // namespace warpmark::engine

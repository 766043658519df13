#pragma once

#include "execution/builder/build.hpp"
#include "submission/submission.hpp"

namespace warpmark::builder {

enum class CudaUse { None, Runtime, Kernels };
CudaUse cuda_use_of(const Program& program);

/// One attempt at a build: a fresh copy of the submission, and the log of what ran in it.
class Workspace {
 public:
  /// Objects and programs that came with the submission are left out, so that none is trusted.
  /// `given` are the paths of further headers that its sources may mean.
  Workspace(const submission::Submission& submission, const Toolchain& toolchain, fs::path folder,
            const std::vector<fs::path>& given = {});

  /// Lets the commands read a folder.
  void mount(const fs::path& host, const fs::path& inside) { mounts_.push_back({host, inside}); }
  /// Runs a confined command and logs it. `directory` is relative to the copy. Throws CannotRun
  /// if the machine made it fail.
  bool run(const std::vector<std::string>& command, const fs::path& directory = "");
  /// Runs one whose failure is no error of the build.
  ProcessOutcome ask(const std::vector<std::string>& command, const fs::path& directory = "") const;
  /// Runs nm with the given options on a file of the copy, and returns the names.
  std::vector<std::string> symbols(const std::vector<std::string>& options,
                                   const fs::path& file) const;
  /// The executables that the commands made; only those that make the most use of CUDA.
  std::vector<Program> programs();
  /// Whether the program's `main` is in a source of that name.
  bool starts_in(const Program& program, const fs::path& source) const;
  Program program(const fs::path& executable) const;
  BuildError error() const;
  const std::string& log() const { return log_; }
  void forget_log() { log_.clear(); }
  /// An architecture below CUDA 13's that a command asked for, such as "sm_60"; or empty.
  const std::string& old_target() const { return old_target_; }
  const fs::path& folder() const { return folder_; }
  const Toolchain& toolchain() const { return toolchain_; }

 private:
  sandbox::Job job_for(const std::vector<std::string>& command, const fs::path& directory) const;

  const Toolchain& toolchain_;
  fs::path folder_;
  std::vector<sandbox::Mount> mounts_;
  std::string log_;
  std::string old_target_;
  RegisterCounts registers_;
  fs::path directory_;
};

}  // namespace warpmark::builder

#pragma once

#include "execution/builder/build.hpp"
#include "submission/submission.hpp"

namespace warpmark::builder {

enum class CudaUse { None, Runtime, Kernels };
CudaUse cuda_use_of(const Program& program);
bool is_executable(const fs::path& file);

/// A Workspace holds one build attempt: a fresh copy of the submission, and its commands' log.
class Workspace {
 public:
  /// Submitted binaries are not copied. `given` lists further headers that sources may include.
  Workspace(const submission::Submission& submission, const Toolchain& toolchain, fs::path folder,
            const std::vector<fs::path>& given = {});

  void mount(const fs::path& host, const fs::path& inside, bool writable = false) {
    mounts_.push_back({host, inside, writable});
  }
  /// Runs and logs a command; `directory` is relative to the copy. Throws CannotRun on a mishap.
  bool run(const std::vector<std::string>& command, const fs::path& directory = "");
  /// Runs a command without logging it, so that its failure is no build error.
  ProcessOutcome ask(const std::vector<std::string>& command, const fs::path& directory = "") const;
  std::vector<std::string> symbols(const std::vector<std::string>& options,
                                   const fs::path& file) const;
  /// Returns only those of the built executables that make the most use of CUDA.
  std::vector<Program> programs();
  bool starts_in(const Program& program, const fs::path& source) const;
  Program program(const fs::path& executable) const;
  BuildError error() const;
  const std::string& log() const { return log_; }
  void forget_log() { log_.clear(); }
  /// Returns a requested architecture that CUDA 13 has dropped, such as "sm_60", or else "".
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
  trace::ResourceTable resources_;
  fs::path directory_;
};

}  // namespace warpmark::builder

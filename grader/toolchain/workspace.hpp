#pragma once

#include "intake/submission.hpp"
#include "toolchain/build.hpp"

namespace warpmark::toolchain {

/// One attempt at a build: a fresh copy of the submission, and the log of what ran in it.
class Workspace {
 public:
  /// Objects and programs that came with the submission are left out, so that none is trusted.
  Workspace(const intake::Submission& submission, const Toolchain& toolchain, fs::path folder);

  /// Lets the commands read a folder.
  void mount(const fs::path& host, const fs::path& inside) { mounts_.push_back({host, inside}); }
  /// Runs a confined command and logs it. `directory` is relative to the copy.
  bool run(const std::vector<std::string>& command, const fs::path& directory = "");
  /// Runs nm with the given options on a file of the copy, and returns the names.
  std::vector<std::string> symbols(const std::vector<std::string>& options,
                                   const fs::path& file) const;
  /// The executables that the commands made; only those with kernels, if any has one.
  std::vector<Program> programs();
  Program program(const fs::path& executable) const;
  BuildError error() const;
  const std::string& log() const { return log_; }
  /// An architecture below CUDA 13's that a command asked for, such as "sm_60"; or empty.
  const std::string& old_target() const { return old_target_; }
  const fs::path& folder() const { return folder_; }
  const Toolchain& toolchain() const { return toolchain_; }

 private:
  const Toolchain& toolchain_;
  fs::path folder_;
  std::vector<sandbox::Mount> mounts_;
  std::string log_;
  std::string old_target_;
  RegisterCounts registers_;
  fs::path directory_;
};

/// For sources that come with no build file. `lenient` turns on every language option.
std::vector<std::string> nvcc_command(bool lenient);
void build_loose_sources(Workspace& workspace, const intake::Submission& submission, bool lenient);

/// These throw CannotRun where a failed build is not the student's fault. An error that names no
/// place in the student's files may be the compiler's.
void expect_working_compiler(const Toolchain& toolchain, const fs::path& scratch);
void expect_toolkit_header(const BuildError& error);
void refuse_feature(const std::string& feature, const Toolchain& toolchain);

}  // namespace warpmark::toolchain

#pragma once

#include "intake/submission.hpp"
#include "toolchain/build.hpp"

namespace warpmark::toolchain {

/// One attempt at a build: a fresh copy of the submission, and the log of what ran in it.
class Workspace {
 public:
  /// Objects and programs that came with the submission are left out, so that none is trusted.
  Workspace(const intake::Submission& submission, const Toolchain& toolchain, fs::path folder);

  /// Runs a confined command and logs it. `directory` is relative to the copy.
  bool run(const std::vector<std::string>& command, const fs::path& directory = "");
  /// Runs nm with the given options on a file of the copy, and returns the names.
  std::vector<std::string> symbols(const std::vector<std::string>& options,
                                   const fs::path& file) const;
  /// The executables that the commands made; only those with kernels, if any has one.
  std::vector<Program> programs();
  BuildError error() const;
  /// An architecture below CUDA 13's that a command asked for, such as "sm_60"; or empty.
  const std::string& old_target() const { return old_target_; }
  const fs::path& folder() const { return folder_; }
  const Toolchain& toolchain() const { return toolchain_; }

 private:
  const Toolchain& toolchain_;
  fs::path folder_;
  std::string log_;
  std::string old_target_;
  RegisterCounts registers_;
  fs::path directory_;
};

/// Compiles sources that come with no build file. `lenient` turns on every language option.
void build_loose_sources(Workspace& workspace, const intake::Submission& submission, bool lenient);

}  // namespace warpmark::toolchain

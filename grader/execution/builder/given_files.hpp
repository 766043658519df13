#pragma once

#include "execution/builder/workspace.hpp"

namespace warpmark::builder {

/// Given files lie outside kBuildRoot, so that none of their lines is taken for the student's.
inline const fs::path kGiven = "/warpmark";
inline const fs::path kGivenHarness = kGiven / "harness";
inline const fs::path kOutputFolder = "warpmark-build";

/// A PlannedWorkspace holds the student's files beside the harness's, under the spec's names.
class PlannedWorkspace : public Workspace {
 public:
  PlannedWorkspace(const submission::Submission& submission, const plan::Plan& plan,
                   const Toolchain& toolchain, const fs::path& scratch);

  /// Writes the files to a folder that builds see as `name` below kGiven, and returns that folder.
  fs::path add_folder(const std::string& name, const std::vector<plan::GivenFile>& files,
                      bool writable = false);
  /// Returns the folders of the harness and of warpmark that are searched for headers.
  std::vector<std::string> include_folders() const;
  const fs::path& harness_folder() const { return harness_folder_; }
  Build success(const fs::path& executable) const;
  /// `objects` are those of the student's sources.
  Build failure(const std::vector<fs::path>& objects) const;

 private:
  std::map<std::string, std::string> files_for_runs() const;

  const submission::Submission& submission_;
  const plan::Plan& plan_;
  fs::path given_;
  fs::path harness_folder_;
};

/// A listed file may be data, which must not be re-encoded.
std::string as_built(const std::string& name, const std::string& bytes);

/// Builds by the plan's own command, in the harness's folder with the student's files laid over it.
Build build_by_command(const submission::Submission& submission, const plan::Plan& plan,
                       const Toolchain& toolchain, const fs::path& scratch);

}  // namespace warpmark::builder

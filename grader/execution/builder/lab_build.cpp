#include <fmt/format.h>

#include <algorithm>

#include "execution/builder/given_files.hpp"
#include "execution/builder/windows_files.hpp"
#include "submission/includes.hpp"
#include "support/text.hpp"

namespace warpmark::builder {
namespace {

std::string script_for(const plan::Plan& plan, const std::vector<std::string>& include_folders) {
  const std::string command = plan.build_command == "cmake"
                                  ? "cmake -S . -B warpmark-build -DCMAKE_CUDA_ARCHITECTURES=OFF "
                                    "&& cmake --build warpmark-build"
                                  : plan.build_command;
  return fmt::format("export CPATH={}${{CPATH:+:$CPATH}}; set -e; {}",
                     shell_word(join(include_folders, ":")), command);
}

/// A source is only forwarded to, so that its lines keep the name that marks them as the student's.
void lay_over(const submission::Submission& submission, const fs::path& listed,
              const fs::path& folder) {
  const fs::path file = *find_listed(submission, listed);
  write_file(folder / listed, submission::is_c_text(listed) ? forwarder_to(kBuildRoot / file)
                                                            : submission.read(file));
}

bool is_library(const fs::path& file) {
  return file.extension() == ".so" || contains(file.filename().string(), ".so.");
}

fs::path take(const fs::path& file, const PlannedWorkspace& workspace) {
  const fs::path target = kOutputFolder / file.filename();
  fs::copy_file(workspace.harness_folder() / file, workspace.folder() / target,
                fs::copy_options::overwrite_existing);
  return target;
}

/// Only what the build made counts, since a lab may come with programs of its own.
std::vector<fs::path> programs_among(const std::vector<fs::path>& files, const plan::Plan& plan,
                                     const fs::path& folder) {
  std::vector<fs::path> programs;
  for (const fs::path& file : files) {
    const auto given = std::ranges::find(plan.harness, file.string(), &plan::GivenFile::name);
    const bool is_named =
        plan.executable.empty() || file == plan.executable || file.filename() == plan.executable;
    if (is_named && !contains(file.string(), "CMakeFiles/") && is_executable(folder / file) &&
        (given == plan.harness.end() || given->text != read_file(folder / file, SIZE_MAX)))
      programs.push_back(file);
  }
  return programs;
}

}  // namespace

Build build_by_command(const submission::Submission& submission, const plan::Plan& plan,
                       const Toolchain& toolchain, const fs::path& scratch) {
  PlannedWorkspace workspace(submission, plan, toolchain, scratch);
  const fs::path& folder = workspace.harness_folder();
  // An object that came with the lab must not pass for the student's code, so it is made older.
  for (const fs::path& file : regular_files(folder))
    fs::last_write_time(folder / file, fs::file_time_type::clock::now() - std::chrono::minutes(1));
  std::vector<std::string> include_folders = workspace.include_folders();
  for (const fs::path listed : plan.files) {
    lay_over(submission, listed, folder);
    include_folders.push_back(kGivenHarness / listed.parent_path());
  }
  if (!workspace.run({"sh", "-c", script_for(plan, include_folders)}, kGivenHarness))
    return workspace.failure({});

  const std::vector<fs::path> files = regular_files(folder);
  const std::vector<fs::path> programs = programs_among(files, plan, folder);
  if (programs.size() != 1) {
    throw CannotRun(
        programs.empty()
            ? fmt::format("the spec's `build` makes no program{}.",
                          plan.executable.empty() ? "" : " called " + plan.executable)
            : fmt::format(
                  "the spec's `build` makes several programs ({}). Name one as `executable`.",
                  join({programs.begin(), programs.end()}, ", ")));
  }
  Build built = workspace.success(take(programs.front(), workspace));
  for (const fs::path& file : files) {
    if (is_library(file)) built.programs.front().libraries.push_back(take(file, workspace));
  }
  return built;
}

}  // namespace warpmark::builder

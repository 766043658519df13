#include "toolchain/build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "support/error.hpp"
#include "toolchain/workspace.hpp"

namespace warpmark::toolchain {
namespace {

struct Attempt {
  /// The student's build file, or empty.
  std::string build_file;
  std::function<void(Workspace&)> run;
};

std::vector<Attempt> attempts_for(const intake::Submission& submission) {
  std::vector<Attempt> attempts;
  const auto makefile = submission.find({"Makefile", "GNUmakefile"});
  const auto project = submission.find({"CMakeLists.txt"});
  if (makefile && !submission.only_source) {
    attempts.push_back({*makefile, [file = *makefile](Workspace& workspace) {
                          Toolchain::require("make", "make");
                          workspace.run({"make", "-f", file.filename()}, file.parent_path());
                        }});
  }
  if (project && !submission.only_source) {
    attempts.push_back({*project, [folder = project->parent_path()](Workspace& workspace) {
                          Toolchain::require("cmake", "cmake");
                          Toolchain::require("make", "make");
                          if (workspace.run({"cmake", "-S", ".", "-B", "warpmark-build",
                                             "-DCMAKE_CUDA_ARCHITECTURES=OFF"},
                                            folder)) {
                            workspace.run({"cmake", "--build", "warpmark-build"}, folder);
                          }
                        }});
  }
  for (const bool lenient : {false, true}) {
    attempts.push_back({"", [&submission, lenient](Workspace& workspace) {
                          build_loose_sources(workspace, submission, lenient);
                        }});
  }
  return attempts;
}

}  // namespace

void expect_working_compiler(const Toolchain& toolchain, const fs::path& scratch) {
  write_file(scratch / "sound/main.cu", "int main() {}\n");
  const intake::Submission sound = intake::open_folder(scratch / "sound");
  Workspace workspace(sound, toolchain, scratch / "control");
  if (workspace.run({"nvcc", "main.cu"}) && !workspace.programs().empty()) return;
  throw CannotRun(
      fmt::format("nvcc cannot build even an empty program here ({}).", workspace.error().message));
}

void expect_toolkit_header(const BuildError& error) {
  if (error.missing_toolkit_header.empty()) return;
  throw CannotRun(
      fmt::format("the program includes {}, which this machine's CUDA toolkit lacks. Install "
                  "that part of the toolkit.",
                  error.missing_toolkit_header));
}

void refuse_feature(const std::string& feature, const Toolchain& toolchain) {
  if (feature.empty()) return;
  const bool is_for_a_card = !toolchain.library_options().empty();
  throw CannotRun(fmt::format("{} {}.",
                              is_for_a_card ? "this machine's CUDA toolkit cannot build with"
                                            : "the virtual GPU does not support",
                              feature));
}

Build build(const intake::Submission& submission, const Toolchain& toolchain,
            const fs::path& scratch) {
  Build result{.has_sources =
                   submission.only_source || std::ranges::any_of(submission.files, is_source)};
  if (!result.has_sources) return result;
  int number = 0;
  std::string refused_feature;
  for (const Attempt& attempt : attempts_for(submission)) {
    Workspace workspace(submission, toolchain, scratch / fmt::format("build{}", number++));
    attempt.run(workspace);
    result.programs = workspace.programs();
    if (Toolchain::cuda_major() >= 13 && !workspace.old_target().empty()) {
      result.dropped_architecture = fmt::format(
          "The build asks for {}, but CUDA 13 dropped the architectures below sm_75. warpmark "
          "builds for its own GPU; elsewhere, name a newer one.",
          workspace.old_target());
    }
    if (!result.programs.empty()) return result;

    const BuildError error = workspace.error();
    expect_toolkit_header(error);
    if (!error.refused_feature.empty()) refused_feature = error.refused_feature;
    // An error in the student's code says more than one about the build.
    const bool is_vague = result.error.where.file.empty() && result.error.missing_file.empty();
    if (result.error.message.empty() || (is_vague && !error.where.file.empty()))
      result.error = error;
    if (attempt.build_file.empty()) continue;
    result.detour +=
        fmt::format("{}{} made no program here ({}{}{})", result.detour.empty() ? "" : ", and ",
                    attempt.build_file, error.message, error.toolkit_change.empty() ? "" : "; ",
                    error.toolkit_change);
  }
  if (result.error.where.file.empty() && result.error.missing_file.empty())
    expect_working_compiler(toolchain, scratch);
  refuse_feature(refused_feature, toolchain);
  return result;
}

}  // namespace warpmark::toolchain

#include "execution/builder/blame.hpp"

#include <fmt/format.h>

#include "execution/builder/loose_sources.hpp"
#include "support/text.hpp"

namespace warpmark::builder {

void expect_working_compiler(const BuildError& error, const Toolchain& toolchain,
                             const fs::path& scratch) {
  if (error.is_in_cuda_code() && !contains(error.message, "No such file")) return;
  // A toolkit that does not fit the host compiler fails in the standard headers.
  write_file(scratch / "sound/main.cu",
             "#include <omp.h>\n#include <chrono>\n#include <functional>\n#include <iostream>\n"
             "__global__ void k() {}\nint main() { k<<<1, omp_get_max_threads()>>>(); }\n");
  const submission::Submission sound = submission::open_folder(scratch / "sound");
  Workspace workspace(sound, toolchain, scratch / "control");
  if (!build_loose_sources(workspace, sound, sound.files, {}, false) &&
      !workspace.programs().empty())
    return;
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
  const bool is_for_a_card = toolchain.is_for_a_card();
  throw UnsupportedFeature(fmt::format("{} {}.",
                                       is_for_a_card
                                           ? "this machine's CUDA toolkit cannot build with"
                                           : "the virtual GPU does not support",
                                       feature));
}

}  // namespace warpmark::builder

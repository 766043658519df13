#include "course/platforms/gradescope/autograder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "course/platforms/zip_writer.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::platforms {
namespace {

/// Gradescope's harness needs this time to start and to fetch the results.
constexpr int kSpareSeconds = 45;

void add_tree(ZipWriter& zip, const fs::path& source, const fs::path& name) {
  if (fs::is_directory(source)) {
    for (const fs::path& file : regular_files(source)) add_tree(zip, source / file, name / file);
  } else {
    zip.add(name, read_file(source, SIZE_MAX),
            (fs::status(source).permissions() & fs::perms::owner_exec) != fs::perms::none);
  }
}

}  // namespace

void write_autograder(const Autograder& autograder, const fs::path& file) {
  // The bundled data folders are symbolic links into the checkout.
  const fs::path checkout = fs::weakly_canonical(data_directory() / "specs").parent_path();
  const fs::path scripts = checkout / "grader/course/platforms/gradescope";
  if (!fs::is_directory(scripts)) {
    throw CannotRun(fmt::format(
        "the autograder is built from warpmark's sources, which are not in {}. Run this command "
        "from a checkout, after ./dev build.",
        checkout.string()));
  }
  std::vector<std::string> words;
  std::ranges::transform(autograder.arguments, std::back_inserter(words), shell_word);
  const std::string run = replace_all(read_file(scripts / "run_autograder.sh"), "@SECONDS@",
                                      std::to_string(autograder.minutes * 60 - kSpareSeconds));
  ZipWriter zip(file);
  zip.add("setup.sh", read_file(scripts / "setup.sh"), true);
  zip.add("run_autograder", replace_all(run, "@ARGUMENTS@", join(words, " ")), true);
  add_tree(zip, autograder.assignment, "assignment");
  for (const char* part : {"CMakeLists.txt", "dev", "cmake", "scripts", "grader",
                           "reference/models", "specs/machines", "specs/toolchains"})
    add_tree(zip, checkout / part, fs::path("warpmark") / part);
  zip.finish();
}

}  // namespace warpmark::platforms

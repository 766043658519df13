#include "grading/out_folder.hpp"

#include <fmt/format.h>

#include "gradebook/gradebook.hpp"
#include "support/error.hpp"

namespace warpmark::grading {
namespace {

using gradebook::Gradebook;

void check_places(const fs::path& download, const fs::path& out) {
  if (!fs::exists(download)) {
    throw UsageError(fmt::format(
        "{}: no such file or folder. Name the platform's download, or a folder of submissions.",
        download.string()));
  }
  const fs::path place = fs::weakly_canonical(fs::absolute(out));
  if (is_within(place, fs::canonical(download))) {
    throw UsageError(fmt::format("{}: lies among the submissions. Choose a folder outside {}.",
                                 out.string(), download.string()));
  }
  for (const char* own :
       {kUnpackedFolder, kSimilarityFolder, kClusterFolder, "results", "feedback"}) {
    const fs::path folder = place / own;
    const bool is_foreign =
        fs::exists(folder) && !fs::is_empty(folder) && !fs::exists(out / Gradebook::kLockFile);
    if (is_foreign || is_within(fs::canonical(download), folder)) {
      throw UsageError(fmt::format("{}: grade would replace what is in it. Choose another --out.",
                                   (out / own).string()));
    }
  }
}

}  // namespace

void make_out_folder(const fs::path& out, const fs::path& download) {
  check_places(download, out);
  std::error_code error;
  // It holds the seed and everyone's marks, and a cluster's students share the file system.
  if (fs::create_directories(out, error))
    fs::permissions(out, fs::perms::others_all, fs::perm_options::remove, error);
  if (fs::is_directory(out)) return;
  throw UsageError(fmt::format("{}: no folder can be made here ({}). Choose another --out.",
                               out.string(), error.message()));
}

}  // namespace warpmark::grading

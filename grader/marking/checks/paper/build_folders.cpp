#include "marking/checks/paper/build_folders.hpp"

#include <set>

#include "submission/file_kind.hpp"

namespace warpmark::checks {
namespace {

bool may_be_a_result(const fs::path& file) {
  const std::string top = *file.begin();
  return top != "_deps" && top != "Testing" && file.filename() != "CMakeLists.txt" &&
         !file.filename().string().starts_with("install_manifest") &&
         submission::has_extension(file,
                                   ".csv|.dat|.jpeg|.jpg|.log|.out|.pdf|.png|.svg|.tsv|.txt|.xlsx");
}

}  // namespace

submission::Submission with_build_folders(const submission::Submission& submission) {
  submission::Submission all = submission;
  if (submission.only_source) return all;
  std::set<fs::path> found;
  std::error_code error;
  std::error_code ignored;
  for (fs::recursive_directory_iterator entry(submission.root, error), end; !error && entry != end;
       entry.increment(error)) {
    const fs::path& folder = entry->path();
    if (!fs::is_directory(entry->symlink_status(ignored))) continue;
    if (folder.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (fs::exists(folder / "CMakeCache.txt", ignored) &&
               !fs::exists(folder / "CMakeLists.txt", ignored)) {
      entry.disable_recursion_pending();
      for (const fs::path& file :
           submission::files_below(folder).value_or(std::vector<fs::path>())) {
        if (may_be_a_result(file)) found.insert(folder.lexically_relative(submission.root) / file);
      }
    }
  }
  all.files.insert(all.files.end(), found.begin(), found.end());
  return all;
}

}  // namespace warpmark::checks

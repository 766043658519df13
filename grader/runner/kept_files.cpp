#include "runner/kept_files.hpp"

#include <algorithm>
#include <fstream>
#include <set>

#include "intake/includes.hpp"
#include "support/text.hpp"

namespace warpmark::runner {
namespace {

bool is_code(const fs::path& file) {
  static const std::set<std::string> names{"makefile", "gnumakefile", "cmakelists.txt",
                                           "answers.yaml"};
  static const std::set<std::string> extensions{".mk", ".cmake", ".sh", ".py"};
  return intake::is_c_text(file) || names.contains(lower(file.filename().string())) ||
         extensions.contains(lower(file.extension().string()));
}

/// Whether writing there stays in the folder, and out of its hidden files.
bool is_plain_path(const fs::path& folder, const fs::path& file) {
  fs::path path = folder;
  return std::all_of(file.begin(), file.end(), [&](const fs::path& part) {
    std::error_code ignored;
    return !part.string().starts_with('.') && !fs::is_symlink(path /= part, ignored);
  });
}

bool is_same(const fs::path& first, const fs::path& second) {
  const uint64_t bytes = fs::file_size(first);
  return bytes == fs::file_size(second) && read_file(first, bytes) == read_file(second, bytes);
}

/// Only the bytes: the program's choice of permissions does not come along.
bool copy_contents(const fs::path& from, const fs::path& to) {
  std::error_code ignored;
  fs::create_directories(to.parent_path(), ignored);
  std::ifstream input(from, std::ios::binary);
  std::ofstream output(to, std::ios::binary);
  if (input.peek() != EOF) output << input.rdbuf();
  return output.flush().good();
}

}  // namespace

KeptFiles keep_files(const intake::Submission& submission, const fs::path& copy,
                     uint64_t most_input_bytes) {
  KeptFiles kept;
  for (const fs::path& file : regular_files(copy)) {
    const fs::path target = submission.root / file;
    const fs::path name = file.lexically_relative(submission.folder);
    std::error_code ignored;
    fs::permissions(copy / file, fs::perms::owner_read, fs::perm_options::add, ignored);
    const fs::file_status status = fs::symlink_status(target, ignored);
    const bool was_given = std::ranges::count(submission.files, file) > 0 &&
                           fs::is_regular_file(status) && fs::file_size(target) <= most_input_bytes;
    if (was_given && is_same(copy / file, target)) continue;
    const bool may_replace =
        was_given && (status.permissions() & fs::perms::owner_exec) == fs::perms::none;
    const bool may_write = (!fs::exists(status) || may_replace) && !is_code(file) &&
                           is_plain_path(submission.root / submission.folder, name);
    const bool is_kept = may_write && copy_contents(copy / file, target);
    (is_kept ? (was_given ? kept.replaced : kept.created) : kept.withheld).push_back(name);
  }
  return kept;
}

}  // namespace warpmark::runner

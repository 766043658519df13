#include "execution/runner/kept_files.hpp"

#include <algorithm>
#include <set>

#include "submission/includes.hpp"
#include "support/error.hpp"
#include "support/own_files.hpp"
#include "support/text.hpp"

namespace warpmark::runner {
namespace {

bool is_code(const fs::path& file) {
  static const std::set<std::string> names{"makefile", "gnumakefile", "cmakelists.txt",
                                           "answers.yaml"};
  static const std::set<std::string> extensions{".mk", ".cmake", ".sh", ".py"};
  return submission::is_c_text(file) || names.contains(lower(file.filename().string())) ||
         extensions.contains(lower(file.extension().string()));
}

/// Rejects hidden files, and symbolic links, which could lead out of the folder.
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

bool is_copied(OwnFiles& own, const fs::path& name, const fs::path& source) {
  try {
    own.copy_in(name, source);
    return true;
  } catch (const CannotRun&) {
    return false;
  }
}

}  // namespace

evidence::KeptFiles keep_files(const submission::Submission& submission, const fs::path& copy,
                               uint64_t most_input_bytes) {
  evidence::KeptFiles kept;
  OwnFiles own((submission.root / submission.folder).lexically_normal());
  for (const fs::path& file : regular_files(copy)) {
    const fs::path target = submission.root / file;
    const fs::path name = file.lexically_relative(submission.folder);
    std::error_code ignored;
    fs::permissions(copy / file, fs::perms::owner_read, fs::perm_options::add, ignored);
    const fs::file_status status = fs::symlink_status(target, ignored);
    const bool was_given = std::ranges::count(submission.files, file) > 0 &&
                           fs::is_regular_file(target) && fs::file_size(target) <= most_input_bytes;
    if (was_given && is_same(copy / file, target)) continue;
    const bool may_replace = was_given && fs::is_regular_file(status) &&
                             (status.permissions() & fs::perms::owner_exec) == fs::perms::none;
    const bool may_write = (!fs::exists(status) || may_replace) && !is_code(file) &&
                           is_plain_path(submission.root / submission.folder, name);
    const bool is_kept = may_write && is_copied(own, name, copy / file);
    (is_kept ? (was_given ? kept.replaced : kept.created) : kept.withheld).push_back(name);
  }
  kept.earlier = own.notes();
  return kept;
}

}  // namespace warpmark::runner

#include "submission/submission.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "submission/file_kind.hpp"
#include "submission/links.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
namespace {

constexpr size_t kMostFiles = 5000;
constexpr size_t kMostReadBytes = 64 << 20;

bool is_clutter(const fs::path& path) {
  const std::string name = path.filename();
  std::error_code ignored;
  const bool is_build_tree =
      fs::exists(path / "CMakeCache.txt", ignored) && !fs::exists(path / "CMakeLists.txt", ignored);
  return name.starts_with('.') || name == "__MACOSX" || name == "CMakeFiles" ||
         name == "CMakeCache.txt" || is_build_tree;
}

/// Returns an empty status if the link leaves the submission or points to its own ancestor.
fs::file_status follow(Submission& submission, const fs::path& link) {
  std::error_code error;
  const fs::path root = fs::canonical(submission.root);
  const fs::path folder = fs::canonical((root / link).parent_path());
  const fs::path end = (folder / link_target(root / link)).lexically_normal();
  if (!is_within(end, root)) submission.outward_links.push_back(link);
  const fs::path real = fs::canonical(root / link, error);
  return error || !is_within(real, root) || is_within(folder, real) ? fs::file_status()
                                                                    : fs::status(real);
}

/// Links to folders are not followed inside a linked folder, which bounds the walk.
void collect(Submission& submission, const fs::path& relative, bool descend, bool is_linked) {
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(submission.root / relative, error)) {
    if (is_clutter(entry.path())) continue;
    const fs::path file = relative / entry.path().filename();
    const bool is_link = entry.is_symlink();
    const fs::file_status status = is_link ? follow(submission, file) : entry.symlink_status();
    if (fs::is_regular_file(status)) submission.files.push_back(file);
    if (fs::is_directory(status) && descend && !(is_link && is_linked))
      collect(submission, file, descend, is_link || is_linked);
    if (descend && submission.files.size() > kMostFiles) {
      throw UsageError(
          fmt::format("{}: holds more than {} files. Name the folder of one submission.",
                      submission.root.string(), kMostFiles));
    }
  }
  if (error) {
    throw UsageError(fmt::format("{}: cannot be read ({}). Check its permissions.",
                                 (submission.root / relative).string(), error.message()));
  }
}

Submission open(const fs::path& root, bool descend) {
  Submission submission{root};
  collect(submission, "", descend, false);
  std::ranges::sort(submission.outward_links);
  std::ranges::sort(submission.files, {}, [](const fs::path& file) {
    return std::pair(std::distance(file.begin(), file.end()), file);
  });
  return submission;
}

}  // namespace

std::optional<fs::path> Submission::find(const std::vector<std::string>& names) const {
  for (const fs::path& file : files) {
    const std::string name = lower(file.filename().string());
    if (std::ranges::any_of(names,
                            [&](const std::string& wanted) { return lower(wanted) == name; }))
      return file;
  }
  return std::nullopt;
}

std::string Submission::read(const fs::path& file) const {
  return read_file(root / file, kMostReadBytes);
}

std::string Submission::source_line(const std::string& file, int line) const {
  if (line <= 0 || std::ranges::find(files, fs::path(file)) == files.end()) return "";
  const std::string bytes = read(file);
  if (kind_of_file(file, bytes.substr(0, kHeadBytes)) == FileKind::Workbook) return "";
  const std::vector<std::string> lines = split(decode_text(bytes), '\n');
  return static_cast<size_t>(line) <= lines.size() ? std::string(trim(lines[line - 1])) : "";
}

void Submission::copy_to(const fs::path& target, uint64_t most_bytes) const {
  fs::create_directories(target / folder);
  for (const fs::path& empty : empty_folders) fs::create_directories(target / empty);
  for (const fs::path& file : files) {
    fs::create_directories(target / file.parent_path());
    if (fs::file_size(root / file) > most_bytes) continue;
    fs::copy_file(root / file, target / file);
    fs::permissions(target / file, fs::perms::owner_read | fs::perms::owner_write,
                    fs::perm_options::add);
  }
}

Submission open_folder(const fs::path& folder) {
  if (fs::is_regular_file(folder)) {
    throw UsageError(fmt::format(
        "{}: is a file. Name the folder that holds the submission, and unpack an archive first.",
        folder.string()));
  }
  if (!fs::is_directory(folder)) {
    throw UsageError(
        fmt::format("{}: no such folder. Name the folder that holds the submission, or make one "
                    "with `warpmark init`.",
                    folder.string()));
  }
  return open(folder, true);
}

Submission open_file(const fs::path& file) {
  if (!fs::is_regular_file(file))
    throw UsageError(fmt::format("{}: no such file or folder. Name a source file or its folder.",
                                 file.string()));
  const fs::path real = fs::is_symlink(file) ? fs::canonical(file) : file;
  Submission submission = open(real.has_parent_path() ? real.parent_path() : ".", false);
  submission.only_source = real.filename();
  return submission;
}

std::optional<std::vector<fs::path>> files_below(const fs::path& folder) {
  try {
    return open(folder, true).files;
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

}  // namespace warpmark::submission

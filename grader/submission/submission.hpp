#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace warpmark::submission {

/// What a student handed in. A link is followed only if it ends below `root`.
struct Submission {
  fs::path root;
  /// Relative to `root`, the shallowest first.
  std::vector<fs::path> files;
  /// When one source file is to be built by itself.
  std::optional<fs::path> only_source;
  /// The folder that the user named, where `root` lies above it to take in headers.
  fs::path folder;
  /// More folders for a copy to have, though they hold none of the files.
  std::vector<fs::path> empty_folders;
  /// The links that lead out. They are not among the files.
  std::vector<fs::path> outward_links;

  /// Whether it lies in the folder that the user named.
  bool is_own(const fs::path& file) const { return is_within(root / file, root / folder); }
  /// The shallowest file with one of these names, in any letter case.
  std::optional<fs::path> find(const std::vector<std::string>& names) const;
  std::string read(const fs::path& file) const;
  /// The text of a line, trimmed; empty if there is none.
  std::string source_line(const std::string& file, int line) const;
  /// Copies the files of at most `most_bytes` into a folder.
  void copy_to(const fs::path& target, uint64_t most_bytes) const;
};

/// Throws UsageError for a path that is no folder, or one far too large to be a submission.
Submission open_folder(const fs::path& folder);
/// One source file, with the files that lie beside it.
Submission open_file(const fs::path& file);
/// The files below a folder, relative to it; nothing if they are too many for a submission.
std::optional<std::vector<fs::path>> files_below(const fs::path& folder);

}  // namespace warpmark::submission

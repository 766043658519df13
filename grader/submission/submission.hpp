#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace warpmark::submission {

/// A Submission lists the files handed in. A link is followed only if it ends below `root`.
struct Submission {
  fs::path root;
  /// The paths are relative to `root`, shallowest first.
  std::vector<fs::path> files;
  std::optional<fs::path> only_source;
  /// This is the folder that the user named, if `root` has moved above it to include headers.
  fs::path folder;
  std::vector<fs::path> empty_folders;
  /// These links lead outside `root`, and are not among `files`.
  std::vector<fs::path> outward_links;

  bool is_own(const fs::path& file) const { return is_within(root / file, root / folder); }
  /// Returns the shallowest file with one of these names, in any letter case.
  std::optional<fs::path> find(const std::vector<std::string>& names) const;
  std::string read(const fs::path& file) const;
  std::string source_line(const std::string& file, int line) const;
  void copy_to(const fs::path& target, uint64_t most_bytes) const;
};

/// Throws UsageError if the path is not a folder, or holds too many files.
Submission open_folder(const fs::path& folder);
/// Includes the files beside `file`, and sets `only_source`.
Submission open_file(const fs::path& file);
/// Returns nullopt if the folder is unreadable or holds too many files.
std::optional<std::vector<fs::path>> files_below(const fs::path& folder);

}  // namespace warpmark::submission

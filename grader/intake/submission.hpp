#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace warpmark::intake {

/// What a student handed in. Nothing below `root` is ever written, and no link is followed.
struct Submission {
  fs::path root;
  /// Relative to `root`, the shallowest first.
  std::vector<fs::path> files;
  /// When one source file is to be built by itself.
  std::optional<fs::path> only_source;

  /// The shallowest file with one of these names, in any letter case.
  std::optional<fs::path> find(const std::vector<std::string>& names) const;
  std::string read(const fs::path& file) const;
  /// The text of a line, trimmed; empty if there is none.
  std::string source_line(const std::string& file, int line) const;
  /// Copies the files of at most `most_bytes` into a folder.
  void copy_to(const fs::path& folder, uint64_t most_bytes) const;
};

/// Throws UsageError for a path that is no folder, or one far too large to be a submission.
Submission open_folder(const fs::path& folder);
/// One source file, with the files that lie beside it.
Submission open_file(const fs::path& file);

}  // namespace warpmark::intake

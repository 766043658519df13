#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace warpmark::intake {

struct HeldFile {
  std::string content;
  bool executable = false;
  /// `original` is the file's name before a platform or a name clash changed it.
  std::string original;
  /// `origin` is the nested archive that the file came from, or empty.
  fs::path origin;
};

/// A file tree holds one submission in memory, keyed by relative path.
using FileTree = std::map<fs::path, HeldFile>;

/// Returns true if the path is a file or a folder of the tree.
bool is_taken(const FileTree& tree, const fs::path& path);
bool has_room_for(const FileTree& tree, const fs::path& file);
/// Returns the deepest folder that holds all the files, or an empty path.
fs::path wrapper_of(const std::vector<fs::path>& files);

/// Makes `folder` hold the files below `wrapper`, staging them in ".unpacking" beside it. A folder
/// that already matches is not touched, since workers may be reading it. Throws CannotRun.
void write_tree(const FileTree& tree, const fs::path& wrapper, const fs::path& folder);

}  // namespace warpmark::intake

#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace warpmark::intake {

struct HeldFile {
  std::string content;
  bool executable = false;
  /// The name that it had before a platform, or a clash, changed it.
  std::string original;
  /// The nested archive that it came from; empty for none.
  fs::path origin;
};

/// One submission in memory, by relative paths.
using FileTree = std::map<fs::path, HeldFile>;

/// Whether it is a file or a folder of the tree.
bool is_taken(const FileTree& tree, const fs::path& path);
/// Whether a file could be made there.
bool has_room_for(const FileTree& tree, const fs::path& file);
/// The folder that holds all of these files; empty if they share none.
fs::path wrapper_of(const std::vector<fs::path>& files);

/// Makes `folder` hold what the tree has below `wrapper`. If it does already it is not touched,
/// since workers may be reading it. Uses ".unpacking" beside it. Throws CannotRun.
void lay_down(const FileTree& tree, const fs::path& wrapper, const fs::path& folder);

}  // namespace warpmark::intake

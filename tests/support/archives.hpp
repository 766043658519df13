#pragma once

#include "fixtures.hpp"

namespace warpmark::test {

struct Packed {
  std::string name;
  std::string content;
  /// A non-empty target makes the entry a symbolic link.
  std::string target;
};

/// Returns an archive such as ".zip" or ".tar.gz". Names are stored raw, with no encoding declared.
std::string packed(const std::string& ending, const std::vector<Packed>& entries);
std::string zipped(const Files& files);
Files files_in(const fs::path& folder_or_archive);

}  // namespace warpmark::test

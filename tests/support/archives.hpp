#pragma once

#include "fixtures.hpp"

namespace warpmark::test {

struct Packed {
  std::string name;
  std::string content;
  /// Makes it a symbolic link.
  std::string target;
};

/// The bytes of an archive, whose kind is a file's ending such as ".zip" or ".tar.gz". Names are
/// stored as they are given, with no word on their encoding.
std::string packed(const std::string& ending, const std::vector<Packed>& entries);
std::string zipped(const Files& files);
Files files_in(const fs::path& folder_or_archive);

}  // namespace warpmark::test

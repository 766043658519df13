#pragma once

#include <string_view>

#include "support/files.hpp"

namespace warpmark::submission {

enum class FileKind {
  Text,
  Workbook,
  /// A picture may be in a format that warpmark cannot decode.
  Picture,
  Pdf,
  /// The file is a document, archive or other binary that only a person can open.
  Closed,
  /// The file holds no written answers: it is code, build output, a warpmark report or empty.
  NoPaper,
};

inline constexpr size_t kHeadBytes = 4096;

/// `head` holds the file's first kHeadBytes bytes. A signature outranks the extension.
FileKind kind_of_file(const fs::path& file, std::string_view head);
/// `extensions` is written as ".md|.txt"; letter case does not matter.
bool has_extension(const fs::path& file, std::string_view extensions);

}  // namespace warpmark::submission

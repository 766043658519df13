#pragma once

#include <string_view>

#include "support/files.hpp"

namespace warpmark::submission {

/// What a file of a hand-in is, as far as the paper parts care.
enum class FileKind {
  Text,
  Workbook,
  /// Of any format, even one that warpmark cannot decode.
  Picture,
  Pdf,
  /// A document, spreadsheet, archive or other binary file that only a person can open.
  Closed,
  /// Sources, build files, job scripts, what is built of them, warpmark's own reports, and empty
  /// files.
  NoPaper,
};

/// As much of a file as tells its kind.
inline constexpr size_t kHeadBytes = 4096;

/// By the file's first bytes, and by its name where they do not tell.
FileKind kind_of_file(const fs::path& file, std::string_view head);
/// `extensions` is written as ".md|.txt"; letter case does not matter.
bool has_extension(const fs::path& file, std::string_view extensions);

}  // namespace warpmark::submission

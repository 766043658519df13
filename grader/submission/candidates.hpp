#pragma once

#include <string>

#include "support/files.hpp"

namespace warpmark::submission {

/// Naming ranks how well a file's name matches the expected one, best first.
enum class Naming {
  /// The name differs at most in case and a copy suffix: "Answers (2).yaml".
  Exact,
  /// The name contains the stem: "answers_ada.md", "answer.yaml".
  Similar,
  Other,
  /// The file is a log or a backup, even if its name contains the stem.
  Leftover,
};

Naming naming_of(const fs::path& file, const fs::path& wanted);
bool is_called_old(const fs::path& file);
/// The comparison ignores case, punctuation and a plural s.
bool holds_stem(const std::string& text, const fs::path& wanted);

}  // namespace warpmark::submission

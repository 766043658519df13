#pragma once

#include <string>

#include "support/files.hpp"

namespace warpmark::submission {

/// What a file's name says about its being the one that is asked for, the strongest first.
enum class Naming {
  /// The name itself, but for letter case and what platforms add: "Answers (2).yaml".
  Exact,
  /// It holds the stem: "answers_ada.md", "answer.yaml".
  Similar,
  Other,
  /// A log, or an editor's or warpmark's backup, whatever else its name says.
  Leftover,
};

Naming naming_of(const fs::path& file, const fs::path& wanted);
/// Whether its name or a folder's calls it old, a draft or a backup, and neither new nor final.
bool is_called_old(const fs::path& file);
/// Whether the text holds the file's stem, without regard to case, marks between words and a
/// plural's s.
bool holds_stem(const std::string& text, const fs::path& wanted);

}  // namespace warpmark::submission

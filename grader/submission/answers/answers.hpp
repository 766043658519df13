#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpmark::submission {

inline constexpr size_t kMostAnswersBytes = 1 << 20;

struct Answer {
  std::string text;
  int line = 0;
  /// The key appears again with a different value.
  bool contradicted = false;
};

struct Answers {
  /// The keys are dotted paths in lower case, such as "1a.single".
  std::map<std::string, Answer> values;
  /// Lines that are not "key: value" are filed under the path above them.
  std::multimap<std::string, Answer> unreadable;
  /// The text is empty if the file has no `variant:` line.
  Answer variant;
  bool is_too_large = false;

  /// Returns nullopt if the answer is absent or blank. Nested keys become "key: value" lines.
  std::optional<Answer> find(const std::string& path) const;
};

struct Form {
  std::vector<std::string> ids;
  /// These ids (choices, lists, tables) take all the lines below their key as their text.
  std::vector<std::string> blocks;
};

/// Parses line by line, since a strict YAML parser rejects a whole file for one tab or colon.
Answers read_answers(std::string_view bytes, const Form& form = {});

}  // namespace warpmark::submission

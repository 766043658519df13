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
  /// The key stands again with another value.
  bool contradicted = false;
};

struct Answers {
  /// By dotted path, in lower case: "1a.single".
  std::map<std::string, Answer> values;
  /// Lines that are no "key: value", by the path they stand under.
  std::multimap<std::string, Answer> unreadable;
  /// What the line `variant:` says; its text is empty if there is none.
  Answer variant;
  /// Nothing of such a file is read.
  bool is_too_large = false;

  /// Empty if the answer is absent or blank. What stands under keys of its own is given as
  /// lines of "key: value".
  std::optional<Answer> find(const std::string& path) const;
};

/// What the reader is told about the questions.
struct Form {
  /// The paths of all answers.
  std::vector<std::string> ids;
  /// Those of choices, lists and tables. Their text is all that stands under them, line by line.
  std::vector<std::string> blocks;
};

/// Reads YAML as students type it. It goes line by line, since a strict parser rejects a whole
/// file for one tab or one colon in a sentence.
Answers read_answers(std::string_view bytes, const Form& form = {});

}  // namespace warpmark::submission

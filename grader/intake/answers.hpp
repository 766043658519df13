#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "intake/numbers.hpp"

namespace warpmark::intake {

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
  Notation notation;

  /// Empty if the answer is absent or blank. Parts that were given apart are joined with " x ".
  std::optional<Answer> find(const std::string& path) const;
};

/// Reads YAML as students type it. It goes line by line, since a strict parser rejects a whole
/// file for one tab or one colon in a sentence.
Answers read_answers(std::string_view bytes);

}  // namespace warpmark::intake

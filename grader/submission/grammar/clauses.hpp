#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "submission/grammar/tokens.hpp"

/// The one grammar of answers:
///
///     passage   = statement {("," | ";" | "." | "and" | "but" | "so" | "because") statement}
///     statement = clause {("=" | ">=" | ">" | ":") clause}
///     clause    = {word | value | remark}
///     remark    = "(" passage ")"
///
/// What a value is depends on the question: a term, an option or a shape.
namespace warpmark::submission {

/// Answers that are longer go to a marker unread.
inline constexpr size_t kMostAnswerBytes = 1 << 13;

/// Gives the place after the value that starts at a token, or that of the token if none does.
using ValueReader = std::function<size_t(size_t first)>;

struct Clause {
  /// What opens the statement, if this is the first clause of one.
  Sense opener = Sense::None;
  Sense relation = Sense::None;
  /// It stands behind a "because" that follows a value.
  bool is_reason = false;
  /// For each, its first token and the place after its last.
  std::vector<std::pair<size_t, size_t>> values;
  /// Those before each value, and those after the last.
  std::vector<Tokens> words{1};

  bool is_empty() const { return values.empty() && words.front().empty(); }
};
using Passage = std::vector<Clause>;

/// The answer's own passage, and then each remark that holds a value.
std::vector<Passage> read_passages(const Tokens& tokens, const ValueReader& read_value_at);

bool has_sense(const Tokens& words, Sense sense);
size_t content_words(const Tokens& words);

}  // namespace warpmark::submission

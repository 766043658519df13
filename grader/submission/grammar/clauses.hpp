#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "submission/grammar/tokens.hpp"

/// All answers share this grammar:
///
///     passage   = statement {("," | ";" | "." | "and" | "but" | "so" | "because") statement}
///     statement = clause {("=" | ">=" | ">" | ":") clause}
///     clause    = {word | value | remark}
///     remark    = "(" passage ")"
///
/// A value is a term, an option or a shape, depending on the question.
namespace warpmark::submission {

/// Longer answers go to a person unparsed.
inline constexpr size_t kMostAnswerBytes = 1 << 13;

/// Returns the index after the value that starts at `first`, or `first` if none does.
using ValueReader = std::function<size_t(size_t first)>;

struct Clause {
  /// Only the first clause of a statement has an opener.
  Sense opener = Sense::None;
  Sense relation = Sense::None;
  /// The clause comes after a "because" that follows a value.
  bool is_reason = false;
  /// Each value is a half-open range of tokens.
  std::vector<std::pair<size_t, size_t>> values;
  /// words[i] precedes values[i], and the last entry follows the last value.
  std::vector<Tokens> words{1};

  bool is_empty() const { return values.empty() && words.front().empty(); }
};
using Passage = std::vector<Clause>;

/// Returns the main passage, followed by each remark that holds a value.
std::vector<Passage> read_passages(const Tokens& tokens, const ValueReader& read_value_at);

bool has_sense(const Tokens& words, Sense sense);
size_t content_words(const Tokens& words);

}  // namespace warpmark::submission

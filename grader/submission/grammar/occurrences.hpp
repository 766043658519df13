#pragma once

#include <vector>

#include "submission/grammar/clauses.hpp"

namespace warpmark::submission {

/// A value, and how it stands in the answer.
struct Occurrence {
  /// Its first token, and the place after its last.
  size_t first = 0;
  size_t end = 0;
  /// The numbers of its clause and its statement, and that of its remark or else 0.
  size_t clause = 0;
  size_t statement = 0;
  size_t remark = 0;
  /// What opened its statement, and the relation that it is the first value behind.
  Sense opener = Sense::None;
  Sense relation = Sense::None;
  /// The words of its clause, as far as the values on either side.
  Tokens before;
  Tokens after;
  /// The words before the relation, as far as the value before them.
  Tokens label;
  /// All words of its statement.
  Tokens sentence;
  bool is_reason = false;
  /// A "so" or an arrow makes it follow from what came before.
  bool is_conclusion = false;
  /// It is called the total or the result.
  bool is_total = false;
  bool is_denied = false;
  /// An "or" or a "maybe" goes with it.
  bool is_offered = false;
  /// An "or" follows it and no value, as in "14 ms or double that".
  bool has_open_rival = false;
};

/// One for each value that the reader found, in order.
std::vector<Occurrence> read_occurrences(const Tokens& tokens, const ValueReader& read_value_at);

}  // namespace warpmark::submission

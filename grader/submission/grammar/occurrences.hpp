#pragma once

#include <vector>

#include "submission/grammar/clauses.hpp"

namespace warpmark::submission {

/// An Occurrence is a value's position and grammatical role in an answer.
struct Occurrence {
  size_t first = 0;
  size_t end = 0;
  /// These ids group occurrences. `remark` is 0 in the main passage.
  size_t clause = 0;
  size_t statement = 0;
  size_t remark = 0;
  /// Only the first value after a relation such as "=" records that relation.
  Sense opener = Sense::None;
  Sense relation = Sense::None;
  /// These words of the clause reach as far as the neighbouring values.
  Tokens before;
  Tokens after;
  /// The label is the words between the previous value and the relation.
  Tokens label;
  Tokens sentence;
  bool is_reason = false;
  /// The value follows a "so" or an arrow.
  bool is_conclusion = false;
  bool is_total = false;
  bool is_denied = false;
  /// An "or" or a "maybe" offers the value as an alternative.
  bool is_offered = false;
  /// An "or" follows without a value, as in "14 ms or double that".
  bool has_open_rival = false;
};

std::vector<Occurrence> read_occurrences(const Tokens& tokens, const ValueReader& read_value_at);

}  // namespace warpmark::submission

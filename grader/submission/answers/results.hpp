#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "submission/answers/amount.hpp"
#include "submission/answers/numerals.hpp"

namespace warpmark::submission {

/// Wanted describes the question to the parser, which never sees the answer key.
struct Wanted {
  models::Unit unit;
  bool is_count = false;
  Convention convention;
  /// The last word of the question's id and its title tell "lane 5" from "warp 3".
  std::string field;
  std::string title;
};

struct TypedResult {
  /// A result can have several readings, as "160 x 160" does, or none.
  std::vector<Amount> readings;
  /// These values earn nothing, but if one is right and the result is not, a person decides.
  std::vector<Amount> others;
  /// A non-empty doubt says why a person has to read the answer.
  std::string doubt;
  /// A unit, word or number beside the result was left unread, so it is never plainly wrong.
  bool is_tentative = false;
};

/// Returns neither a reading nor a doubt for a placeholder or a non-number such as "nan".
TypedResult read_result(std::string_view text, const Wanted& wanted);

}  // namespace warpmark::submission

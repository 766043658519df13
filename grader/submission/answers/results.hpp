#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "submission/answers/amount.hpp"
#include "submission/answers/numerals.hpp"

/// The one result of an answer such as "p >= 18.4, so 19 cores, since 18 give only 8.9".
namespace warpmark::submission {

/// What the reader is told about the question. It never sees the key.
struct Wanted {
  models::Unit unit;
  bool is_count = false;
  Convention convention;
  /// The last word of the question's id, and its title. They tell "lane 5" from "warp 3".
  std::string field;
  std::string title;
};

struct TypedResult {
  /// The ways to read the result; "160 x 160" has two. Empty if there is none.
  std::vector<Amount> readings;
  /// Values that may have been meant instead. They never earn anything, but where one of them is
  /// right and the result is not, a person has to decide.
  std::vector<Amount> others;
  /// Unless empty, why a person has to read it.
  std::string doubt;
  /// Its unit, or words or numbers beside it, were left unread, so it is never plainly wrong.
  bool is_tentative = false;
};

/// There is neither a reading nor a doubt if the text says that it is no number, as "nan" does.
TypedResult read_result(std::string_view text, const Wanted& wanted);

}  // namespace warpmark::submission

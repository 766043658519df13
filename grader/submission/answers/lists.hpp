#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "submission/answers/amount.hpp"
#include "submission/answers/numerals.hpp"

/// Lists and tables as people type them: "[3, 4, 8]", "0 -> 4 -> 5", "step 1: 3 4 8", Markdown.
namespace warpmark::submission {

struct TypedList {
  /// Its number is NaN for a gap, written as "?" or "_".
  using Entry = Amount;
  struct Row {
    /// What stands before its colon, as label_of() gives it.
    std::string label;
    std::vector<Entry> entries;
    /// Its one entry stands for each of the row's, as in "37 on all nodes".
    bool is_for_all = false;
  };
  std::vector<Row> rows;
  /// Something that was passed over, and may have meant something.
  std::string doubt;
  /// It offers alternatives or denies something, so that it is not right whatever its numbers are.
  bool hedged = false;

  std::vector<Entry> entries() const;
};

/// What the reader is told about the question.
struct WantedList {
  models::Unit unit;
  Convention convention;
  /// 101 may be five.
  bool is_binary = false;
  bool is_set = false;
  /// Names that may start a row without a colon.
  std::vector<std::string> labels;
};

/// The readings of the text, the likeliest first: a comma may part two numbers or lie inside one,
/// and "2/5" may be two entries or one. There is no reading if the text has neither a number nor a
/// word for "none".
std::vector<TypedList> read_list(std::string_view text, const WantedList& wanted);

/// Letters and digits only, in lower case.
std::string label_of(std::string_view name);

/// Whether the text only holds the place of an answer: "?", "...", "TODO", or names of rows.
bool is_placeholder(std::string_view text);
/// "none", "{}", "empty set", ...
bool means_none(std::string_view text);

}  // namespace warpmark::submission
